#include "store.hpp"

#include <DetourNavMesh.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "bake.hpp"

// A save is the signature, then blocks, then the hash of all that went before. A block is a 32-bit size and
// that many bytes. The first is the setup as JSON, and each of the rest is one tile as Detour holds it.
namespace wits::detail::navmesh {
namespace {

constexpr std::string_view save_signature = "WITSMESH";

template <class Number>
void append_number(std::string& bytes, Number number) {
  for (std::size_t index = 0; index < sizeof(Number); ++index)
    bytes += static_cast<char>(number >> (8 * index));
}

std::uint64_t number_in(std::string_view bytes) {
  std::uint64_t number = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index)
    number |= std::uint64_t{static_cast<unsigned char>(bytes[index])} << (8 * index);
  return number;
}

std::uint64_t checksum_of(std::string_view bytes) { return hash_bytes(std::as_bytes(std::span(bytes))); }

Result<std::string_view> take_block(std::string_view& bytes) {
  const auto size = static_cast<std::size_t>(number_in(bytes.substr(0, 4)));
  if (bytes.size() < 4 || size > bytes.size() - 4)
    return Error(ErrorCode::syntax, "", "a block is cut short");
  const std::string_view block = bytes.substr(4, size);
  bytes.remove_prefix(4 + size);
  return block;
}

Result<void> add_tile(TileSet& set, std::string_view data) {
  Result<Owned<Tile>> tile = read_tile(data, set.setup.options);
  const std::string path = concat("tiles[", set.tiles.size(), "]");
  if (!tile) return tile.error().within(path);
  if (set.setup.tiling.size.x == 0 && (*tile)->key != TileKey{})
    return Error(ErrorCode::invalid_value, path, "a map of one tile has no other");
  set.tiles.push_back(std::move(*tile));
  return {};
}

Result<void> sort_tiles(TileSet& set) {
  const auto key_of = [](const Owned<Tile>& tile) { return tile->key; };
  std::ranges::sort(set.tiles, {}, key_of);
  if (std::ranges::adjacent_find(set.tiles, {}, key_of) == set.tiles.end()) return {};
  return Error(ErrorCode::duplicate, "tiles", "two are in the same place");
}

Result<TileSet> read_blocks(std::string_view bytes) {
  if (!looks_like_navmesh(bytes)) return Error(ErrorCode::unsupported, "", "this is not a wits navmesh");
  const std::size_t end = bytes.size() - sizeof(std::uint64_t);
  if (end < save_signature.size() || number_in(bytes.substr(end)) != checksum_of(bytes.substr(0, end)))
    return Error(ErrorCode::syntax, "", "the navmesh is damaged or cut short: its checksum does not match");
  bytes = bytes.substr(save_signature.size(), end - save_signature.size());
  const Result<std::string_view> json = take_block(bytes);
  WITS_TRY(json);
  TileSet set;
  WITS_TRY(load_json(set.setup, *json));
  while (!bytes.empty()) {
    const Result<std::string_view> data = take_block(bytes);
    WITS_TRY(data);
    WITS_TRY(add_tile(set, *data));
  }
  WITS_TRY(sort_tiles(set));
  return set;
}

}  // namespace

void Setup::fields(Archive& archive) {
  if (archive.format("wits.navmesh", 2) == 1) {
    archive.object("options", [&] { list_first_options(archive, options); });
    options.method = NavMeshMethod::plain_recast;
    is_first_version = true;
  } else {
    archive.field("options", options);
  }
  archive.field("origin", tiling.origin, limits::coordinate);
  archive.field("tile_size", tiling.size, limits::distance);
  archive.field("is_adopted", is_adopted);
  archive.require(is_adopted ? tiling.size.x > 0 && tiling.size.y > 0 : tiling == tiling_of(options),
                  "tile_size", "must be above 0 for an adopted mesh, and follow the options for a baked one");
}

std::string write_save(const Setup& setup, std::span<const Tile* const> tiles) {
  std::string bytes(save_signature);
  const auto append_block = [&](std::string_view block) {
    append_number(bytes, static_cast<std::uint32_t>(block.size()));
    bytes += block;
  };
  append_block(to_json(setup));
  for (const Tile* tile : tiles) append_block(tile->data);
  append_number(bytes, checksum_of(bytes));
  return bytes;
}

Result<TileSet> read_save(std::string_view bytes, std::string_view file) {
  Result<TileSet> set = read_blocks(bytes);
  if (set) return set;
  return Error(set.error().code, SourcePlace{.path = set.error().place.path, .file = std::string(file)},
               set.error().cause);
}

Result<TileSet> read_detour(const dtNavMesh& mesh, const NavMeshOptions& options) {
  if (mesh.getMaxTiles() <= 0) return Error(ErrorCode::wrong_state, "mesh", "has not been initialised");
  const dtNavMeshParams& params = *mesh.getParams();
  TileSet set;
  set.setup = {options,
               {{params.orig[0], params.orig[1], params.orig[2]}, {params.tileWidth, params.tileHeight}},
               true};
  WITS_TRY(validate(set.setup));
  for (int index = 0; index < mesh.getMaxTiles(); ++index) {
    const dtMeshTile& tile = *mesh.getTile(index);
    if (tile.header == nullptr) continue;
    WITS_TRY(
        add_tile(set, {reinterpret_cast<const char*>(tile.data), static_cast<std::size_t>(tile.dataSize)}));
  }
  WITS_TRY(sort_tiles(set));
  return set;
}

Result<Shared<dtNavMesh>> write_detour(const Tiling& tiling, std::span<const Owned<Tile>> tiles) {
  dtNavMeshParams params{{tiling.origin.x, tiling.origin.y, tiling.origin.z},
                         tiling.size.x,
                         tiling.size.y,
                         math::larger(static_cast<int>(tiles.size()), 1),
                         1};
  for (const Owned<Tile>& tile : tiles) {
    dtMeshHeader header{};
    std::memcpy(&header, tile->data.data(), sizeof(header));
    params.maxPolys = math::larger(params.maxPolys, header.polyCount);
    if (tiling.size.x > 0) continue;
    std::ranges::copy(header.bmin, params.orig);
    params.tileWidth = header.bmax[0] - header.bmin[0];
    params.tileHeight = header.bmax[2] - header.bmin[2];
  }
  if (!(params.tileWidth > 0 && params.tileHeight > 0)) params.tileWidth = params.tileHeight = 1;
  Shared<dtNavMesh> mesh(dtAllocNavMesh(), dtFreeNavMesh, Allocator<dtNavMesh>{});
  Error refusal(ErrorCode::limit_exceeded, "tiles", "Detour cannot hold so many tiles and polygons");
  if (!mesh || dtStatusFailed(mesh->init(&params))) return refusal;
  for (const Owned<Tile>& tile : tiles) {
    auto* data = static_cast<unsigned char*>(dtAlloc(tile->data.size(), DT_ALLOC_PERM));
    if (data == nullptr) return refusal;
    std::ranges::copy(tile->data, reinterpret_cast<char*>(data));
    if (dtStatusSucceed(
            mesh->addTile(data, static_cast<int>(tile->data.size()), DT_TILE_FREE_DATA, 0, nullptr)))
      continue;
    dtFree(data);
    return refusal;
  }
  return mesh;
}

}  // namespace wits::detail::navmesh

bool wits::looks_like_navmesh(std::string_view bytes) {
  return bytes.starts_with(detail::navmesh::save_signature);
}

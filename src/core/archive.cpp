#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <wits/core/archive.hpp>
#include <wits/core/serialize.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace wits {
namespace {

/// The library's own formats have always had both keys, so only a game's may lack them.
bool lacks_version(const Archive& archive, std::string_view schema) {
  const bool is_own = schema.starts_with("wits-") || schema.starts_with("wits.") ||
                      schema.starts_with("arcade-ai-") || schema.starts_with("kke.");
  return archive.source() != nullptr && !archive.is_authored() && !is_own &&
         archive.source("schema") == nullptr && archive.source("version") == nullptr;
}

}  // namespace

// NOLINTNEXTLINE(clang-analyzer-*): its findings are inside xxHash.
std::uint64_t hash_bytes(std::span<const std::byte> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

void Archive::keyed(std::string_view key, bool& value, const Limits& limits) { keyed<>(key, value, limits); }
void Archive::keyed(std::string_view key, float& value, const Limits& limits) { keyed<>(key, value, limits); }
void Archive::keyed(std::string_view key, double& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, std::uint32_t& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, std::uint64_t& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, std::int64_t& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, Vec3& value, const Limits& limits) { keyed<>(key, value, limits); }
void Archive::keyed(std::string_view key, EntityId& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, Name& value, const Limits& limits) { keyed<>(key, value, limits); }
void Archive::keyed(std::string_view key, Value& value, const Limits& limits) { keyed<>(key, value, limits); }
void Archive::keyed(std::string_view key, std::optional<float>& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, std::optional<double>& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, std::optional<Vec3>& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, Vector<Name>& value, const Limits& limits) {
  keyed<>(key, value, limits);
}
void Archive::keyed(std::string_view key, Vector<Vec3>& value, const Limits& limits) {
  keyed<>(key, value, limits);
}

std::size_t Archive::open_mark(const void* owner, std::uint32_t index) {
  marks_->push_back({owner, index, static_cast<std::uint32_t>(bytes_used())});
  return marks_->size() - 1;
}

void Archive::close_mark(std::size_t mark) {
  (*marks_)[mark].end = static_cast<std::uint32_t>(bytes_used());
  (*marks_)[mark].next = static_cast<std::uint32_t>(marks_->size());
}

void Archive::make_room(std::size_t size) {
  WITS_ASSERT(!loading_, "the checkpoint is of another object, or of a world with other systems");
  const std::size_t used = bytes_used();
  buffer_->resize(math::larger(used + size + 64, 2 * used));
  cursor_ = buffer_->data() + used;
  write_end_ = buffer_->data() + buffer_->size();
  read_end_ = buffer_->data();
}

// A long name is stored as a marked header that holds its length, and then its text.
void Archive::long_name(Name& name) {
  std::uint64_t size = name.view().size();
  Name::Bytes bytes{};
  std::memcpy(bytes.data(), &size, sizeof size);
  bytes.back() = Name::long_mark;
  raw(bytes);
  if (bytes.back() != Name::long_mark) {
    name = {};
    name.bytes_ = bytes;
    return;
  }
  std::memcpy(&size, bytes.data(), sizeof size);
  const auto length = static_cast<std::size_t>(size);
  if (static_cast<std::size_t>((loading_ ? read_end_ : write_end_) - cursor_) < length) make_room(length);
  auto* const text = reinterpret_cast<char*>(cursor_);
  if (!loading_) {
    name.view().copy(text, length);
  } else if (name != std::string_view(text, length)) {
    name = std::string_view(text, length);
  }
  cursor_ += length;
}

// Stored as its JSON text, so that a tree hashes the same after a save has turned 1.0F into 1.
void Archive::composite(Value& tree, const Limits& /*limits*/) {
  if (backend_ != nullptr) return backend_->tree(tree);
  if (!present(!tree.is_null())) {
    if (loading_) tree = {};
    return;
  }
  Name text = loading_ ? Name{} : Name(tree.to_json());
  composite(text, limits::any);
  if (loading_) tree = parse_json(text, {.max_depth = UINT32_MAX}).value();
}

void Archive::entity(EntityId& id, const Limits& limits) {
  if (!present(static_cast<bool>(id))) {
    if (loading_) id = {};
    // It would be saved as null, and come back with another hash.
    require(id == EntityId{}, {}, "is no entity's id, since its generation is 0");
    return require(limits.may_be_empty, {}, "must name an entity");
  }
  if (backend_->entity_by_name(id)) return;
  as_tuple(2, [&](std::size_t part) {
    value(part == 0 ? id.index : id.generation, Limits::at_least(static_cast<double>(part)));
  });
}

std::size_t Archive::choice(std::size_t index, std::span<const std::string_view> names) {
  Name name = index < names.size() ? Name(names[index]) : Name(detail::concat(index));
  backend_->note_choices(names);
  value(name);
  for (std::size_t known = 0; known < names.size(); ++known) {
    if (name == names[known] || (is_authored() && detail::same_key(name, names[known]))) return known;
  }
  NearestName nearest(name);
  for (const std::string_view known : names) nearest.consider(known);
  refuse(ErrorCode::unknown_name, {}, nearest.unknown("value"));
  return index;
}

std::uint32_t Archive::format(std::string_view schema, std::uint32_t newest) {
  if (backend_ == nullptr) return newest;
  if (lacks_version(*this, schema)) return 1;
  Name found = schema;
  field("schema", found, limits::any.required());
  if (found != schema) {
    refuse(ErrorCode::unsupported, "schema",
           detail::concat("expected ", detail::quote(schema), ", found ", detail::quote(found)));
  }
  std::uint32_t version = newest;
  field("version", version, Limits::at_least(1).required());
  if (version > newest) {
    refuse(ErrorCode::unsupported, "version",
           detail::concat("version ", version, " is newer than this wits, which reads up to ", newest));
  }
  return ok() ? version : newest;
}

bool Archive::definition(std::string_view key, std::uint64_t hash) {
  if (backend_ == nullptr) {
    std::uint64_t stored = hash;
    raw(stored);
    return stored != hash;
  }
  ++backend_->definitions_listed;
  const Name current = detail::to_hex(hash);
  Name stored = current;
  field(key, stored);
  require(stored.view().size() == 16 &&
              stored.view().find_first_not_of("0123456789abcdef") == std::string_view::npos,
          key, "must be 16 lower-case hexadecimal digits");
  if (stored == current || !ok()) return false;
  backend_->report()->changed.emplace_back(place(key).path);
  return true;
}

bool Archive::is_present(bool has_value) {
  if (backend_ == nullptr) raw(has_value);
  return source() != nullptr ? !source()->is_null() : has_value;
}

bool Archive::has_seldom(std::string_view key) {
  if (backend_ != nullptr) return !loading_ || source(key) != nullptr;
  std::uint64_t mark = seldom_mark(key);
  const bool is_there = !loading_ || (read_end_ - cursor_ >= std::ptrdiff_t{sizeof mark} &&
                                      std::memcmp(cursor_, &mark, sizeof mark) == 0);
  if (is_there) raw(mark);
  return is_there;
}

}  // namespace wits

#include <tiny_obj_loader.h>

#include <istream>

#include "obj_text.hpp"
#include "triangulate.hpp"

namespace wits {
namespace {

/// Feeds checked text to tinyobjloader, and so knows how far it has read when it calls back.
class Loader : std::streambuf {
 public:
  Loader(detail::ObjText& text, const ObjOptions& options) : text_(text), options_(options) {
    std::string& statements = text.statements();
    setg(statements.data(), statements.data(), statements.data() + statements.size());
    mesh_.vertices.reserve(text.vertex_count());
    mesh_.triangles.reserve(text.triangle_count());
  }

  Result<TriangleMesh> load() {
    using Real = tinyobj::real_t;
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, Real x, Real y, Real z, Real /*weight*/) {
      static_cast<Loader*>(self)->add_vertex(x, y, z);
    };
    callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      static_cast<Loader*>(self)->add_face({corners, static_cast<std::size_t>(count)});
    };
    std::istream stream(this);
    tinyobj::LoadObjWithCallback(stream, callbacks, this);
    WITS_TRY(outcome_);

    detail::Triangulator triangulator;
    std::span<const std::uint32_t> left = corners_;
    for (const Face& face : faces_) {
      if (!triangulator.add(left.first(face.corner_count), mesh_)) {
        return text_.refusal_before(face.end,
                                    "the concave faces have too many corners; export them as triangles",
                                    ErrorCode::limit_exceeded);
      }
      left = left.subspan(face.corner_count);
    }
    // Swapping two axes is a mirror image, which turns every face over.
    if (options_.up == ObjUpAxis::z) {
      for (auto& triangle : mesh_.triangles) std::swap(triangle[1], triangle[2]);
    }
    return std::move(mesh_);
  }

 private:
  struct Face {
    std::size_t corner_count;
    std::size_t end;  ///< its offset in the text
  };

  [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(gptr() - eback()); }

  void add_vertex(double x, double y, double z) {
    if (options_.up == ObjUpAxis::z) std::swap(y, z);
    const auto in_metres = [&](double units) {
      const double metres = units * options_.scale;
      if (std::abs(metres) <= world_extent) return static_cast<float>(metres);
      if (outcome_)
        outcome_ = text_.refusal_before(offset(), "this vertex lies past the edge of the world, 1e9 m out",
                                        ErrorCode::invalid_value);
      return 0.0F;
    };
    mesh_.vertices.push_back({in_metres(x), in_metres(y), in_metres(z)});
  }

  void add_face(std::span<const tinyobj::index_t> corners) {
    const auto count_so_far = static_cast<int>(mesh_.vertices.size());
    for (const tinyobj::index_t& corner : corners) {
      const int index = corner.vertex_index;
      corners_.push_back(static_cast<std::uint32_t>(index > 0 ? index - 1 : count_so_far + index));
    }
    faces_.push_back({corners.size(), offset()});
  }

  detail::ObjText& text_;
  const ObjOptions& options_;
  TriangleMesh mesh_;
  Vector<std::uint32_t> corners_;
  Vector<Face> faces_;
  Result<void> outcome_;
};

}  // namespace

Result<TriangleMesh> read_obj(std::string_view bytes, std::string_view file, const ObjOptions& options) {
  WITS_TRY(validate(options));
  Result<detail::ObjText> text = detail::ObjText::check(bytes, file, options);
  if (!text) return text.error();
  return Loader(*text, options).load();
}

}  // namespace wits

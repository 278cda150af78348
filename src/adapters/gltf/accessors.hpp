#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model.hpp"

namespace wits::detail::gltf {

/// The numbers in a file's buffers. Each buffer is opened, and each accessor decoded, once and only if it is
/// asked for. What is given lasts as long as this object, and is empty after a refusal.
class Accessors {
 public:
  Accessors(const Document& document, const tiny::Model& model, std::optional<std::string_view> binary,
            const ObjOptions& options);

  /// `type` is one of tinygltf's, such as `TINYGLTF_TYPE_VEC3`.
  std::span<const float> vectors(int accessor, int type);
  std::span<const std::uint32_t> indices(int accessor);

  [[nodiscard]] std::size_t count_of(int accessor) const;
  /// For a refusal.
  [[nodiscard]] const Value& node_of(int accessor) const;

 private:
  /// Elements in a buffer view.
  struct Run {
    int view = 0;
    std::size_t offset = 0;
    std::size_t count = 0;
    int component_type = 0;
    std::size_t width = 1;  ///< components in each
    bool normalized = false;
  };

  template <class Number>
  std::span<const Number> decoded(int accessor, std::map<int, Vector<Number>>& cache);
  template <class Number>
  Vector<Number> read(const Run& run, const Value& blamed);
  std::string_view view_bytes(int view);
  std::string_view buffer_bytes(std::size_t buffer);
  std::string_view open_uri(const Value& uri);

  const Document& document_;
  const tiny::Model& model_;
  std::optional<std::string_view> binary_;
  const ObjOptions& options_;
  std::map<std::size_t, std::string_view> buffers_;
  std::map<std::string, std::string> opened_;  ///< by path, or by place for a data URI
  std::size_t opened_bytes_ = 0;
  std::map<int, Vector<float>> vectors_;
  std::map<int, Vector<std::uint32_t>> indices_;
  std::uint64_t numbers_ = 0;
};

}  // namespace wits::detail::gltf

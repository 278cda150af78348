#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <wits/replay/detail/packing.hpp>
#include <wits/world/world.hpp>

/// A patch is a packed state in which each system, body and row that has not changed is only a `Tag::same`.
namespace wits::detail {

/// The bytes that a world's hash is taken of, and where its parts lie in them.
class Capture {
 public:
  void take(const World& world);

  [[nodiscard]] std::span<const std::byte> bytes() const { return {bytes_.data(), size_}; }
  [[nodiscard]] std::span<const std::byte> bytes_of(const PartMark& part) const {
    return bytes().subspan(part.begin, part.end - part.begin);
  }
  [[nodiscard]] const PartMarks& marks() const { return marks_; }
  [[nodiscard]] bool is_like(const Capture& other) const;

 private:
  Vector<std::byte> bytes_;
  std::size_t size_ = 0;
  PartMarks marks_;
};

/// Tells a packer which parts of a world are as they were in an earlier capture.
class UnchangedParts {
 public:
  /// `after` is of the world as it is now, and must stay while it is packed.
  void compare(const Capture& before, const Capture& after);
  /// For each part in turn. Empty if it has changed, and otherwise what `Tag::same` goes on with.
  std::optional<std::int64_t> find(const void* owner, std::uint32_t index);

 private:
  struct Siblings;
  void match(Siblings old_ones, Siblings new_ones, bool are_rows);

  const PartMarks* marks_ = nullptr;
  Vector<std::optional<std::int32_t>> shifts_;  ///< for each of those
  std::size_t next_ = 0;
  const void* unmarked_ = nullptr;  ///< the last owner that was looked for in vain
};

/// Appends the state that a patch makes of `before`. A part that `before` lacks becomes null. Returns false
/// if there was such a part, or if the patch is malformed.
bool apply_patch(ByteWriter& out, std::string_view before, std::string_view patch);

}  // namespace wits::detail

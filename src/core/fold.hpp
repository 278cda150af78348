#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <wits/core/serialize.hpp>

namespace wits::detail {

inline std::uint64_t hash_of_key(std::string_view key) { return hash_bytes(std::as_bytes(std::span(key))); }

/// An object of a parsed file, packed into about as many bytes as its text had.
class Fold {
 public:
  /// Packs one object after another, from their values in the order of the text.
  class Packer {
   public:
    void add_key(std::string_view key, std::uint64_t hash);
    /// An array or object is given empty. Its children follow, and then `close`.
    void add(const Value& value);
    void close(std::uint32_t children);
    /// A value that stands for the object, once that is closed.
    Value take();

   private:
    std::byte* room_for(std::size_t bytes);

    Vector<std::byte> bytes_;
    std::size_t size_ = 0;
    Vector<std::size_t> counts_;  ///< where each open container's number of children goes
    std::uint32_t line_ = 0;
    std::uint32_t column_ = 0;
    std::uint64_t sum_of_keys_ = 0;
  };

  /// Null unless the value stands for one.
  static Fold* of(const Value& value) {
    return value.is_folded_ ? static_cast<Fold*>(value.children_.get()) : nullptr;
  }

  /// Makes `object` the whole tree, in the memory that it has where nothing else shares that.
  void unfold_into(Value& object) const;
  /// The whole tree, which is kept from then on.
  const Value& unfolded();

  [[nodiscard]] std::uint64_t sum_of_keys() const { return sum_of_keys_; }

 private:
  struct Unpacker;

  Vector<std::byte> bytes_;
  std::uint64_t sum_of_keys_ = 0;
  Value unfolded_;
};

}  // namespace wits::detail

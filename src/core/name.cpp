#include <atomic>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <wits/core/memory.hpp>
#include <wits/core/name.hpp>

namespace wits {
namespace {

/// The text follows this header in the same block.
struct LongText {
  std::atomic<std::size_t> owners;
  std::size_t size;

  char* text() { return reinterpret_cast<char*>(this + 1); }
};

LongText* pointed_at(const char* bytes) {
  void* pointer = nullptr;
  std::memcpy(static_cast<void*>(&pointer), bytes, sizeof(void*));
  return static_cast<LongText*>(pointer);
}

}  // namespace

std::string_view Name::long_view() const {
  LongText* held = pointed_at(bytes_.data());
  return {held->text(), held->size};
}

void Name::hold_long(std::string_view text) {
  void* block = detail::allocate(sizeof(LongText) + text.size(), alignof(LongText));
  auto* held = ::new (block) LongText{1, text.size()};
  text.copy(held->text(), text.size());
  std::memcpy(bytes_.data(), static_cast<const void*>(&block), sizeof(void*));
  bytes_.back() = long_mark;
}

void Name::retain() const { pointed_at(bytes_.data())->owners.fetch_add(1, std::memory_order_relaxed); }

void Name::release() const {
  LongText* held = pointed_at(bytes_.data());
  if (held->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    detail::deallocate(held, sizeof(LongText) + held->size, alignof(LongText));
  }
}

}  // namespace wits

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>
#include <utility>
#include <wits/core/assert.hpp>
#include <wits/core/memory.hpp>

namespace wits {
namespace {

AssertHandler assert_handler = nullptr;
AllocatorHooks allocator_hooks;

void print_failure(const AssertFailure& failure) {
  const auto size = [](std::string_view text) { return static_cast<int>(text.size()); };
  std::fprintf(stderr, "%.*s:%d: wits: %.*s (%.*s)\n", size(failure.file), failure.file.data(), failure.line,
               size(failure.message), failure.message.data(), size(failure.condition),
               failure.condition.data());
}

}  // namespace

AssertHandler set_assert_handler(AssertHandler handler) { return std::exchange(assert_handler, handler); }

void detail::assert_failed(const AssertFailure& failure) {
  (assert_handler != nullptr ? assert_handler : print_failure)(failure);
  std::abort();
}

AllocatorHooks set_allocator(const AllocatorHooks& hooks) {
  WITS_ASSERT((hooks.allocate == nullptr) == (hooks.deallocate == nullptr),
              "set both allocator hooks or neither");
  return std::exchange(allocator_hooks, hooks);
}

void* detail::allocate(std::size_t size, std::size_t alignment) {
  if (allocator_hooks.allocate != nullptr) {
    void* block = allocator_hooks.allocate(size, alignment, allocator_hooks.user);
    WITS_ASSERT(block != nullptr, "the allocator hook returned null");
    return block;
  }
  if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(size);
  return ::operator new(size, std::align_val_t{alignment});
}

void detail::deallocate(void* block, std::size_t size, std::size_t alignment) {
  if (allocator_hooks.deallocate != nullptr) {
    allocator_hooks.deallocate(block, size, alignment, allocator_hooks.user);
  } else if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) {
    ::operator delete(block);
  } else {
    ::operator delete(block, std::align_val_t{alignment});
  }
}

}  // namespace wits

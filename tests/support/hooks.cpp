#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <string>

#include "test.hpp"

namespace {

std::atomic<std::size_t> allocations = 0;

struct BrokenAssert {
  std::string message;
};

}  // namespace

// The default wits hook calls `new`, so this sees its allocations too. Nothing in wits is aligned beyond it.
void* operator new(std::size_t size) {
  ++allocations;
  void* block = std::malloc(size > 0 ? size : 1);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size > 0 ? size : 1);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { std::free(block); }

namespace wits::test {

std::size_t count_allocations(FunctionRef<void()> call) {
  const std::size_t before = allocations;
  call();
  return allocations - before;
}

std::string broken_assert(FunctionRef<void()> call) {
  const AssertHandler previous = set_assert_handler(
      [](const AssertFailure& failure) { throw BrokenAssert{std::string(failure.message)}; });
  std::string message = "no assert";
  try {
    call();
  } catch (const BrokenAssert& broken) {
    message = broken.message;
  }
  set_assert_handler(previous);
  return message;
}

}  // namespace wits::test

#pragma once

#include <utility>
#include <wits/core/memory.hpp>

namespace wits::goap::detail {

/// Objects that nobody is using, kept for the memory that they hold. T may be incomplete here.
template <class T>
using Pool = Vector<Shared<T>>;

/// The use of one object from a pool, which gets it back as it was left. A copy starts with none.
template <class T>
class Lease {
 public:
  Lease() = default;
  Lease(const Lease& /*other*/) {}
  Lease(Lease&& other) noexcept = default;
  Lease& operator=(Lease other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~Lease() { release(); }

  /// Takes an object from the pool, or else the one that `make()` returns.
  template <class Make>
  T& acquire(Shared<Pool<T>> pool, Make make) {
    release();
    pool_ = std::move(pool);
    if (pool_->empty()) {
      object_ = make();
    } else {
      object_ = std::move(pool_->back());
      pool_->pop_back();
    }
    return *object_;
  }

  void release() {
    if (object_) pool_->push_back(std::move(object_));
    object_ = nullptr;
    pool_ = nullptr;
  }

  [[nodiscard]] T* get() const { return object_.get(); }

 private:
  Shared<Pool<T>> pool_;
  Shared<T> object_;
};

}  // namespace wits::goap::detail

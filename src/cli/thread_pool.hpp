#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <vector>
#include <wits/core/jobs.hpp>

namespace wits::cli {

/// Stands in for a game's job system. The calling thread works too, so `threads` counts it.
class ThreadPool {
 public:
  /// Delegates, so that the destructor ends the first threads if a later one cannot start.
  explicit ThreadPool(unsigned threads) : ThreadPool() {
    try {
      for (unsigned index = 1; index < threads; ++index) workers_.emplace_back([this] { serve(); });
    } catch (const std::system_error& failure) {
      throw std::system_error(failure.code(), "cannot start " + std::to_string(threads) + " threads");
    }
  }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  ~ThreadPool() {
    closing_ = true;
    announce_round();
    for (std::thread& worker : workers_) worker.join();
  }

  /// Empty for one thread. The pool must outlive it.
  ParallelFor parallel_for() {
    if (workers_.empty()) return {};
    return [this](std::size_t count, FunctionRef<void(std::size_t)> job) {
      job_ = &job;
      count_ = count;
      next_ = 0;
      working_ = workers_.size();
      announce_round();
      take_jobs();
      while (working_ != 0) std::this_thread::yield();
    };
  }

 private:
  ThreadPool() = default;

  void announce_round() {
    const std::scoped_lock lock(mutex_);
    ++round_;
    wake_.notify_all();
  }

  void take_jobs() {
    for (std::size_t index = next_++; index < count_; index = next_++) (*job_)(index);
  }

  void serve() {
    // A step's rounds come close together, so a worker looks for the next before it sleeps.
    constexpr int looks = 2000;
    for (std::size_t served = 0;; ++served) {
      for (int look = 0; look < looks && round_ == served; ++look) std::this_thread::yield();
      {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [&] { return round_ != served; });
      }
      if (closing_) return;
      take_jobs();
      --working_;
    }
  }

  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable wake_;
  const FunctionRef<void(std::size_t)>* job_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> working_ = 0;
  std::atomic<std::size_t> round_ = 0;
  std::atomic<bool> closing_ = false;
};

}  // namespace wits::cli

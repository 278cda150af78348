#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <wits/core/entity_manager.hpp>
#include <wits/core/event.hpp>

namespace wits::detail {

/// Messages on their way, and those that the last step delivered.
class Mailbox {
 public:
  void post(Message message, double due);

  /// Makes `delivered()` the messages now due whose receivers still exist: by time, then by sender,
  /// then in the order sent.
  void collect(double now, const EntityManager& entities);

  [[nodiscard]] std::span<const Message> delivered() const { return delivered_; }

  void fields(Archive& archive);

 private:
  struct Letter {
    double due = 0;
    std::uint64_t serial = 0;
    Message message{};

    void fields(Archive& archive);
  };

  static bool goes_after(const Letter& a, const Letter& b);
  void sort();

  Vector<Letter> waiting_;  ///< the next due is last, once sorted
  Vector<Message> delivered_;
  std::uint64_t sent_ = 0;
  std::size_t sorted_count_ = 0;
};

}  // namespace wits::detail

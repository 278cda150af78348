#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>
#include <wits/core/detail/mailbox.hpp>
#include <wits/core/time.hpp>

namespace wits::detail {

bool Mailbox::goes_after(const Letter& a, const Letter& b) {
  return std::tie(a.due, a.message.sender, a.serial) > std::tie(b.due, b.message.sender, b.serial);
}

void Mailbox::post(Message message, double due) { waiting_.push_back({due, sent_++, std::move(message)}); }

void Mailbox::sort() {
  if (sorted_count_ != waiting_.size()) std::ranges::sort(waiting_, goes_after);
  sorted_count_ = waiting_.size();
}

void Mailbox::collect(double now, const EntityManager& entities) {
  delivered_.clear();
  sort();
  for (; !waiting_.empty() && time_reached(now, waiting_.back().due); waiting_.pop_back()) {
    Message& message = waiting_.back().message;
    if (!message.receiver || entities.contains(message.receiver)) delivered_.push_back(std::move(message));
  }
  sorted_count_ = waiting_.size();
}

void Mailbox::Letter::fields(Archive& archive) {
  archive.field("due", due, limits::duration);
  archive.field("serial", serial);
  message.fields(archive);
}

void Mailbox::fields(Archive& archive) {
  archive.field("sent", sent_);
  archive.field("waiting", waiting_);
  archive.field("delivered", delivered_);
  if (!archive.is_loading()) return;
  sorted_count_ = 0;
  if (!archive.is_validating()) return;
  Vector<std::uint64_t> serials;
  for (const Letter& letter : waiting_) serials.push_back(letter.serial);
  std::ranges::sort(serials);
  archive.require(
      std::ranges::adjacent_find(serials) == serials.end() && (serials.empty() || serials.back() < sent_),
      "waiting", "serial numbers must differ, and be below \"sent\"");
}

}  // namespace wits::detail

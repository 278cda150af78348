#include "exchange.hpp"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "feed.hpp"

namespace wits::detail::live {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_pages = 8;
/// A page that falls further behind than this starts afresh.
constexpr std::size_t most_unread_bytes = std::size_t{32} << 20U;
constexpr auto silence_that_drops_a_page = 5s;
constexpr auto longest_poll = 1s;
constexpr auto shortest_poll = 40ms;
constexpr auto longest_wait_for_the_game = 5s;

constexpr int bad_request = 400;
constexpr int gone = 410;
constexpr int unavailable = 503;

/// A page's request for whatever is new.
struct Poll {
  std::optional<std::uint64_t> page{};  ///< the number that its first answer gave it
  EntityId agent{};                     ///< the one that it has selected

  void fields(Archive& archive) {
    archive.field("page", page);
    archive.field("agent", agent);
  }
};

template <class Message>
Result<Message> read_message(std::string_view text) {
  return from_json<Message>(text, {.authored = true, .max_bytes = Server::max_body_bytes, .max_depth = 8});
}

}  // namespace

void Command::fields(Archive& archive) {
  archive.field("do", action, limits::any.required());
  archive.field("breakpoint", breakpoint);
  archive.field("agent", agent);
  archive.field("key", key);
  archive.field("value", value);
  archive.field("page", page);
  const bool needs_breakpoint = action == Action::add_breakpoint || action == Action::remove_breakpoint;
  archive.require(breakpoint.has_value() == needs_breakpoint, "breakpoint",
                  "must be given for a breakpoint, and only then");
}

struct Exchange::Page {
  bool is_welcomed = false;
  bool is_polling = false;
  Clock::time_point answered_at = Clock::now();
  EntityId watched{};
  RecordingParts history{};
  std::string unread{};
  std::string refusal{};  ///< why it is dropped, if it is
  std::string status{};   ///< the last that it was sent
  Feed feed{};            ///< only for the thread that `is_polling`, which needs no lock for it
};

Response Exchange::answer(const Request& request) {
  if (!request.is_post && request.path == "/") return {.type = "text/html; charset=utf-8", .body = {page_}};
  if (!request.is_post && request.path == "/recording") return command({.action = Action::download});
  if (request.is_post && request.path == "/poll") return poll(request.body);
  if (!request.is_post || request.path != "/command") return Response::refusal(404, "there is nothing here");
  Result<Command> asked = read_message<Command>(request.body);
  return asked ? command(std::move(*asked)) : Response::refusal(bad_request, asked.error().message);
}

Response Exchange::command(Command command) {
  const auto errand = std::make_shared<Errand>(Errand{std::move(command)});
  std::unique_lock lock(mutex_);
  has_mail_ = true;
  if (errand->command.action == Action::watch) {
    if (const auto known = pages_.find(errand->command.page); known != pages_.end())
      known->second->watched = errand->command.agent;
    return Response::json(Value::object());
  }
  errands_.push_back(errand);
  const auto is_over = [&] { return errand->response || is_closed_; };
  // One that the game has collected is being carried out, and is answered soon.
  if (!changed_.wait_for(lock, longest_wait_for_the_game, is_over) && std::erase(errands_, errand) == 0)
    changed_.wait(lock, is_over);
  if (errand->response) return std::move(*errand->response);
  return Response::refusal(unavailable, "the game is not calling update, so nothing was done");
}

Response Exchange::poll(std::string_view message) {
  const Result<Poll> asked = read_message<Poll>(message);
  if (!asked) return Response::refusal(bad_request, asked.error().message);
  std::shared_ptr<Page> page = asked->page ? nullptr : std::make_shared<Page>();
  std::unique_lock lock(mutex_);
  if (page && pages_.size() == most_pages) return Response::refusal(unavailable, "too many pages are open");
  const std::uint64_t number = asked->page.value_or(last_page_ + 1);
  if (page) pages_[++last_page_] = page;
  const auto known = pages_.find(number);
  if (known == pages_.end() || known->second->is_polling)
    return Response::refusal(gone, "this page was dropped");
  page = known->second;
  page->is_polling = true;
  page->watched = asked->agent;
  has_mail_ = true;

  changed_.wait_until(lock, page->answered_at + shortest_poll, [&] { return is_closed_; });
  changed_.wait_for(lock, longest_poll, [&] {
    return is_closed_ || !page->refusal.empty() || !page->history.empty() || !page->unread.empty() ||
           (page->is_welcomed && page->status != status_);
  });
  if (is_closed_ || !page->refusal.empty()) {
    pages_.erase(number);
    return Response::refusal(gone, is_closed_ ? "the game has ended" : page->refusal);
  }
  const RecordingParts history = std::exchange(page->history, {});
  const std::string unread = std::exchange(page->unread, {});
  const std::string status = page->status = status_;
  lock.unlock();

  for (const Shared<const std::string>& part : history) page->feed.add(*part);
  page->feed.add(unread);
  Response response{.body = {share(concat("{\"page\":", number, ",\"status\":", status,
                                          ",\"clips\":", page->feed.take().to_json(), '}'))}};
  lock.lock();
  page->is_polling = false;
  page->answered_at = Clock::now();
  return response;
}

void Exchange::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

Exchange::Mail Exchange::collect() {
  const Clock::time_point now = Clock::now();
  const std::scoped_lock lock(mutex_);
  has_mail_ = false;
  std::erase_if(pages_, [&](const auto& known) {
    return !known.second->is_polling && now - known.second->answered_at > silence_that_drops_a_page;
  });
  Mail mail{.errands = std::exchange(errands_, {}), .has_pages = !pages_.empty()};
  for (const auto& [number, page] : pages_) {
    mail.has_new_page = mail.has_new_page || !page->is_welcomed;
    if (page->watched) mail.watched.push_back(page->watched);
  }
  return mail;
}

void Exchange::respond(Errand& errand, Response response) {
  const std::scoped_lock lock(mutex_);
  errand.response = std::move(response);
  changed_.notify_all();
}

void Exchange::welcome(const Result<RecordingParts>& history) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [number, page] : pages_) {
    if (std::exchange(page->is_welcomed, true)) continue;
    if (history) {
      page->history = *history;
    } else {
      page->refusal = history.error().message;
    }
  }
  changed_.notify_all();
}

void Exchange::publish(std::string_view chunks, std::string status) {
  const std::scoped_lock lock(mutex_);
  if (chunks.empty() && status == status_) return;
  status_ = std::move(status);
  for (const auto& [number, page] : pages_) {
    if (page->unread.size() > most_unread_bytes) page->refusal = "this page fell too far behind";
    if (page->is_welcomed && page->refusal.empty()) page->unread += chunks;
  }
  changed_.notify_all();
}

}  // namespace wits::detail::live

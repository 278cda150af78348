#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <deque>
#include <string>
#include <wits/core/version.hpp>
#include <wits/replay/detail/teller.hpp>

#include "accounts.hpp"
#include "commands.hpp"
#include "recordings.hpp"
#include "terminal.hpp"

namespace wits::cli {
namespace {

constexpr std::size_t most_recent_events = 8;

void add_events(Answer& answer, const Account& account) {
  // Only the last of each sort, so that footsteps do not crowd out the rest.
  std::deque<PastEvent> latest;
  for (auto past = account.events.rbegin();
       past != account.events.rend() && latest.size() < most_recent_events; ++past) {
    const Event& event = past->event;
    const auto is_alike = [&](const PastEvent& kept) {
      return kept.event.name == event.name && kept.event.other == event.other &&
             kept.event.detail == event.detail;
    };
    if (event.agent == account.agent && std::ranges::none_of(latest, is_alike)) latest.push_front(*past);
  }
  Value listed = Value::array();
  if (!latest.empty()) answer.text += "Lately:\n";
  for (const auto& [tick, event, words] : latest) {
    listed.push_back(to_value(event)
                         .set("agent", account.shot.label_of(event.agent))
                         .set("other", event.other ? Value(account.shot.label_of(event.other)) : Value{})
                         .set("tick", tick));
    answer.text += fmt::format("  Tick {}: {}\n", tick, words);
  }
  answer.json.set("events", listed);
}

void add_sentences(Answer& answer, const Account& account) {
  Value reasons = account.reasons.is_object() ? account.reasons : Value::object();
  if (!account.target.is_null()) {
    answer.json.set("target", account.target);
    reasons.set("perception", Value(reasons["perception"]).set("targets", Value::array({account.target})));
  }
  Value listed = Value::array();
  Name heading;
  const auto labels = [&](EntityId entity) { return account.shot.label_of(entity); };
  for (const Sentence& sentence : detail::describe_reasons(reasons, account.reasons_time, labels)) {
    if (sentence.system != heading) answer.text += sentence.system.str() + ":\n";
    heading = sentence.system;
    answer.text += fmt::format("{:{}}{}\n", "", 2 + 2 * sentence.depth, sentence.text);
    listed.push_back(sentence.text);
  }
  if (listed.elements().empty() && account.reasons_tick)
    answer.text += "No system has a say in what it does.\n";
  answer.json.set("reasons", reasons).set("sentences", listed);
}

void add_age(Answer& answer, const Account& account) {
  const double age = account.shot.now - account.reasons_time;
  answer.json.set("reasons_tick", to_value(account.reasons_tick))
      .set("reasons_age", account.reasons_tick ? Value(age) : Value{})
      .set("unplayed", account.unplayed.empty() ? Value{} : Value(account.unplayed));
  if (!account.reasons_tick) {
    answer.text += "The recording kept no reasons of this agent's so early. Try a later tick.\n";
  } else if (*account.reasons_tick != account.shot.tick) {
    answer.text += fmt::format(
        "These reasons are {:.2f} s old: they are the last that the recording kept, from tick {}.\n", age,
        *account.reasons_tick);
  }
}

}  // namespace

Result<Answer> explain_command(const ExplainOptions& options) {
  const Result<Recording> recording = open_recording(options.recording);
  WITS_TRY(recording);
  const Result<Account> account = account_of(*recording, options);
  WITS_TRY(account);
  if (account->parted_at) {
    print(stderr,
          fmt::format("{}: note: wits {} made it, and had other results from tick {}; this is wits "
                      "{}'s run from there\n",
                      options.recording, detail::quote(recording->made_by()), *account->parted_at, version));
  }

  const detail::Shot& shot = account->shot;
  const detail::SeenBody& body = *shot.find(account->agent);
  Answer answer;
  answer.json = Value::object({{"tick", shot.tick},
                               {"time", shot.now},
                               {"agent", body.who.label()},
                               {"entity", to_value(account->agent)},
                               {"position", body.position},
                               {"state", body.state},
                               {"inexact_from", to_value(account->parted_at)}});
  answer.text =
      fmt::format("{} at tick {} ({:.2f} s), at ({:.2f}, {:.2f}, {:.2f}): {}\n", body.who.label().view(),
                  shot.tick, shot.now, body.position.x, body.position.y, body.position.z, body.state.view());
  add_age(answer, *account);
  add_sentences(answer, *account);
  add_events(answer, *account);
  return answer;
}

}  // namespace wits::cli

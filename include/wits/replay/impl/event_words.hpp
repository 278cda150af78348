#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/event_names.hpp>
#include <wits/replay/detail/teller.hpp>

namespace wits::detail {

/// How an event reads after its agent's name. `%` stands for its detail.
struct EventPhrase {
  std::string_view name;
  std::string_view alone;
  std::string_view before_other{};  ///< empty if the other party goes unsaid
  bool has_amount = false;
};

inline constexpr auto event_phrases = std::to_array<EventPhrase>({
    {event_names::spotted, "spotted somebody", "spotted"},
    {event_names::lost, "lost track of somebody", "lost track of"},
    {event_names::heard, "heard something", "heard"},
    {event_names::arrived, "arrived", "arrived at"},
    {event_names::unreachable, "cannot get there"},
    {event_names::replanned, "looked for a new route"},
    {event_names::link_started, "started on a link"},
    {event_names::link_finished, "came off a link"},
    {event_names::style_changed, "took the style %"},
    {event_names::baked, "has a newly baked map"},
    {event_names::obstacle_moved, "moved, as an obstacle"},
    {event_names::place_locked, "claimed a place"},
    {event_names::place_denied, "was denied a place", "lost a place to"},
    {event_names::place_lapsed, "let its place lapse"},
    {event_names::order_given, "was given an order", "was given an order about"},
    {event_names::order_done, "carried out its order"},
    {event_names::order_failed, "failed its order"},
    {event_names::order_cancelled, "had its order cancelled"},
    {event_names::squad_command, "gave its squad the command %"},
    {event_names::squad_leader, "became its squad's leader"},
    {event_names::pack_alert, "put its squad on the alert"},
    {event_names::hurt, "was hurt", "was hurt by", true},
    {event_names::died, "died", "was killed by"},
    {event_names::healed, "was healed", {}, true},
    {event_names::zone_entered, "entered the zone %"},
    {event_names::zone_left, "left the zone %"},
    {event_names::state_changed, "→ %"},
    {event_names::action_changed, "→ %"},
    {event_names::activity, "began to %"},
    {event_names::attack, "attacked", "attacked"},
    {event_names::hit, "struck", "struck at"},
    {event_names::melee_hit, "struck", "struck"},
    {event_names::shot, "fired", "fired at"},
    {event_names::reloading, "is reloading"},
    {event_names::grenade_thrown, "threw a grenade", "threw a grenade at"},
    {event_names::exploded, "had its grenade go off"},
    {event_names::gave_up, "gave up", "gave up on"},
    {event_names::scared, "took fright", "took fright at"},
    {event_names::calmed, "calmed down"},
    {event_names::body_found, "found a body", "found the body of"},
    {event_names::ate, "ate", "ate"},
    {event_names::helped, "helped", "helped"},
    {event_names::searching, "is searching", "is searching for"},
    {event_names::stood_down, "stood down"},
    {event_names::psi_started, "began a psi attack", "began a psi attack on"},
    {event_names::opacity, "changed its opacity", {}, true},
    {event_names::morale, "is now %"},
    {event_names::voice, "said its line %"},
    {event_names::animation, "plays %"},
    {event_names::ambush, "sprang its ambush", "ambushed"},
    {event_names::charge, "charged", "charged at"},
    {event_names::summon, "called for help"},
    {event_names::spawned, "spawned somebody", "spawned"},
    {event_names::phase_changed, "went into %"},
    {event_names::encounter, "met the encounter %"},
    {event_names::encounter_ended, "came through its encounter"},
    {event_names::slot_changed, "turned to its slot %"},
    {event_names::transferred, "went to the map %"},
});

// Nothing is known of a game's own event, so its parts are only listed.
WITS_IMPL std::string event_words(const Event& event, Labels labels) {
  const auto phrase = std::ranges::find(event_phrases, event.name.view(), &EventPhrase::name);
  const bool is_known = phrase != event_phrases.end();
  std::string text;
  if (!is_known) {
    text = concat("raised \"", spaced(event.name), '"',
                  event.other ? concat(", about ", labels(event.other)) : "");
  } else if (event.other && !phrase->before_other.empty()) {
    text = concat(phrase->before_other, ' ', labels(event.other));
  } else {
    text = phrase->alone;
  }

  std::string notes = is_known ? spaced(event.detail) : event.detail.str();
  if (is_known && phrase->alone.ends_with('%')) text.replace(text.size() - 1, 1, std::exchange(notes, {}));
  const auto add_note = [&](std::string_view note) { notes += concat(notes.empty() ? "" : ", ", note); };
  if (!event.link.empty()) add_note(event.link);
  if (is_known ? phrase->has_amount : event.amount != 0) add_note(spoken(event.amount));
  return notes.empty() ? text : concat(text, " (", notes, ')');
}

}  // namespace wits::detail

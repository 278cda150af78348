#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <wits/kits/creatures.hpp>

#include "bindings.hpp"

namespace wits::detail::lua {
namespace {

constexpr std::size_t max_recent_events = 40;
constexpr std::size_t max_listeners = 100000;

Value agent_of(Context& context, const Event& event) { return context.id_of(event.agent); }
Value other_of(Context& context, const Event& event) { return context.id_of(event.other); }
Value position_of(Context& /*context*/, const Event& event) { return point_value(event.position); }
Value detail_of(Context& /*context*/, const Event& event) { return name_or_nil(event.detail); }
Value link_of(Context& /*context*/, const Event& event) { return name_or_nil(event.link); }

Value name_of_agent(Context& context, const Event& event) {
  const Name& name = context.entities()[event.agent].name;
  return name.empty() ? Value(context.id_of(event.agent).to_json()) : Value(name);
}
Value style_of(Context& context, const Event& event) {
  return context.crowd->find(event.agent)->options.style;
}
Value status_of(Context& context, const Event& event) { return agent_status(context, event.agent); }
Value map_info_of(Context& context, const Event& event) {
  const NavMap* map = context.nav->find_map(event.detail);
  return map != nullptr ? map_info(event.detail, *map) : Value{};
}
Value map_kind_of(Context& context, const Event& event) { return map_info_of(context, event)["kind"]; }
Value is_blocking(Context& /*context*/, const Event& event) { return event.amount != 0; }

constexpr EventField who{"who", "wits.Thing", agent_of};
constexpr EventField other_as(std::string_view name) { return {name, "wits.Thing?", other_of}; }
constexpr EventField position_as(std::string_view name) { return {name, "wits.Vec", position_of}; }
constexpr EventField detail_as(std::string_view name) { return {name, "string?", detail_of}; }

constexpr std::array spotted{who, other_as("what"), position_as("where"), detail_as("sense")};
constexpr std::array lost{who, other_as("what"), position_as("where"), detail_as("reason")};
constexpr std::array heard{who, position_as("where"), other_as("by"), detail_as("kind")};
constexpr std::array scared{who, other_as("of")};
constexpr std::array calmed{who};
constexpr std::array attacks{who, other_as("target")};
constexpr std::array arrived{who, position_as("at"), other_as("thing")};
constexpr std::array starts_doing{who, detail_as("action")};

template <class... More>
constexpr auto about_agent(More... more) {
  return std::array{EventField{"agent", "wits.Thing", agent_of},
                    EventField{"name", "string", name_of_agent},
                    EventField{"style", "string", style_of},
                    EventField{"status", "string", status_of},
                    position_as("position"),
                    more...};
}
constexpr auto with_reason = about_agent(detail_as("reason"));
constexpr auto with_kind = about_agent(detail_as("kind"));
constexpr auto with_link = about_agent(detail_as("kind"), EventField{"link", "string?", link_of});
constexpr std::array baked{detail_as("name"), EventField{"kind", "string?", map_kind_of},
                           EventField{"info", "table?", map_info_of}};
constexpr std::array obstacle_moved{detail_as("key"), other_as("entity"),
                                    EventField{"active", "boolean", is_blocking}};

constexpr std::array events{
    EventBinding{Owner::ai, "Spotted", "spotted", "It has noticed something.", spotted},
    EventBinding{Owner::ai, "LostSight", "lost", "It has lost track of something.", lost},
    EventBinding{Owner::ai, "Heard", "heard", "It has heard a noise.", heard},
    EventBinding{Owner::ai, "Scared", "scared", "It has begun to flee.", scared},
    EventBinding{Owner::ai, "Calmed", "calmed", "It has stopped fleeing.", calmed},
    EventBinding{Owner::ai, "Attacks", "attack", "It strikes, and the game deals the damage.", attacks},
    EventBinding{Owner::ai, "Arrived", "arrived", "It has reached the goal of its order.", arrived},
    EventBinding{Owner::ai, "StartsDoing", "action_changed", "It has picked another action.", starts_doing},
    EventBinding{Owner::nav, "arrived", "arrived", "An agent has reached its target.", with_reason},
    EventBinding{Owner::nav, "unreachable", "unreachable", "An agent cannot get there.", with_reason},
    EventBinding{Owner::nav, "replanned", "replanned", "An agent has a new route.", with_reason},
    EventBinding{Owner::nav, "linkStarted", "link_started", "An agent starts over a link.", with_link},
    EventBinding{Owner::nav, "linkFinished", "link_finished", "An agent is over a link.", with_link},
    EventBinding{Owner::nav, "styleChanged", "style_changed", "An agent has another style.", with_kind},
    EventBinding{Owner::nav, "baked", "baked", "A map is ready, or has changed.", baked},
    EventBinding{Owner::nav, "obstacleMoved", "obstacle_moved", "An obstacle has come, moved or gone.",
                 obstacle_moved},
};

constexpr auto event_names(Owner owner) {
  std::array<std::string_view, events.size() / 2 + 1> names{};
  std::size_t count = 0;
  for (const EventBinding& event : events) {
    if (event.owner == owner) names.at(count++) = event.name;
  }
  names.at(count) = "*";
  return names;
}
constexpr auto ai_event_names = event_names(Owner::ai);
constexpr auto nav_event_names = event_names(Owner::nav);

/// Creatures and agents both arrive, and guards spot too.
bool concerns(const Context& context, const EventBinding& binding, const Event& event) {
  if (name_of(binding.owner, context.options).empty()) return false;
  if (binding.owner == Owner::ai) return context.creatures->find(event.agent) != nullptr;
  if (binding.fields.front().read != agent_of) return true;
  const NavAgent* agent = context.crowd->find(event.agent);
  return agent != nullptr && !agent->options.quiet;
}

void count_event(Context& context, const Fired& event) {
  context.event_counts.set(event.name, context.event_counts[event.name].to_int64().value_or(0) + 1);
  if (context.recent_events.size() == max_recent_events)
    context.recent_events.erase(context.recent_events.begin());
  context.recent_events.push_back(event);
}

void note_event(AgentNotes& notes, const Fired& event) {
  const auto text = [&](std::string_view key) {
    return event.payload[key].is_string() ? event.payload[key].as_string() : Name{};
  };
  ++notes.event_count;
  notes.last_event = event.name;
  notes.last_reason = text("reason");
  notes.last_kind = text("kind");
}

template <Owner owner>
Answer connect(Context& context, const Arguments& given) {
  const auto function = static_cast<int>(given[1].number());
  if (context.listeners.size() == max_listeners) {
    context.released.push_back(function);
    return Error(ErrorCode::limit_exceeded, "", concat("the limit is ", max_listeners, " listeners"));
  }
  context.listeners.push_back({++context.last_serial, function, owner, given[0].text()});
  return Value::object({{handle_key, "Connection"}, {"serial", context.last_serial}});
}

Answer disconnect(Context& context, const Arguments& given) {
  const std::int64_t serial = given[0].value["serial"].to_int64().value_or(0);
  const auto found = std::ranges::lower_bound(context.listeners, serial, {}, &Listener::serial);
  if (found == context.listeners.end() || found->serial != serial) return Value{};
  context.released.push_back(found->function);
  context.listeners.erase(found);
  return Value{};
}

Answer event_counts(Context& context, const Arguments& /*given*/) {
  Value counts = Value::object();
  for (const std::string_view name : nav_event_names) {
    if (name != "*") counts.append(name, context.event_counts[name].to_int64().value_or(0));
  }
  Value recent = Value::array();
  for (const Fired& event : context.recent_events)
    recent.push_back(Value(event.payload).set("event", event.name));
  return record("EventCounts", Value::object({{"counts", record("Counts", counts)}, {"recent", recent}}));
}

constexpr std::string_view listen_summary =
    "Calls the listener with each such event; for \"*\", with each name and event.";

constexpr std::array listening{
    Binding{Owner::ai,
            "on",
            "Events",
            Access::reads,
            listen_summary,
            {{{"event", Type::text, ai_event_names}, {"listener", Type::function}}},
            "wits.Connection",
            connect<Owner::ai>},
    Binding{Owner::nav,
            "on",
            "Events",
            Access::reads,
            listen_summary,
            {{{"event", Type::text, nav_event_names}, {"listener", Type::function}}},
            "wits.Connection",
            connect<Owner::nav>},
    Binding{Owner::connection,
            "Disconnect",
            "Events",
            Access::reads,
            "Stops listening.",
            {{{"self", Type::table}}},
            "",
            disconnect},
    Binding{Owner::nav,
            "eventCounts",
            "Events",
            Access::reads,
            "How often each event has fired, and the last 40.",
            {},
            "{counts: table<string, integer>, recent: table[]}",
            event_counts},
};

}  // namespace

std::span<const EventBinding> event_bindings() { return events; }
std::span<const Binding> listener_bindings() { return listening; }

Vector<Fired> gather_events(Context& context) {
  Vector<Fired> fired;
  for (const Event& event : context.stage->events()) {
    for (const EventBinding& binding : events) {
      if (event.name != binding.raised_as || !concerns(context, binding, event)) continue;
      Value payload = Value::object();
      for (const EventField& field : binding.fields) payload.append(field.name, field.read(context, event));
      fired.push_back({binding.owner, binding.name, record("Event", std::move(payload))});
      if (binding.owner != Owner::nav) continue;
      count_event(context, fired.back());
      if (binding.fields.front().read == agent_of) note_event(context.notes_on(event.agent), fired.back());
    }
  }
  return fired;
}

}  // namespace wits::detail::lua

#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <wits/replay/detail/film.hpp>
#include <wits/replay/detail/patch.hpp>
#include <wits/replay/detail/player.hpp>
#include <wits/replay/diff.hpp>

namespace wits::detail {

inline EntityId entity_in(const Value& id) {
  const Result<EntityId> read = from_value<EntityId>(id);
  return read ? *read : EntityId{};
}

/// Lists where two saves differ, to the bit.
class SaveComparison {
 public:
  /// Where the two are only `in_part`, what is null in either is not known.
  SaveComparison(const Value& a, const Value& b, Vector<FieldDifference>& found, bool in_part = false)
      : a_(a), b_(b), found_(found), in_part_(in_part) {}

  /// The fields of the systems that are `suspected` come first.
  void run(std::span<const Name> suspected = {}) {
    for (const Name& system : suspected)
      compare(a_["systems"][system.view()], b_["systems"][system.view()], concat("systems.", system), {});
    compare(a_, b_, {}, {});
    if (in_part_ && found_.empty()) note_rows(a_["systems"], b_["systems"], "systems");
    for (FieldDifference& field : found_) {
      for (const Value* save : {&b_, &a_}) {
        const Value& name = (*save)["entities"][std::size_t{field.entity.index}]["vehicle"]["name"];
        if (field.entity && name.is_string()) field.entity_name = name.as_string();
      }
    }
  }

 private:
  /// The row of a table or the event that names an entity belongs to it.
  static EntityId owner_of(const Value& row) {
    const Value* id = row.find("entity");
    if (id == nullptr) id = row.find("agent");
    return id != nullptr ? entity_in(*id) : EntityId{};
  }

  void compare(const Value& a, const Value& b, const std::string& path, EntityId entity) {
    if (found_.size() == Difference::max_fields || (in_part_ && (a.is_null() || b.is_null()))) return;
    if (!entity) entity = owner_of(a.is_null() ? b : a);
    if (a.is_object() && b.is_object()) return compare_members(a, b, path, entity);
    if (a.is_array() && b.is_array()) return compare_elements(a, b, path, entity);
    const auto bits = [](const Value& number) { return std::bit_cast<std::uint64_t>(number.as_number()); };
    const bool differs = a != b || (a.is_number() && bits(a) != bits(b));
    if (differs && std::ranges::find(found_, path, &FieldDifference::field) == found_.end())
      found_.push_back({entity, {}, path, a, b});
  }

  /// Lists the rows that only one of the two knows, which are those that only its game changed.
  void note_rows(const Value& a, const Value& b, const std::string& path) {
    const Value& known = a.is_null() ? b : a;
    if (a.is_null() != b.is_null() && owner_of(known) && found_.size() < Difference::max_fields)
      return found_.push_back({owner_of(known), {}, path, a, b});
    for (const Value::Member& member : known.members())
      note_rows(a[member.name.view()], b[member.name.view()], concat(path, '.', member.name));
    for (const Value::Member& member : a.is_null() ? std::span<const Value::Member>{} : b.members()) {
      if (a.find(member.name) == nullptr) note_rows({}, member.value, concat(path, '.', member.name));
    }
    for (std::size_t index = 0; index < math::larger(a.elements().size(), b.elements().size()); ++index)
      note_rows(a[index], b[index], concat(path, '[', index, ']'));
  }

  void compare_members(const Value& a, const Value& b, const std::string& path, EntityId entity) {
    const auto within = [&](const Name& key) { return concat(path, path.empty() ? "" : ".", key); };
    for (const Value::Member& member : a.members())
      compare(member.value, b[member.name.view()], within(member.name), entity);
    for (const Value::Member& member : b.members()) {
      if (a.find(member.name) == nullptr) compare({}, member.value, within(member.name), entity);
    }
  }

  void compare_elements(const Value& a, const Value& b, const std::string& path, EntityId entity) {
    for (std::size_t index = 0; index < math::larger(a.elements().size(), b.elements().size()); ++index) {
      if (path == "entities")
        entity = entity_in(Value::array({index, (a[index].is_null() ? b : a)[index]["generation"]}));
      compare(a[index], b[index], concat(path, '[', index, ']'), entity);
    }
  }

  const Value& a_;
  const Value& b_;
  Vector<FieldDifference>& found_;
  bool in_part_;
};

/// What a film shows of a state, in the shape of a save. A slot also has its agent's `state`.
inline Value filmed_state(const Projector& projector, const KeyTable& keys) {
  Value entities = Value::array();
  for (const SeenBody& body : projector.shot().bodies) {
    const Value vehicle = Value::object({{"position", body.position}, {"name", body.who.name}});
    entities.push_back(body.who.entity ? Value::object({{"generation", body.who.entity.generation},
                                                        {"vehicle", vehicle},
                                                        {"state", body.state}})
                                       : Value::object({{"state", "absent"}}));
  }
  return Value::object(
      {{"entities", entities},
       {"systems", unpack(projector.clues().own_state.view(), keys).value_or(Value::object())},
       {"events", Value::object({{"count", projector.shot().events.size()},
                                 {"raised", to_value(projector.shot().events)}})}});
}

struct Side {
  const Shared<const RecordingIndex>& index;
  std::size_t place = 0;  ///< in its timeline

  [[nodiscard]] bool at_end() const { return place == index->timeline.size(); }
  [[nodiscard]] const Frame& frame() const { return index->frames[index->timeline[place]]; }

  [[nodiscard]] std::optional<Value> played_state(Parting parting, const PlaybackOptions& options) const {
    if (parting != Parting::input && !frame().state.empty()) return unpack(frame().state, index->keys);
    Player player(index, options);
    const std::size_t number = index->timeline[place];
    if (!(parting == Parting::input ? player.go_to_input(number) : player.go_to(number)) ||
        player.parted_at())
      return std::nullopt;
    return write_tree(visit_of(player.world()), Notes::left_out);
  }

  /// As much of the state as the recording itself shows, with nulls for the rest.
  [[nodiscard]] Value shown_state(Parting parting) const {
    const std::size_t number = index->timeline[place];
    Projector projector(index);
    if (!index->has_film() || !projector.go_to(parting == Parting::input ? number - 1 : number)) return {};
    Value filmed = filmed_state(projector, index->keys);
    const std::string patch = parting == Parting::input ? index->patch_at(number) : "";
    if (patch.empty()) return filmed;
    KeyTable keys = index->keys;
    ByteWriter before;
    pack_value(before, keys, filmed, true);
    ByteWriter after;
    apply_patch(after, before.view(), patch);
    return unpack(after.view(), keys).value_or(Value{});
  }

  /// Of each system's state, by its name.
  [[nodiscard]] Value digests() const {
    Projector projector(index);
    const std::optional<Value> systems = unpack(index->definitions[frame().definitions].tree, index->keys);
    if (!systems || !index->has_film() || !projector.go_to(index->timeline[place])) return {};
    const Vector<std::uint32_t>& digests = projector.clues().digests;
    Value named = Value::object();
    for (std::size_t at = 0; at < digests.size() && digests.size() == systems->members().size(); ++at)
      named.append(systems->members()[at].name, digests[at]);
    return named;
  }
};

/// The first answer that differs, while the two were asked the same.
inline std::optional<FieldDifference> other_answer(const Side& a, const Side& b) {
  ByteReader ours(a.frame().answers);
  ByteReader theirs(b.frame().answers);
  while (!ours.at_end() && !theirs.at_end()) {
    const TapedAnswer first = take_answer(ours, a.index->keys);
    const TapedAnswer second = take_answer(theirs, b.index->keys);
    if (!is_same(first.question, second.question)) break;
    FieldDifference answers{first.question.agent,
                            {},
                            std::string(first.question.callback),
                            unpack(first.packed, a.index->keys).value_or(Value{}),
                            unpack(second.packed, b.index->keys).value_or(Value{})};
    if (answers.a.to_json() != answers.b.to_json()) return answers;
  }
  return std::nullopt;
}

inline Difference look_into(Side a, Side b, Parting parting, const PlaybackOptions& options) {
  Difference found{a.frame().tick, parting};
  if (std::optional<FieldDifference> answers = parting == Parting::step ? other_answer(a, b) : std::nullopt) {
    found.parting = Parting::answer;
    found.fields.push_back(std::move(*answers));
  }
  std::optional<Value> ours = a.played_state(parting, options);
  std::optional<Value> theirs = ours ? b.played_state(parting, options) : std::nullopt;
  found.compared_at = found.tick;
  const Value our_digests = a.digests();
  const Value their_digests = b.digests();
  for (const auto& [system, digest] : our_digests.members()) {
    if (!their_digests[system.view()].is_null() && their_digests[system.view()] != digest)
      found.systems.push_back(system);
  }
  if (!theirs) {
    const std::size_t known = found.fields.size();
    SaveComparison(a.shown_state(parting), b.shown_state(parting), found.fields, true).run();
    if (found.fields.size() > known) return found;
  }
  for (; !theirs && !a.at_end(); ++a.place) {
    b.place = b.index->reach(a.frame().tick);
    if (b.at_end() || b.frame().tick != a.frame().tick || a.frame().state.empty()) continue;
    ours = unpack(a.frame().state, a.index->keys);
    if (ours) theirs = unpack(b.frame().state, b.index->keys);
    found.compared_at = a.frame().tick;
  }
  if (ours && theirs) {
    SaveComparison(*ours, *theirs, found.fields)
        .run(found.compared_at != found.tick ? found.systems : Vector<Name>{});
  } else {
    found.compared_at.reset();
  }
  return found;
}

}  // namespace wits::detail

namespace wits {

WITS_IMPL std::optional<Difference> diff(const Recording& a, const Recording& b,
                                         const PlaybackOptions& options) {
  const std::uint64_t shared_start = math::larger(a.first_tick(), b.first_tick());
  detail::Side ours{detail::Internals::index(a), detail::Internals::index(a)->reach(shared_start)};
  detail::Side theirs{detail::Internals::index(b), detail::Internals::index(b)->reach(shared_start)};
  for (; !ours.at_end() && !theirs.at_end(); ++ours.place, ++theirs.place) {
    const detail::Frame& first = ours.frame();
    const detail::Frame& second = theirs.frame();
    if (first.tick != second.tick) return Difference{math::smaller(first.tick, second.tick), Parting::length};
    if (first.tick == shared_start) {
      if (first.hash != second.hash) return detail::look_into(ours, theirs, Parting::start, options);
    } else if (first.input_hash != second.input_hash) {
      return detail::look_into(ours, theirs, Parting::input, options);
    } else if (first.hash != second.hash) {
      if (first.dt == second.dt) return detail::look_into(ours, theirs, Parting::step, options);
      return Difference{
          first.tick, Parting::input, {{.field = "dt", .a = first.dt, .b = second.dt}}, first.tick};
    }
  }
  if (ours.at_end() && theirs.at_end()) return std::nullopt;
  return Difference{(ours.at_end() ? theirs : ours).frame().tick, Parting::length};
}

}  // namespace wits

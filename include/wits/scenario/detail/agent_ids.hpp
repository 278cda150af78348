#pragma once

#include <cstdint>
#include <optional>
#include <wits/core/detail/name_book.hpp>
#include <wits/core/serialize.hpp>

namespace wits::detail {

/// The agent, or the members of the group, that one id names.
struct AgentRange {
  Name id{};
  std::uint32_t first_index = 0;
  std::uint32_t count = 0;

  [[nodiscard]] bool contains(EntityId entity) const {
    return entity.generation == 1 && entity.index - first_index < count;
  }
};

/// An id may be written as a whole number, as spreadsheets and generators do.
inline std::optional<Name> id_text(const Value* id) {
  if (id != nullptr && id->is_string()) return id->as_string();
  if (id != nullptr && id->to_int64()) return Name(concat(*id->to_int64()));
  return std::nullopt;
}

/// The ids that a scenario gives its agents and groups.
class AgentIds {
 public:
  /// Returns false if the id is taken.
  bool add(const AgentRange& range) { return ranges_.emplace(range.id, range).second; }

  [[nodiscard]] Result<AgentRange> find(const Value& id) const {
    const std::optional<Name> name = id_text(&id);
    if (!name)
      return Error(ErrorCode::wrong_type, "", concat("must be an agent's id, but is ", id.type_name()));
    if (const auto found = ranges_.find(*name); found != ranges_.end()) return found->second;
    NearestName nearest(*name);
    Vector<Name> missed;
    for (const auto& [known, range] : ranges_) {
      nearest.consider(known);
      if (missed.size() < 2 && is_near_miss(*name, known)) missed.push_back(known);
    }
    if (missed.size() < 2) return Error(ErrorCode::unknown_name, "", nearest.unknown("agent"));
    return Error(ErrorCode::unknown_name, "",
                 concat("unknown agent ", quote(*name), "; did you mean ", quote(missed[0]), " or ",
                        quote(missed[1]), '?'));
  }

  /// Refuses a group.
  [[nodiscard]] Result<EntityId> find_one(const Value& id) const {
    const Result<AgentRange> range = find(id);
    WITS_TRY(range);
    if (range->count == 1) return EntityId{range->first_index, 1};
    return Error(
        ErrorCode::invalid_value, "",
        concat(quote(range->id), " is a group; name one member, such as ", quote(concat(range->id, "-1"))));
  }

 private:
  OrderedMap<Name, AgentRange> ranges_;
};

}  // namespace wits::detail

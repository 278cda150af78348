#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <wits/goap/detail/condition_set.hpp>

namespace wits::goap::detail {
namespace {

constexpr std::size_t max_conditions_of_key = 64;

auto rank_of_fact(const Fact& fact) {
  return std::tuple(fact.type(), fact.code(), fact.text().view(), fact.is_untyped());
}

bool is_listed_before(const Named<Condition>& a, const Named<Condition>& b) {
  const auto rank = [](const Condition& condition) {
    return std::tuple(condition.comparison(), rank_of_fact(condition.value()),
                      rank_of_fact(condition.upper()));
  };
  return a.name != b.name ? a.name < b.name : rank(a.value) < rank(b.value);
}

/// The conditions of one key, in the shape that files give them.
struct KeyConditions {
  Vector<Condition> all{};

  [[nodiscard]] bool is_met_by(const Fact* fact) const {
    return std::ranges::all_of(all, [&](const Condition& condition) { return condition.holds(fact); });
  }

  [[nodiscard]] bool is_met_near(const Fact& fact) const {
    if (is_met_by(&fact)) return true;
    if (!fact.is_number()) return false;
    const bool is_whole = fact.type() == FactType::integer && !fact.is_untyped();
    const Fact step = is_whole ? Fact(1) : Fact(0.001);
    return std::ranges::any_of(std::array{fact.plus(step), fact.minus(step)},
                               [&](const Fact& beside) { return is_met_by(&beside); });
  }

  /// The values that pass are a range with holes, so if there is one, there is one at or beside a bound.
  [[nodiscard]] bool can_be_met() const {
    return is_met_by(nullptr) || std::ranges::any_of(all, [&](const Condition& condition) {
             return is_met_near(condition.value());
           });
  }

  // A bare value is no element, or `["a", "b"]` would pass for "one of".
  void list_each(Archive& archive) {
    const auto each = [&](std::size_t index) {
      if (archive.source() != nullptr)
        archive.require(archive.source()->is_object(), {},
                        "in a list, a condition is an object with an \"op\"");
      all[index].transfer_in_full(archive);
    };
    archive.as_list(
        all.size(), [&](std::size_t count) { all.resize(count); }, each,
        limits::any.at_most_count(max_conditions_of_key));
  }

  void transfer(Archive& archive) {
    const Value* source = archive.source();
    const bool is_list = source != nullptr ? (*source)[std::size_t{0}].is_object() : all.size() > 1;
    if (!is_list) {
      all.resize(1);
      return archive.value(all.front());
    }
    list_each(archive);
    if (!archive.ok() || can_be_met()) return;
    std::string listed;
    for (const Condition& condition : all)
      listed += concat(listed.empty() ? "" : " and ", condition.describe("x"));
    archive.refuse(ErrorCode::conflict, {}, "every condition on a key must hold, but no x has " + listed);
  }
};

}  // namespace

void ConditionSet::add(Name key, Condition condition) {
  Named<Condition> entry{std::move(key), std::move(condition)};
  const auto at = std::lower_bound(entries_.begin(), entries_.end(), entry, is_listed_before);
  if (at == entries_.end() || is_listed_before(entry, *at)) entries_.insert(at, std::move(entry));
}

void ConditionSet::transfer(Archive& archive) {
  if (!archive.is_validating()) return archive.value(entries_);
  Vector<Named<KeyConditions>> keys;
  for (std::size_t index = 0; index < entries_.size() && !archive.is_loading(); ++index) {
    if (keys.empty() || keys.back().name != entries_[index].name) keys.push_back({entries_[index].name});
    keys.back().value.all.push_back(entries_[index].value);
  }
  archive.value(keys);
  if (!archive.is_loading() || !archive.ok()) return;
  std::sort(keys.begin(), keys.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  entries_.clear();
  for (const auto& [key, conditions] : keys) {
    for (const Condition& condition : conditions.all) add(key, condition);
  }
}

}  // namespace wits::goap::detail

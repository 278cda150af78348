#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string_view>
#include <wits/utility/utility_options.hpp>

/// The keys that a utility set has both in code and in a file.
namespace wits::detail {

inline void list_response(Archive& archive, Consideration& consideration) {
  consideration.curve.fields(archive);
  archive.field("low", consideration.low,
                Limits::between(-1e15, 1e15).about("The input that the curve sees as 0."));
  archive.field("high", consideration.high,
                Limits::between(-1e15, 1e15).about("The input that the curve sees as 1."));
  archive.require(consideration.low != consideration.high, "high", "must differ from low");
}

template <class Item, class ListItem>
void list_each(Archive& archive, std::string_view key, Vector<Item>& items, const Limits& limits,
               ListItem list_item) {
  archive.list(
      key, items.size(), [&](std::size_t count) { items.resize(count); },
      [&](std::size_t index) { archive.as_object([&] { list_item(items[index]); }); }, limits);
}

template <class ListConsideration>
void list_action(Archive& archive, UtilityAction& action, ListConsideration list_consideration) {
  archive.field("name", action.name, limits::name.required().about("What saves and explanations call it."));
  archive.field("weight", action.weight, Limits::between(0, 1e9).about("Multiplies its score."));
  archive.field("momentum", action.momentum,
                Limits::between(0, 1e9).about("While it runs, its score is multiplied by 1 plus this."));
  archive.field(
      "cooldown", action.cooldown,
      Limits::between(0, 1e15).in("seconds").about("How long after it ends before it can win again."));
  archive.field("tier", action.tier,
                limits::any.about("Any score in a higher tier beats every score in a lower one."));
  archive.field("min_score", action.min_score,
                Limits::at_least(0).about("A score of this or less counts as 0."));
  archive.field("interruptible", action.interruptible,
                limits::any.about("If false, only a higher tier takes over before it ends."));
  list_each(
      archive, "considerations", action.considerations,
      limits::any.at_most_count(64).about("The reasons for and against it, whose scores are multiplied."),
      list_consideration);
}

template <class ListAction>
void list_options(Archive& archive, UtilityOptions& options, ListAction list_one) {
  archive.field("interval", options.interval,
                limits::duration.or_infinite().about("The time between scorings while an action runs."));
  archive.field("once", options.once, limits::any.about("Whether it ends when its action does."));
  std::set<Name, std::less<>, Allocator<Name>> names;
  list_each(archive, "actions", options.actions,
            limits::any.required().at_most_count(4096).about("What it chooses between."),
            [&](UtilityAction& action) {
              list_one(action);
              if (archive.is_validating() && !names.insert(action.name).second)
                archive.refuse(ErrorCode::duplicate, "name", detail::quote(action.name) + " is given twice");
            });
}

}  // namespace wits::detail

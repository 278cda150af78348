#include "brain_keys.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

namespace wits::detail {

Result<void> BrainKeys::declare(const Name& name, Key key) {
  Declared& known = declared_.try_emplace(name, Declared{key}).first->second;
  if (known.key.type != key.type) {
    return Error(
        ErrorCode::wrong_type, "",
        concat("the key ", quote(name), " is declared elsewhere with the type ", type_name(known.key.type)));
  }
  if (known.scopes++ == 0 || !known.key.starting_value) known.key = std::move(key);
  visible_.push_back(name);
  return {};
}

void BrainKeys::forget_since(std::size_t mark) {
  for (; visible_.size() > mark; visible_.pop_back()) --declared_[visible_.back()].scopes;
}

const BrainKeys::Key* BrainKeys::find(const Name& name) const {
  const auto found = declared_.find(name);
  return found != declared_.end() && found->second.scopes > 0 ? &found->second.key : nullptr;
}

std::string BrainKeys::unknown(const Name& name) const {
  NearestName nearest(name);
  for (const auto& [known, declared] : declared_) {
    if (declared.scopes > 0) nearest.consider(known);
  }
  return nearest.unknown("blackboard key") + (nearest.is_close() ? "" : "; declare it under \"keys\"");
}

void BrainKeys::note_undeclared(const Name& name, Use use, FunctionRef<SourcePlace()> place) {
  const auto [at, is_new] = undeclared_.try_emplace(name);
  Undeclared& key = at->second;
  if (is_new) key = {place(), undeclared_.size()};
  ++(use.writes ? key.writes : key.reads);
  key.has_plain_use = key.has_plain_use || use.is_plain;
}

Result<void> BrainKeys::judge_undeclared() const {
  if (undeclared_.empty()) return {};
  NearNames surer;
  for (const auto& [name, declared] : declared_) surer.add(NameKind::input, name);

  // The surest first, so that of two keys the one that is never written is blamed, or the rarer, or the
  // later.
  using Entry = decltype(undeclared_)::value_type;
  Vector<const Entry*> keys;
  for (const Entry& entry : undeclared_) keys.push_back(&entry);
  std::ranges::sort(keys, {}, [](const Entry* entry) {
    const Undeclared& key = entry->second;
    return std::tuple(key.writes == 0, key.reads == 0, SIZE_MAX - key.reads - key.writes, key.order);
  });
  for (const Entry* entry : keys) {
    const auto& [name, key] = *entry;
    // One that the file both writes and reads needs nothing from outside, and so works as it is.
    const bool is_meant = key.writes > 0 && key.reads > 0;
    const std::optional<std::uint32_t> missed =
        is_meant ? std::nullopt : surer.find_near(NameKind::input, name, [](std::uint32_t) { return true; });
    if (missed) {
      return Error(ErrorCode::unknown_name, key.place,
                   concat("unknown blackboard key ", quote(name), "; did you mean ", quote(surer[*missed]),
                          "? If it is meant, declare it under \"keys\""));
    }
    if (!key.has_plain_use) return Error(ErrorCode::unknown_name, key.place, unknown(name));
    surer.add(NameKind::input, name);
  }
  return {};
}

}  // namespace wits::detail

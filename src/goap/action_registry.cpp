#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/serialize.hpp>
#include <wits/goap/action_registry.hpp>

namespace wits::goap {

Result<ActionRegistry::Receipt> ActionRegistry::contribute(const Name& source,
                                                           std::span<const RunnableAction> actions) {
  WITS_TRY(validate("source", source, limits::name));
  Vector<Action> added;
  for (const RunnableAction& runnable : actions) {
    const Name& id = runnable.action.id();
    if (contains(id)) {
      return Error(
          ErrorCode::duplicate, detail::concat("actions[", added.size(), "].id"),
          detail::concat(detail::quote(id), " is already registered, by ", detail::quote(known(id)->source)));
    }
    added.push_back(runnable.action);
  }
  // The new actions come first, so that an error among them has the caller's index.
  const Vector<Action> present = registered();
  added.insert(added.end(), present.begin(), present.end());
  const Result<Domain> domain = Domain::compile(added);
  if (!domain) {
    WITS_TRY(Domain::compile(std::span(added).first(actions.size())));
    return Error(domain.error().code, "actions", domain.error().cause);
  }

  domain_ = *domain;
  Receipt receipt{++last_serial_, source};
  for (const RunnableAction& runnable : actions) {
    receipt.ids.push_back(runnable.action.id());
    const Entry entry{share(runnable), hash_of(runnable.action) ^ runnable.task.fingerprint(), last_serial_,
                      source};
    const std::size_t at = position_of(entry.id());
    if (known(entry.id()) != nullptr) {
      entries_[at] = entry;
    } else {
      entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(at), entry);
    }
  }
  return receipt;
}

std::size_t ActionRegistry::undo(const Receipt& receipt) {
  return withdraw([&](const Entry& entry) {
    if (entry.serial != 0 && receipt.serial != 0 && entry.serial != receipt.serial) return false;
    return entry.source == receipt.source && std::ranges::find(receipt.ids, entry.id()) != receipt.ids.end();
  });
}

std::size_t ActionRegistry::revoke(std::string_view source) {
  return withdraw([&](const Entry& entry) { return entry.source == source; });
}

std::size_t ActionRegistry::withdraw(FunctionRef<bool(const Entry&)> chosen) {
  std::size_t count = 0;
  for (Entry& entry : entries_) {
    if (entry.source.empty() || !chosen(entry)) continue;
    entry.source = {};
    ++count;
  }
  if (count > 0) domain_ = Domain::compile(registered()).value();
  return count;
}

Vector<Action> ActionRegistry::registered() const {
  Vector<Action> actions;
  for (const Entry& entry : entries_) {
    if (!entry.source.empty()) actions.push_back(entry.runnable->action);
  }
  return actions;
}

std::size_t ActionRegistry::position_of(std::string_view id) const {
  const auto before = [&](const Entry& entry) { return detail::utf16_less(entry.id(), id); };
  return static_cast<std::size_t>(std::partition_point(entries_.begin(), entries_.end(), before) -
                                  entries_.begin());
}

const ActionRegistry::Entry* ActionRegistry::known(std::string_view id) const {
  const std::size_t at = position_of(id);
  return at < entries_.size() && entries_[at].id() == id ? &entries_[at] : nullptr;
}

std::string ActionRegistry::unknown(std::string_view id) const {
  if (known(id) != nullptr) return detail::concat("the action ", detail::quote(id), " has been withdrawn");
  NearestName nearest(id);
  for (const Entry& entry : entries_) nearest.consider(entry.id());
  return nearest.unknown("action");
}

bool ActionRegistry::contains(std::string_view id) const {
  const Entry* entry = known(id);
  return entry != nullptr && !entry->source.empty();
}

bool ActionRegistry::is_available(std::string_view id, const TaskContext& context) const {
  if (!contains(id)) return false;
  const auto available = known(id)->runnable->available;
  return !available || available(context);
}

Vector<Name> ActionRegistry::actions_for(const TaskContext& context) const {
  Vector<Name> ids;
  for (const Domain domain = domain_; const Action& action : domain.actions()) {
    if (is_available(action.id(), context)) ids.push_back(action.id());
  }
  return ids;
}

void ActionRegistry::list_unavailable(const TaskContext& context, Vector<Name>& ids) const {
  for (const Entry& entry : entries_) {
    const auto& available = entry.runnable->available;
    if (available && !entry.source.empty() && !available(context)) ids.push_back(entry.id());
  }
}

void ActionRegistry::transfer(Archive& archive) {
  listed_.clear();
  for (const Entry& entry : entries_) {
    if (!entry.source.empty()) listed_.set(entry.id(), entry.source);
  }
  listed_.transfer(archive);
  if (!archive.is_loading()) return;
  for (const auto& [id, source] : listed_.entries()) {
    if (known(id) == nullptr) archive.refuse(ErrorCode::unknown_name, id, unknown(id));
    archive.require(!source.empty(), id, "the source must not be empty");
  }
  if (!archive.ok()) return;

  const auto differs = [&](const Entry& entry) {
    return (listed_.find(entry.id()) == nullptr) != entry.source.empty();
  };
  if (std::any_of(entries_.begin(), entries_.end(), differs)) {
    Vector<Action> actions;
    for (const auto& listed : listed_.entries()) actions.push_back(known(listed.name)->runnable->action);
    const Result<Domain> domain = Domain::compile(actions);
    if (!domain) return archive.refuse(domain.error().code, {}, domain.error().cause);
    domain_ = *domain;
  }
  for (Entry& entry : entries_) {
    const Name* source = listed_.find(entry.id());
    entry.source = source != nullptr ? *source : Name{};
    entry.serial = 0;
  }
}

}  // namespace wits::goap

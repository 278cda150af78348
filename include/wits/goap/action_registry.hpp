#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/task.hpp>
#include <wits/goap/planner.hpp>

namespace wits::goap {

/// An action, and how to carry it out.
struct RunnableAction {
  Action action{};
  Task task{};  ///< with none, the step succeeds at once
  /// Hides the action from plans, for checks that do not belong in the state. Empty means always.
  Function<bool(const TaskContext&)> available{};
};

/// The actions of one agent, or of all agents of a kind, as sources such as items add and withdraw them.
/// A copy shares the compiled actions and the planner, and can then be changed by itself.
///
/// It remembers withdrawn actions, so that a save or checkpoint which names one still loads. An id
/// should therefore keep one type of task.
class ActionRegistry {
 public:
  /// Stands for one `add` or `contribute`. After a load or a rewind, it stands for those ids from that
  /// source.
  struct Receipt {
    std::uint64_t serial = 0;  ///< tells it from a later one for the same ids; 0 once loaded
    Name source{};
    Vector<Name> ids{};

    void fields(Archive& archive) {
      archive.field("source", source);
      archive.field("ids", ids, limits::name);
      if (archive.is_loading()) serial = 0;
    }
  };

  /// Registries that are given the same planner share its memory.
  explicit ActionRegistry(Planner planner = Planner()) : planner_(std::move(planner)) {}

  Result<Receipt> add(const RunnableAction& action, const Name& source = "base") {
    return contribute(source, std::span(&action, 1));
  }
  /// Adds all of the actions or none. Refuses an id that is taken, and whatever `Domain::compile` does.
  Result<Receipt> contribute(const Name& source, std::span<const RunnableAction> actions);
  Result<Receipt> contribute(const Name& source, std::initializer_list<RunnableAction> actions) {
    return contribute(source, std::span(actions.begin(), actions.size()));
  }

  /// Each of these two returns how many actions it withdrew.
  std::size_t undo(const Receipt& receipt);
  std::size_t revoke(std::string_view source);

  [[nodiscard]] bool contains(std::string_view id) const;
  /// Whether the action is registered, and its `available` allows it.
  [[nodiscard]] bool is_available(std::string_view id, const TaskContext& context) const;
  /// The ids of the available actions, in order.
  [[nodiscard]] Vector<Name> actions_for(const TaskContext& context) const;

  /// Every registered action, compiled.
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const Planner& planner() const { return planner_; }

  /// Which of the actions that it knows are registered, and by what source. If that changes during play,
  /// list the registry in a save before the tasks that use it.
  void transfer(Archive& archive);

 private:
  friend class PlanTask;

  struct Entry {
    Shared<const RunnableAction> runnable;
    std::uint64_t hash = 0;
    std::uint64_t serial = 0;  ///< of its receipt; 0 once loaded
    Name source{};             ///< empty once withdrawn

    [[nodiscard]] const Name& id() const { return runnable->action.id(); }
  };

  [[nodiscard]] std::size_t position_of(std::string_view id) const;
  /// Registered or withdrawn; otherwise null.
  [[nodiscard]] const Entry* known(std::string_view id) const;
  [[nodiscard]] std::string unknown(std::string_view id) const;
  void list_unavailable(const TaskContext& context, Vector<Name>& ids) const;
  [[nodiscard]] Vector<Action> registered() const;
  std::size_t withdraw(FunctionRef<bool(const Entry&)> chosen);

  Planner planner_;
  Domain domain_;
  Vector<Entry> entries_;  ///< in id order
  std::uint64_t last_serial_ = 0;
  detail::Dictionary<Name> listed_;  ///< working memory for `transfer`
};

}  // namespace wits::goap

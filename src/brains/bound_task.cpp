#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/detail/decider.hpp>

#include "operand.hpp"

namespace wits::detail {
namespace {

/// A parameter is written when its value changes, and not otherwise, so that a task may count one down.
class BoundTask {
 public:
  static constexpr std::string_view kind = "bound";

  struct Definition {
    Name name;
    Task task;
    Vector<Binding> bindings;
    std::uint64_t bindings_hash;
    std::uint64_t hash;
  };

  explicit BoundTask(Shared<const Definition> definition) : definition_(std::move(definition)) {}

  [[nodiscard]] bool can_start(const TaskContext& context) const {
    Values values;
    return fetch_bound(definition_->bindings, context, {}, values);
  }
  void start(const TaskContext& context) { follow(context); }
  Status update(const TaskContext& context) {
    stop_dropped(context);
    return follow(context) ? slot_.update(context) : Status::failed;
  }
  void stop(const TaskContext& context) {
    stop_dropped(context);
    slot_.stop(context);
  }
  bool receive(const TaskContext& context, const Message& message) { return slot_.receive(context, message); }

  void fields(Archive& archive) {
    const bool patched = archive.definition("definition", definition_->hash) && archive.is_validating();
    dropped_.fields(archive);
    Name name = definition_->name;
    if (archive.is_validating()) archive.field("name", name);
    if (archive.is_validating() && archive.definition("bindings", definition_->bindings_hash)) {
      dropped_.drop(archive, "task", name);
      slot_ = TaskSlot{};
      return archive.member("values", limits::any.optional(), [] {});
    }
    dropped_.list_slot(archive, "task", slot_, definition_->task, name, patched);
    if (archive.is_loading() && !slot_.is_running()) {
      slot_ = TaskSlot{};
      if (archive.is_validating()) archive.member("values", limits::any.optional(), [] {});
    }
    if (slot_.is_empty()) return;
    written_.make(count());
    archive.member("values", limits::any, [&] {
      archive.as_tuple(count(), [&](std::size_t index) { archive.value(written_[index]); });
    });
  }
  static void parameters(Archive& /*archive*/) {}

  [[nodiscard]] Value explain() const { return slot_.explain(); }
  [[nodiscard]] Name activity() const {
    return slot_.is_empty() ? Name(definition_->task.kind()) : slot_.activity();
  }
  void for_each_task(TaskVisitor visit) const { visit(definition_->name, definition_->task); }
  [[nodiscard]] std::size_t nested_size() const {
    return Written::bytes_for(count()) + definition_->task.size();
  }
  void lend(std::span<std::byte> memory) {
    written_.make(count(), take_front(memory, Written::bytes_for(count())));
    slot_.lend(memory);
  }

 private:
  using Values = std::array<BoardEntry, Binding::most>;
  using Written = LentArray<BoardEntry>;

  [[nodiscard]] std::size_t count() const { return definition_->bindings.size(); }

  void stop_dropped(const TaskContext& context) {
    if (!dropped_.empty()) dropped_.stop_all(context, BoundTask(definition_));
  }

  /// Leaves the task running with the present values. If they will not do, returns false.
  bool follow(const TaskContext& context) {
    Values values;
    if (!fetch_bound(definition_->bindings, context, {}, values)) return false;
    const TaskOps& ops = *Internals::ops(definition_->task);
    std::uint32_t changed = 0;
    for (std::size_t index = 0; index < count() && slot_.is_running(); ++index) {
      if (values[index] == written_[index]) continue;
      changed |= 1U << index;
      // As after a patch: its start was for the old subject, and so must its stop be.
      if (ops.has_start && !values[index].number()) slot_.stop(context);
    }
    if (!slot_.is_running()) {
      slot_.prepare(definition_->task);
      changed = (1U << count()) - 1;
    }
    if (changed == 0) return true;
    const auto list = [&](Archive& archive) { ops.parameters(Internals::object(slot_), archive); };
    if (!write_bound(definition_->bindings, values, changed, context, list)) {
      slot_.stop(context);
      return false;
    }
    written_.make(count());
    for (std::size_t index = 0; index < count(); ++index) written_[index] = values[index];
    slot_.start_prepared(context);
    return true;
  }

  Shared<const Definition> definition_;
  Written written_;
  TaskSlot slot_;
  DroppedTasks dropped_;
};

}  // namespace

Task bound_task(Name name, Task task, Vector<Binding> bindings, const std::string& text) {
  DefinitionHash hash;
  hash.add(text);
  const std::uint64_t bindings_hash = hash.value();
  hash.add(name, task.fingerprint());
  return BoundTask(share(BoundTask::Definition{std::move(name), std::move(task), std::move(bindings),
                                               bindings_hash, hash.value()}));
}

}  // namespace wits::detail

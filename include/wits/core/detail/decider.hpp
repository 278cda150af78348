#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <wits/core/blackboard.hpp>
#include <wits/core/detail/dropped_tasks.hpp>
#include <wits/core/task_slot.hpp>

/// What the tasks that run other tasks have in common.
namespace wits::detail {

inline constexpr std::uint32_t no_index = 0xFFFFFFFF;

/// The place of the item with this `name`, or `no_index`.
template <class Items>
std::uint32_t index_by_name(const Items& items, std::string_view name) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (items[index].name == name) return static_cast<std::uint32_t>(index);
  }
  return no_index;
}

/// The cause to give when `index_by_name` finds nothing.
template <class Items>
std::string unknown_among(const Items& items, std::string_view name, std::string_view what) {
  NearestName nearest(name);
  for (const auto& item : items) nearest.consider(item.name);
  return nearest.unknown(what);
}

/// Lists an index into `items` by the item's name, and `no_index` as null if `limits` let it be empty.
/// A refusal leaves the index as it was. If a `patched` definition has lost the item, the index becomes
/// `no_index`, and the name is returned.
template <class Items>
Name list_by_name(Archive& archive, std::string_view key, std::uint32_t& index, const Items& items,
                  std::string_view what, bool patched, const Limits& limits = limits::any) {
  Name gone;
  if (!archive.is_validating()) {
    archive.field(key, index);
    return gone;
  }
  archive.member(key, limits, [&] {
    if (limits.may_be_empty && !archive.present(index != no_index)) {
      if (archive.is_loading()) index = no_index;
      return;
    }
    Name name = index < items.size() ? items[index].name : Name{};
    archive.value(name, limits::name);
    if (!archive.is_loading() || !archive.ok()) return;
    const std::uint32_t found = index_by_name(items, name);
    if (found == no_index && !patched)
      return archive.refuse(ErrorCode::unknown_name, {}, unknown_among(items, name, what));
    if (found == no_index) gone = name;
    index = found;
  });
  return gone;
}

/// Lists one row for each of `items`, as an object keyed by their names; `list_row(index)` visits a row's
/// fields. A `patched` definition may have items that the save lacks, whose rows are left as they are, and
/// may have lost some.
template <class Items, class ListRow>
void list_rows(Archive& archive, std::string_view key, const Items& items, std::string_view what,
               bool patched, ListRow list_row) {
  archive.object(key, [&] {
    const Value* saved = archive.source();
    for (const Value::Member& member :
         saved != nullptr ? saved->members() : std::span<const Value::Member>{}) {
      if (index_by_name(items, member.name) != no_index) continue;
      if (!patched) archive.refuse(ErrorCode::unknown_name, {}, unknown_among(items, member.name, what));
      archive.member(member.name, limits::any, [] {});
    }
    for (std::size_t index = 0; index < items.size(); ++index) {
      archive.object(
          items[index].name, [&] { list_row(index); }, patched ? limits::any.optional() : limits::any);
    }
  });
}

/// Builds the hash of a definition from its parts.
class DefinitionHash {
 public:
  template <class... Parts>
  void add(const Parts&... parts) {
    ((append_part(text_, parts), text_ += '\0'), ...);
  }
  [[nodiscard]] std::uint64_t value() const { return hash_bytes(std::as_bytes(std::span(text_))); }

 private:
  std::string text_;
};

/// What a decider that was read from a brain file has besides its definition in code.
struct BrainFile {
  Blackboard starting_values{};
  /// Of the starting values, and of what its callbacks were made from; 0 if there is nothing of the kind.
  std::uint64_t hash = 0;
  Shared<const TaskRegistry> library{};  ///< which may still have a task that a patch has taken out
};

inline void give_starting_values(const Shared<const BrainFile>& file, const TaskContext& context) {
  if (file == nullptr || file->starting_values.size() == 0) return;
  if (auto* const board = context.find<Blackboard>()) board->fill_from(file->starting_values);
}

inline void add_to_hash(const Shared<const BrainFile>& file, DefinitionHash& hash) {
  if (file != nullptr && file->hash != 0) hash.add(file->hash);
}

inline void visit_library(const Shared<const BrainFile>& file, TaskVisitor visit) {
  if (file == nullptr) return;
  for (const Named<Task>& task : file->library->entries()) visit(task.name, task.value);
}

/// Why the last of a decider's tasks to fail did so, if it said. It is not state, and a load forgets it.
class LastFailure {
 public:
  /// The context for the decider's tasks.
  template <class Decider>
  TaskContext listen(const TaskContext& outer, Decider& decider) {
    TaskContext inner = outer.with(decider);
    inner.failure = &heard_;
    return inner;
  }
  Status update(TaskSlot& slot, const TaskContext& inner) {
    heard_ = nullptr;
    const Status status = slot.update(inner);
    if (status == Status::failed) why_ = heard_;
    return status;
  }
  /// Tells the enclosing decider, if this one fails.
  [[nodiscard]] Status pass_on(Status status, const TaskContext& outer) const {
    if (status == Status::failed && why_ != nullptr) outer.note_failure(why_);
    return status;
  }
  void explain(Value& why) const {
    if (why_ != nullptr) why.append("why_failed", why_);
  }

 private:
  const char* heard_ = nullptr;
  const char* why_ = nullptr;
};

/// Takes `size` bytes off the front of `memory`.
inline std::span<std::byte> take_front(std::span<std::byte>& memory, std::size_t size) {
  const std::span<std::byte> front = memory.first(size);
  memory = memory.subspan(size);
  return front;
}

/// An array whose length a definition fixes. It lives in memory lent to its task, or else allocates once.
template <class T>
class LentArray {
 public:
  static constexpr std::size_t bytes_for(std::size_t count) {
    return aligned_task_size(count * sizeof(std::array<T, 1>));
  }

  LentArray() = default;
  LentArray(const LentArray& other) { *this = other; }
  LentArray& operator=(const LentArray& other) {
    if (this == &other) return *this;
    if (size_ != other.size_) release();
    make(other.size_);
    for (std::size_t index = 0; index < size_; ++index) items_[index] = other.items_[index];
    return *this;
  }
  ~LentArray() { release(); }

  /// Makes the elements, in `memory` if any is given. Returns false, and does nothing, if they exist.
  bool make(std::size_t count, std::span<std::byte> memory = {}) {
    if (size_ != 0 || count == 0) return false;
    owns_memory_ = memory.empty();
    items_ = owns_memory_ ? Allocator<T>{}.allocate(count) : reinterpret_cast<T*>(memory.data());
    size_ = static_cast<std::uint32_t>(count);
    for (std::size_t index = 0; index < count; ++index) ::new (static_cast<void*>(items_ + index)) T();
    return true;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }

 private:
  void release() {
    std::destroy_n(items_, size_);
    if (owns_memory_) Allocator<T>{}.deallocate(items_, size_);
    items_ = nullptr;
    size_ = 0;
    owns_memory_ = false;
  }

  T* items_ = nullptr;
  std::uint32_t size_ = 0;
  bool owns_memory_ = false;
};

}  // namespace wits::detail

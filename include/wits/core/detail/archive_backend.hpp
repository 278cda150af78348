#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/limits.hpp>
#include <wits/core/value.hpp>

namespace wits {
struct LoadReport;
}

namespace wits::detail {

class BrainReader;

/// The slow side of an `Archive`: writing a tree, reading one, or validating in place. It stands on
/// one node at a time. After the first refusal `enter_*` returns false, so the rest is skipped.
class ArchiveBackend {
 public:
  virtual ~ArchiveBackend() = default;

  virtual bool enter_member(std::string_view key, const Limits& limits) = 0;
  virtual bool enter_element(std::size_t index) = 0;
  /// Moves to the member at `index`, whose name is data rather than a known key.
  virtual bool enter_entry(std::size_t index, Name& name) = 0;
  virtual void leave() = 0;

  virtual bool begin_object() = 0;
  /// Refuses the members that nothing asked for.
  virtual void end_object() = 0;
  /// Return the number of children: `count`, unless reading.
  virtual std::size_t begin_array(std::size_t count, std::size_t fewest, std::size_t most) = 0;
  virtual std::size_t begin_dictionary(std::size_t count, std::size_t most) = 0;

  virtual void scalar(bool& value) = 0;
  virtual void scalar(float& value, const Limits& limits) = 0;
  virtual void scalar(double& value, const Limits& limits) = 0;
  virtual void scalar(std::int64_t& value, const Limits& limits) = 0;
  virtual void scalar(std::uint64_t& value, const Limits& limits) = 0;
  virtual void scalar(Name& value, const Limits& limits) = 0;
  virtual void tree(Value& value) = 0;

  /// Returns false to pass over a part; see `PartMark`.
  virtual bool enter_part(const void* /*owner*/, std::uint32_t /*index*/) { return true; }
  virtual void leave_part() {}

  /// The node being read; null unless reading.
  [[nodiscard]] virtual const Value* source() const { return nullptr; }
  [[nodiscard]] virtual const Value* source_member(std::string_view /*key*/) const { return nullptr; }
  [[nodiscard]] virtual bool is_authored() const { return false; }
  /// Returns true if the current node was taken as an entity's name, known or not.
  virtual bool entity_by_name(EntityId& /*id*/) { return false; }
  /// Returns true if the current node was taken as a vector, so that its three numbers are not visited.
  virtual bool whole_vector(Vec3& /*vector*/, const Limits& /*limits*/) { return false; }
  /// Returns true if the format is only being described, and the current node was noted to have this shape.
  virtual bool note_shape(std::string_view /*shape*/) { return false; }
  /// Null unless the parameters of a task, condition or input are being read from a brain file.
  virtual BrainReader* brain_reader() { return nullptr; }
  /// The next name is one of these.
  virtual void note_choices(std::span<const std::string_view> /*names*/) {}
  /// Null unless reading.
  virtual LoadReport* report() { return nullptr; }
  /// From here to the end of the current object, whether a key that is missing or unknown is reported,
  /// rather than refused.
  virtual void set_lenient(bool /*lenient*/) {}

  /// An empty key means the current node.
  [[nodiscard]] virtual SourcePlace place(std::string_view key) const = 0;
  virtual void refuse(ErrorCode code, std::string_view key, std::string cause) = 0;
  virtual void refuse_with(Error error) { refuse(error.code, {}, std::move(error.message)); }
  [[nodiscard]] virtual bool ok() const = 0;

  /// Whether what is written carries the notes that help it to load after a patch. They are not state.
  bool takes_notes = false;
  /// Whether what is read is known to be undamaged, so that a key which does not fit shows a change of code.
  bool trusts_keys = false;
  /// Whether each running task that has a `stop` is to start afresh, because a copy of it will be stopped.
  bool restarts_holders = false;
  /// How many times `Archive::definition` has been called.
  std::size_t definitions_listed = 0;
};

}  // namespace wits::detail

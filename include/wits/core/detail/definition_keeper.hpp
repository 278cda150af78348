#pragma once

#include <memory>
#include <wits/core/function.hpp>

namespace wits {

/// Puts one system's definitions back as they were when it was made. The system's fields are loaded next.
using RestoreDefinitions = Function<void()>;
using CopyDefinitions = Function<RestoreDefinitions()>;

namespace detail {

/// All of a stage's definitions at one time. Checkpoints share one for as long as nothing is redefined.
struct DefinitionSet;

/// Copies a system's definitions when a checkpoint first needs them, and puts them back for a rewind.
class DefinitionKeeper {
 public:
  void add(const void* owner, CopyDefinitions copy);
  void note_change(const void* owner);

  /// Allocates only after a change.
  const Shared<DefinitionSet>& in_force();
  /// Does nothing for a set that is null, or of another stage.
  void restore(const Shared<DefinitionSet>& set);
  /// Empties every set, so that a checkpoint keeps no map or callback of a stage that is gone.
  void release();

 private:
  struct Owner {
    const void* object = nullptr;
    CopyDefinitions copy;
    Shared<const RestoreDefinitions> kept;  ///< null if they have changed since
  };

  Vector<Owner> owners_;
  Shared<DefinitionSet> in_force_;
  Vector<std::weak_ptr<DefinitionSet>> given_out_;
  Shared<const char> identity_ = share('\0');
};

}  // namespace detail
}  // namespace wits

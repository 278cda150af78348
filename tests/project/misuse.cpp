// Each numbered case must fail to compile, with the words that follow its number. With no case, all is well.
#include <string_view>
#include <wits/core/event_names.hpp>
#include <wits/core/task.hpp>

#ifndef CASE
#define CASE 0
#endif

using wits::Status;
using wits::TaskContext;

namespace {

struct Busy {
  static Status update(const TaskContext& /*context*/) { return Status::running; }
};
struct Counting : Busy {
  int count = 0;
  void fields(wits::Archive& archive) { archive.field("count", count); }
};

struct Subject : Busy {
#if CASE == 1  // list them in
  int count = 0;
#elif CASE == 2  // list them in
  int count = 0;
  void fields(wits::Archive /*by_value*/, int /*version*/) {}
#elif CASE == 3  // error
  wits::Value explain(const TaskContext& /*context*/) const { return {}; }
#elif CASE == 4  // error
  wits::Name activity(int /*detail*/) const { return {}; }
#else
  static constexpr bool stateless = true;
  int constant = 0;
#endif
};

struct Derived : Counting {
#if CASE == 5  // list them in
  int more = 0;
#endif
};

struct Mine final : wits::System {
  explicit Mine(wits::Stage& /*stage*/) {}
  [[nodiscard]] std::string_view name() const override { return "mine"; }
#if CASE == 6  // must be const
  wits::Value explain(wits::EntityId /*entity*/) { return {}; }
#elif CASE == 7  // would lose this system's members
  double rain = 0;
  double wind = 0;
#endif
};

wits::Name state() { return "patrol"; }

}  // namespace

bool use(wits::Stage& stage, const wits::Result<bool>& answer) {
  stage.add_system<Mine>();
#if CASE == 8  // mutable lambda
  const wits::Task counter = [count = 0](const TaskContext&) mutable {
    return ++count > 3 ? Status::succeeded : Status::running;
  };
#elif CASE == 9   // mutable lambda
  const wits::Function<bool(const TaskContext&)> condition = [count = 0](const TaskContext&) mutable {
    return ++count > 3;
  };
#elif CASE == 10  // is no condition
  if (answer) return true;
#elif CASE == 11  // deleted
  const std::string_view dangling = state();
#elif CASE == 12  // arived
  if (state() == wits::event_names::arived) return true;
#endif
  return wits::Task(Subject{}) && wits::Task(Derived{}) && answer.has_value() &&
         state() == wits::event_names::arrived;
}

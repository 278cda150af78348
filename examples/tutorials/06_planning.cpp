// Planning: say what each action needs and does, and get the cheapest way to a goal or the reason that there
// is none.
#include <cstdio>
#include <wits/goap.hpp>

int main() {
  using namespace wits::goap;
  const Domain domain =
      Domain::compile({
                          Action("pick_pocket").cost(2).needs("skill", at_least(3)).sets("has_key", true),
                          Action("practise").needs("has_teacher", true).adds("skill", 1),
                          Action("unlock").needs("has_key", true).sets("inside", true),
                      })
          .value();
  const Goal goal = Goal("get_in").needs("inside", true);

  Planner planner;
  const Plan plan = planner.plan(domain, {{"skill", 1}, {"has_teacher", true}}, goal).value();
  for (const wits::Name& action : plan.actions) std::puts(action.str().c_str());

  const Explanation alone = explain(domain, {{"skill", 1}}, goal).value();
  std::printf("\nwith no teacher:\n%s", alone.describe().c_str());
  return plan.cost == 5 && alone.outcome == Outcome::unreachable ? 0 : 1;
}

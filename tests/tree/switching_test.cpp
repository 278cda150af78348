#include <algorithm>
#include <string>
#include <support/probe_task.hpp>
#include <support/test.hpp>
#include <wits/tree.hpp>

using namespace wits;
using namespace wits::test;

namespace {

/// Fails at once unless there is a foe.
struct Hunt : Probe {
  static constexpr bool stateless = true;
  const bool* foe = nullptr;

  Status update(const TaskContext& context) {
    Probe::update(context);
    return *foe ? Status::running : Status::failed;
  }
};

struct CarefulHunt : Hunt {
  [[nodiscard]] bool can_start(const TaskContext& context) const {
    if (!*foe) context.note_failure("it has no foe");
    return *foe;
  }
};

TreeNode probing(const char* name, int updates = -1, Status result = Status::succeeded) {
  return TreeNode::task(name, Probe{name, updates, result});
}

}  // namespace

TEST_CASE_METHOD(Traced,
                 "a task that keeps failing at once leaves the running branch alone, and takes over afresh") {
  bool foe = false;
  BehaviorTree tree = *BehaviorTree::create(
      TreeNode::reactive_selector({TreeNode::task("hunt", Hunt{{"hunt"}, &foe}), probing("graze")}));
  step(tree, 2);
  CHECK(trace.take() == "+hunt hunt -hunt +graze graze +hunt hunt -hunt graze");
  foe = true;
  step(tree);
  CHECK(trace.take() == "+hunt hunt !hunt !graze +hunt hunt");
}

TEST_CASE_METHOD(Traced, "a task with can_start is never tried beside the running branch") {
  bool foe = false;
  BehaviorTree tree = *BehaviorTree::create(
      TreeNode::reactive_selector({TreeNode::task("hunt", CarefulHunt{{{"hunt"}, &foe}}), probing("graze")}));
  step(tree);
  trace.take();
  step(tree, 2);
  CHECK(tree.explain()["children"][0]["why_failed"] == Value("it has no foe"));
  foe = true;
  step(tree);
  CHECK(trace.take() == "graze graze !graze +hunt hunt");
}

TEST_CASE_METHOD(Traced, "a guard that opens on a failing task restarts the running branch once") {
  bool is_open = false;
  const TreeNode guard = TreeNode::condition("open", [&](const TaskContext&) { return is_open; });
  BehaviorTree tree = *BehaviorTree::create(TreeNode::reactive_selector(
      {TreeNode::sequence({guard, probing("try", 1, Status::failed)}), probing("graze")}));
  step(tree);
  is_open = true;
  step(tree, 3);
  CHECK(trace.take() ==
        "+graze graze !graze +try try -try +graze graze +try try -try graze +try try -try graze");
}

TEST_CASE_METHOD(Traced, "a service runs at its interval while its child does") {
  BehaviorTree tree = *BehaviorTree::create(TreeNode::service(0.3, probing("scan", 2), probing("walk", 4)));
  step(tree);
  CHECK(tree.activity() == "walk");
  CHECK(step(tree, 3) == Status::succeeded);
  CHECK(trace.take() == "+scan scan +walk walk scan -scan walk walk +scan scan walk -walk !scan");
}

TEST_CASE_METHOD(Traced, "random selectors draw by weight, and try each child once") {
  const TreeNode::Children three{probing("a", 1), probing("b", 1), probing("c", 1)};
  BehaviorTree weighted = *BehaviorTree::create(TreeNode::weighted_selector(three, {3, 0, 1}));
  step(weighted, 2000);
  const auto starts_of = [&](char name) {
    return static_cast<double>(std::ranges::count(trace.text, name)) / 3;
  };
  CHECK(starts_of('a') == Approx(1500).margin(80));
  CHECK(starts_of('b') == 0);
  trace.take();

  BehaviorTree hopeless = *BehaviorTree::create(
      TreeNode::random_selector({probing("a", 2, Status::failed), probing("b", 2, Status::failed)}));
  CHECK(step(hopeless, 3) == Status::failed);
  CHECK(starts_of('a') == starts_of('b'));
  CHECK(refusal(BehaviorTree::create(TreeNode::weighted_selector(three, {1}))) ==
        Has{"one weight for each child"});
}

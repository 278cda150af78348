#include <array>
#include <string>
#include <wits/core/random.hpp>
#include <wits/utility/learned_policy.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// No straight line parts its two actions.
LearnedPolicy taught_exclusive_or() {
  LearnedPolicy policy = LearnedPolicy::create({"a", "b"}, {"same", "differ"}).value();
  Random random(5);
  for (int lesson = 0; lesson < 40; ++lesson) {
    const bool a = lesson % 2 == 0;
    const bool b = lesson % 4 < 2;
    const double noise = random.between(-0.1, 0.1);
    policy.add_example(std::array{(a ? 1 : 0) + noise, (b ? 1 : 0) - noise}, a == b ? "same" : "differ")
        .value();
  }
  return policy;
}

}  // namespace

TEST_CASE("a policy learns reproducibly, and unlearning keeps the examples") {
  LearnedPolicy policy = taught_exclusive_or();
  LearnedPolicy twin = policy;
  CHECK(policy.train(3).value() == 1);
  std::array<double, 2> chances{};
  policy.predict(std::array{1.0, 0.0}, chances);
  CHECK(chances[1] > 0.8);
  CHECK(chances[0] + chances[1] == Approx(1));
  CHECK(policy.weights().size() == 8 * 3 + 2 * 9);

  twin.train(4).value();
  CHECK(twin.save() != policy.save());
  twin.train(3).value();
  CHECK(twin.save() == policy.save());
  CHECK(hash_of(LearnedPolicy::read(policy.save()).value()) == hash_of(policy));

  policy.unlearn();
  policy.predict(std::array{1.0, 0.0}, chances);
  CHECK(chances == std::array{0.0, 0.0});
  CHECK(policy.examples().size() == 40);
  CHECK(policy.save().find("weights") == std::string::npos);
}

TEST_CASE("a policy keeps its newest examples, and what it knows when its names change") {
  LearnedPolicy policy = taught_exclusive_or();
  policy.train(3).value();
  REQUIRE_OK(policy.refit({"b", "new", "a"}, {"differ", "other", "same"}));
  CHECK(policy.accuracy() == 1);
  std::array<double, 3> chances{};
  policy.predict(std::array{1.0, 0.7, 0.0}, chances);
  CHECK(chances[0] > 0.8);
  CHECK(chances[1] < 1e-9);

  for (int lesson = 0; lesson < 2000; ++lesson)
    policy.add_example(std::array{0.0, 1.0 * lesson, 0.0}, "other").value();
  CHECK(policy.examples().size() == 2000);
  CHECK(policy.examples().front().action == "other");
}

TEST_CASE("a policy file is refused with the place and cause") {
  const auto with = [](const std::string& version, const std::string& rest) {
    return refusal(LearnedPolicy::read(R"({"format": "kke.ai.policy", "version": )" + version +
                                           R"(, "features": ["a"], "actions": ["rest"], "hidden": 1,)" +
                                           "\n" + rest + "}",
                                       "p.json"));
  };
  CHECK(with("1", R"("examples": [{"features": [0.5], "action": "rest"}], "weights": [1, 2, 3, 4])") ==
        "accepted");
  CHECK(with("2", "") == Has{"version: wits reads version 1, not 2"});
  CHECK(with("1", R"("weights": [1, 2, 3])") == "p.json:2:12: weights: needs 4 numbers, but has 3");
  CHECK(with("1", R"("examples": [{"features": [], "action": "rest"}])") ==
        Has{"examples[0].features: needs 1"});
  CHECK(with("1", R"("examples": [{"features": [1], "action": "rset"}])") == Has{"did you mean \"rest\"?"});
  CHECK(refusal(LearnedPolicy::create({"a"}, {"rest"})->train(1)) == Has{"there are none to learn from"});
}

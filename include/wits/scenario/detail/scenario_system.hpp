#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <wits/scenario/detail/expectation.hpp>

namespace wits::detail {

/// Holds a scenario's script and expectations. The counts are the only state: the script goes by the tick.
class ScenarioSystem final : public System {
 public:
  struct ScriptLine {
    std::size_t order = 0;  ///< in the file, which breaks ties
    std::uint64_t tick = 1;
    ScriptAction action{};
    SourcePlace place{};
  };

  explicit ScenarioSystem(Stage& stage) : stage_(stage) {}

  [[nodiscard]] std::string_view name() const override { return "scenario"; }

  void expect(Expectation expectation) {
    Name key = expectation.describe();
    const auto same = [&](const Named<std::uint64_t>& other) { return other.name == key; };
    if (std::ranges::any_of(counts, same)) return;
    counts.push_back({std::move(key), 0});
    expectations.push_back(std::move(expectation));
  }

  void fields(Archive& archive) override {
    if (!archive.is_validating() || !archive.is_loading()) return archive.field("counts", counts);
    // The script and the expectations know agents by their place in the file.
    for (std::uint32_t index = 0; index < declared.size(); ++index) {
      const Vehicle* body = stage_.entities().find({index, 1});
      if (body == nullptr || body->name == declared[index]) continue;
      archive.refuse(ErrorCode::unknown_name, {},
                     concat("the scenario has ", quote(declared[index]), " where the save has ",
                            quote(body->name), "; its agents have changed since"));
    }
    // The file may have been edited since: counts that no longer apply are dropped, and new ones start at 0.
    Vector<Named<std::uint64_t>> saved;
    archive.field("counts", saved, Limits::between(0, 0x1p62));
    for (std::size_t index = 0; index < counts.size(); ++index) {
      const auto found = std::ranges::find_if(saved, [&](const Named<std::uint64_t>& count) {
        return expectations[index].counts_as(count.name, stage_.tick());
      });
      counts[index].value = found != saved.end() ? found->value : 0;
      if (found == saved.end() && stage_.tick() > 0)
        Internals::backend(archive)->report()->changed.emplace_back(concat("expect[", index, ']'));
    }
  }

  Vector<Name> declared;      ///< each agent's id, in file order
  Vector<ScriptLine> script;  ///< by tick, and then in file order
  Vector<Expectation> expectations;
  Vector<Named<std::uint64_t>> counts;  ///< one for each expectation

 private:
  const Stage& stage_;
};

}  // namespace wits::detail

// A knight, a hunter and a mage each play a five-room dungeon, through its command boundary alone.
#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "dungeon/player.hpp"

namespace {

constexpr const char* usage =
    "usage: example-dungeon                         each class plays seed 1\n"
    "       example-dungeon CLASS [SEED]            knight, hunter or mage\n"
    "       example-dungeon survey FIRST_SEED COUNT each class against a plain brawler\n";

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return number;
}

/// Prints the game as it goes, and returns whether the hero got out.
bool narrate(const dungeon::HeroClass& hero, std::uint64_t seed) {
  fmt::print("The {}, seed {}\n", hero.name, seed);
  std::map<std::string, int> actions;
  const auto witness = [&](const wits::GovernorDecision& decision, const dungeon::State& state,
                           const std::vector<std::string>& news) {
    if (decision.intent.kind == wits::IntentKind::action && decision.goal == wits::GovernorGoal::combat) {
      ++actions[decision.rule.str()];
    }
    for (const std::string& line : news) {
      fmt::print("{:7.1f} s {:4} hp  {}", static_cast<double>(state.tick) / dungeon::ticks_per_second,
                 state.hero.hp, line);
      if (&line == &news.back() && (state.monsters.empty() || state.is_over())) {
        const char* separator = ", after ";
        for (const auto& [rule, count] : std::exchange(actions, {})) {
          fmt::print("{}{} x{}", std::exchange(separator, ", "), rule, count);
        }
      }
      fmt::print("\n");
    }
  };
  const dungeon::Run run = dungeon::play(hero, wits::class_policy(hero.name).value(), seed, witness).value();
  const std::string ending = run.end.escaped ? "Escaped"
                             : run.end.is_over()
                                 ? "Died"
                                 : "Gave up (" + wits::to_value(run.report.outcome).as_string().str() + ")";
  fmt::print("{} after {} commands, having taken {} damage.\n\n", ending, run.report.commands,
             run.end.damage_taken);
  return run.end.escaped;
}

void print_survey(std::uint64_t first_seed, std::uint64_t count) {
  constexpr std::string_view row = "{:8}{:9}{:>8}{:>7}{:>7}{:>10}{:>13}\n";
  fmt::print(row, "hero", "policy", "escaped", "died", "stuck", "rejected", "mean damage");
  for (const dungeon::HeroClass& hero : dungeon::hero_classes) {
    for (const wits::ClassPolicy& policy :
         {wits::class_policy(hero.name).value(), dungeon::brawler_policy(hero)}) {
      const dungeon::Tally tally = dungeon::survey(hero, policy, first_seed, count);
      fmt::print(row, hero.name, policy.name.view(), tally.escaped, tally.died, tally.stuck, tally.rejected,
                 static_cast<std::uint64_t>(tally.damage_taken) / count);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  const auto seed = words.size() > 1 ? whole_number(words[1]) : 1;
  if (words.size() == 3 && words[0] == "survey" && seed && whole_number(words[2]) > 0U) {
    print_survey(*seed, *whole_number(words[2]));
    return 0;
  }
  int played = 0;
  int escaped = 0;
  for (const dungeon::HeroClass& hero : dungeon::hero_classes) {
    if (!seed || words.size() > 2 || (!words.empty() && words[0] != hero.name)) continue;
    ++played;
    escaped += narrate(hero, *seed) ? 1 : 0;
  }
  if (played > 0) return escaped == played ? 0 : 1;
  fmt::print(stderr, "{}", usage);
  return 2;
}

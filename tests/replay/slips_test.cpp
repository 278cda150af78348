// Slips one name at a time in the shipped files.
#include <algorithm>
#include <cli/levels.hpp>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reel.hpp"

using namespace wits;
using namespace wits::test;

namespace {

/// A scenario's files, by path.
using ShippedFiles = std::map<std::string, std::string, std::less<>>;

struct NameInFile {
  std::string file;
  std::size_t offset = 0;
  std::string text;
  std::string key;  ///< the last before it
};

Result<Scenario> read_from(const std::string& path, ShippedFiles& files) {
  ScenarioOptions options = cli::scenario_options(path);
  options.read_file = [&files](std::string_view file) -> Result<std::string> {
    if (!files.contains(file)) files.emplace(file, read_file(std::string(file)));
    return files.find(file)->second;
  };
  return Scenario::read(*options.read_file(path), options);
}

/// Whether it has three small letters in a row. A shorter word has only siblings.
bool has_word(const std::string& name) {
  const auto is_small = [](char letter, bool) { return letter >= 'a' && letter <= 'z'; };
  return std::search_n(name.begin(), name.end(), 3, true, is_small) != name.end();
}

/// The keys that an author invents, as opposed to those of the format.
void find_invented_keys(const Value& tree, std::set<std::string>& keys) {
  const std::set<std::string> holders{"factions", "kinds", "styles", "costs", "noises", "needs", "inputs"};
  for (const Value& element : tree.elements()) find_invented_keys(element, keys);
  for (const Value::Member& member : tree.members()) {
    for (const Value::Member& inner : member.value.members()) {
      if (holders.contains(member.name.str())) keys.insert(inner.name.str());
    }
    find_invented_keys(member.value, keys);
  }
}

/// Every string but for prose, paths and the format's keys.
std::vector<NameInFile> names_in_files(const ShippedFiles& files) {
  std::vector<NameInFile> names;
  for (const auto& [file, text] : files) {
    if (!file.ends_with(".json")) continue;
    std::set<std::string> invented;
    find_invented_keys(parse_json(text, {.authored = true}).value(), invented);
    std::string key;
    for (std::size_t open = text.find('"'); open != std::string::npos;) {
      const std::size_t close = text.find('"', open + 1);
      const std::string name = text.substr(open + 1, close - open - 1);
      const bool is_key = text[close + 1] == ':';
      if (has_word(name) && name.find_first_of(" .") == std::string::npos &&
          (is_key ? invented.contains(name) : key != "title"))
        names.push_back({file, open + 1, name, is_key ? "" : key});
      if (is_key) key = name;
      open = text.find('"', close + 1);
    }
  }
  return names;
}

/// Changes a letter's case, or swaps, doubles, drops or replaces one. In a word of three letters, the last
/// two would make a sibling.
std::string slipped(const std::string& name, Random& random) {
  const auto is_small = [&](std::size_t at) {
    return at < name.size() && name[at] >= 'a' && name[at] <= 'z';
  };
  for (;;) {
    const std::size_t at = random.below(static_cast<std::uint32_t>(name.size()));
    std::size_t first = at;
    std::size_t end = at;
    while (first > 0 && is_small(first - 1)) --first;
    while (is_small(end)) ++end;
    if (!is_small(at) || end - first < 3) continue;
    std::string slip = name;
    const std::uint32_t way = random.below(end - first > 3 && at > first ? 5 : 3);
    if (way == 0) slip[at] = static_cast<char>(name[at] - 'a' + 'A');
    if (way == 1 && is_small(at + 1)) std::swap(slip[at], slip[at + 1]);
    if (way == 2) slip.insert(at, 1, name[at]);
    if (way == 3) slip.erase(at, 1);
    if (way == 4) slip[at] = static_cast<char>('a' + random.below(26));
    if (slip != name) return slip;
  }
}

/// A name that stands in one place only is renamed by a slip, so `renamed` is told as `as`.
std::string events_of(Scenario& scenario, std::uint64_t ticks, const std::string& renamed = {},
                      const std::string& as = {}) {
  std::string told;
  while (scenario.world().tick() < std::min(ticks, scenario.ticks())) {
    scenario.step().value();
    for (const Event& event : scenario.world().events()) {
      told += detail::concat(scenario.world().tick(), ' ', event.name, ' ', event.agent.index, ' ',
                             event.other.index, ' ', event.detail == renamed ? as : event.detail.str(), '\n');
    }
  }
  return told;
}

std::vector<std::string> shipped_scenarios() {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() + "/examples/scenarios")) {
    if (read_file(entry.path().string()).find(Scenario::schema) != std::string::npos)
      paths.push_back(entry.path().string());
  }
  std::ranges::sort(paths);
  return paths;
}

/// Tries one name in `share`, each key and value at most twice, and compares this many ticks.
void slip_names(const std::string& path, std::uint32_t seed, std::uint32_t share, std::uint64_t ticks) {
  ShippedFiles files;
  Scenario original = read_from(path, files).value();
  std::string events;
  Random random = Random::mixed(seed, 0);
  std::multiset<std::string> tried;
  int refused = 0;
  for (const NameInFile& name : names_in_files(files)) {
    const std::string id = name.file + name.key + ':' + name.text;
    if (random.below(share) != 0 || tried.count(id) == 2) continue;
    tried.insert(id);
    const std::string slip = slipped(name.text, random);
    ShippedFiles edited = files;
    edited[name.file].replace(name.offset, name.text.size(), slip);
    Result<Scenario> scenario = read_from(path, edited);
    INFO(name.file << ": " << name.key << ": " << name.text << " as " << slip);
    if (!scenario) {
      // A member of a group is named after it.
      CHECK(scenario.error().message == Has{'"' + name.text});
      CHECK(scenario.error().place.line > 0);
      ++refused;
    } else if (name.key != "id") {
      // An id that nothing refers to is free, and seeds where its agents are scattered.
      if (events.empty()) events = events_of(original, ticks);
      CHECK((events_of(*scenario, ticks, slip, name.text) == events));
    }
  }
  CHECK(refused > 0);
}

}  // namespace

TEST_CASE("a slip in a shipped file is refused with the intended name, or changes no event") {
  for (const std::string& path : shipped_scenarios()) slip_names(path, 1, 8, 20);
}

TEST_CASE("so is a slip of every name in the shipped files", "[slow]") {
  for (const std::string& path : shipped_scenarios()) slip_names(path, 2, 1, UINT64_MAX);
}

TEST_CASE("a scenario may expect every event, detail and state that its run shows", "[slow]") {
  for (const std::string& path : shipped_scenarios()) {
    ShippedFiles files;
    Scenario scenario = read_from(path, files).value();
    const World& world = scenario.world();
    const Vector<EntityId> declared = scenario.agents();
    std::set<std::string> lines;
    const auto expect = [&](EntityId agent, Value line) {
      if (std::ranges::count(declared, agent) > 0) line.set("agent", world.entities()[agent].name);
      lines.insert(line.to_json() + ',');
    };
    while (world.tick() < scenario.ticks()) {
      scenario.step().value();
      for (const Event& event : world.events())
        expect(event.agent, Value::object({{"event", event.name}, {"detail", event.detail}}));
      if (world.tick() % 10 != 1) continue;
      for (const EntityId agent : scenario.agents())
        expect(agent, Value::object({{"state", scenario.state(agent)}}));
    }
    std::string& text = files[path];
    for (const std::string& line : lines) text.insert(text.find('[', text.find("\"expect\"")) + 1, line);
    CHECK(refusal(read_from(path, files)) == "accepted");
  }
}

TEST_CASE("a recording of 1.0 plays, though its scenario would now be refused") {
  const Recording recording =
      Recording::read(read_file(source_folder() + "/tests/replay/slips-1.0.wits")).value();
  Result<Playback> playback = Playback::start(recording);
  REQUIRE_OK(playback);
  REQUIRE_OK(playback->seek(19));
  const EntityId agent = playback->world().entities().find_by_name("a");
  const Vehicle played = playback->world().entities()[agent];
  // The last tick is the state that was recorded.
  REQUIRE_OK(playback->seek(20));
  CHECK(playback->world().tick() == 20);
  CHECK(distance(played.position + played.velocity * 0.05F, playback->world().entities()[agent].position) <
        0.05F);
}

#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "paddock.hpp"

#ifdef WITS_HAS_YAML
#include <wits/adapters/yaml.hpp>
#endif

using namespace wits;
using namespace wits::test;

namespace {

const std::string boar_and_sheep = R"({"species": [
  {"id": "boar", "label": "Sanglier à crête", "runSpeed": 7, "senses": {"hearing": 1.5, "smell": 2.5},
   "temperament": {"aggression": 0.75, "sociability": 0.25},
   "hostileTo": ["dog", "fox"], "eats": ["acorns"], "flocks": true},
  {"id": "sheep", "radius": 0.6}]})";

const std::string limp_away = R"({"name": "limp_away", "behavior": "flee", "weight": 3, "considerations": [
  {"input": "threat"}, {"input": "health", "curve": "logistic", "mid": 0.25, "steepness": -15}]})";

std::string species_after(const std::string& file) {
  Paddock farm;
  const Result<Vector<Name>> loaded = farm.ai.load_species(file, "farm.json");
  return loaded ? farm.ai.save_species() : loaded.error().message;
}

/// For text whose letters all fit in a byte.
std::string as_utf16(std::string_view text) {
  std::string bytes = "\xFF\xFE";
  while (!text.empty()) bytes += {static_cast<char>(detail::take_code_point(text)), '\0'};
  return bytes;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

TEST_CASE("an entry with a known id changes only the keys that it gives") {
  Paddock farm;
  CHECK(farm.ai.species_ids().size() == 10);
  Species wanted = *farm.ai.find_species("sheep");
  CHECK(farm.ai.load_species(boar_and_sheep).value() == Vector<Name>{"boar", "sheep"});
  REQUIRE_OK(farm.ai.load_species(R"([{"id": "sheep", "senses": {"fov": 90}, "fears": ["cat"]}])"));
  wanted.radius = 0.6F;
  wanted.senses.fov_degrees = 90;
  wanted.relations.fears = {"cat"};
  CHECK(to_json(*farm.ai.find_species("sheep")) == to_json(wanted));

  const Species& boar = *farm.ai.find_species("boar");
  CHECK(boar.run_speed == 7);
  CHECK(boar.senses.fov_degrees == 220);
  REQUIRE_OK(farm.ai.load_species(R"({"id": "boar", "inputs": ["health"], "actions": [)" + limp_away + "]}"));
  REQUIRE_OK(farm.ai.load_species(R"({"id": "boar", "radius": 0.5})"));
  CHECK(boar.actions.size() == 1);
}

TEST_CASE("a species file reads the same however it was typed and saved") {
  const std::string plain = species_after(boar_and_sheep);
  REQUIRE(plain == Has{"Sanglier à crête"});
  CHECK(species_after("\xEF\xBB\xBF" + replaced(boar_and_sheep, "\n", " // note\r\n")) == plain);
  CHECK(species_after(as_utf16(boar_and_sheep)) == plain);
  CHECK(species_after(replaced(replaced(boar_and_sheep, ": 7,", ": \"7\","), "0.6}", "\"0.6\",}")) == plain);
  CHECK(species_after(replaced(boar_and_sheep, "runSpeed", "run_speed")) == plain);
}

TEST_CASE("species load from YAML in KKE's spelling") {
#ifdef WITS_HAS_YAML
  const std::string sample = R"(species:
  - id: boar
    label: Sanglier à crête
    runSpeed: 7
    senses: { hearing: 1.5, smell: 2.5 }
    temperament:
      aggression: 0.75
      sociability: 0.25
    hostileTo: [dog, fox]
    eats: [acorns]        # a kind of place
    flocks: true
  - { id: sheep, radius: 0.6 }
)";
  const auto from_yaml_text = [](const std::string& text) {
    return species_after(yaml_as_json(text).value());
  };
  const std::string plain = species_after(boar_and_sheep);
  CHECK(from_yaml_text(sample) == plain);
  CHECK(from_yaml_text(as_utf16(replaced(replaced(sample, "\n", "\r\n"), ": 7", ": '7'"))) == plain);
  CHECK(from_yaml_text(replaced(sample, "smell", "smel")) ==
        Has{":5:35: species[0].senses: unknown key \"smel\""});

  const std::string fighter = R"(id: knight
actions:
  - name: limp_away
    weight: 3
    behavior: flee
    considerations:
      - { input: health, curve: inverse }
)";
  CHECK(from_yaml_text(fighter) == Has{"\"limp_away\""});
  CHECK(from_yaml_text(replaced(fighter, "health", "helth") + "inputs: [health]\n") ==
        Has{":7:18: actions[0].considerations[0].input: unknown input \"helth\""});
  CHECK(from_yaml_text(fighter + "inputs: [health]\n") == Has{"\"limp_away\""});
  Paddock farm;
  REQUIRE_OK(farm.ai.declare_input("health", 1));
  REQUIRE_OK(farm.ai.load_species_value(parse_yaml(fighter).value()));
#else
  skip("the yaml adapter is not built");
#endif
}

TEST_CASE("a bad species file is refused with its line and the nearest name, and changes nothing") {
  const auto [entry, error] = GENERATE(table<std::string, std::string>({
      {R"("walkSped": 1)", R"(2:26: [1]: unknown key "walkSped"; did you mean "walk_speed"?)"},
      {R"("senses": {"smel": 1})", R"(2:33: [1].senses: unknown key "smel"; did you mean "smell"?)"},
      {R"("actions": [{"name": "x", "behavior": "flea"}])",
       R"(2:52: [1].actions[0].behavior: unknown behavior "flea"; did you mean "flee"?)"},
      {R"("extraActions": [{"name": "wandr"}])",
       R"(2:40: [1].extra_actions[0].name: unknown behavior "wandr")"},
      {R"("actions": [{"name": "rest", "considerations": [{"input": "hungre"}]}])",
       R"(2:72: [1].actions[0].considerations[0].input: unknown input "hungre"; did you mean "hunger"?)"},
      {R"("actions": [{"name": "rest", "considerations": [{"input": "fear", "curve": "logistc"}]}])",
       R"(2:89: [1].actions[0].considerations[0].curve: unknown value "logistc"; did you mean "logistic"?)"},
      {R"("actions": [{"name": "rest", "need": "thirsty"}])",
       R"(unknown need "thirsty"; did you mean "thirst"?)"},
      {R"("actions": [{"name": "visit"}])", R"(must be given a "need")"},
      {R"("actions": [{"name": "rest"}, {"name": "rest"}])", "element 1 repeats an earlier name"},
      {R"("runSpeed": -1)", "2:26: [1].runSpeed: must be from 0 to 10000, but is -1"},
      {R"("runSpeed": "fast")", R"(must be a number, but is the string "fast")"},
      {R"("senses": {"fov": 90, "fovDegrees": 90})", "means the same as"},
      {R"("radius": 1}, {"radius": 1)", R"([2]: the key "id" is missing)"},
  }));
  Paddock farm;
  const std::string before = farm.ai.save_species();
  const std::string file = "[{\"id\": \"sheep\", \"radius\": 2},\n{\"id\": \"yak\"," + entry + "}]";
  CHECK(refusal(farm.ai.load_species(file, "farm.json")) == Has{error});
  CHECK(farm.ai.save_species() == before);
}

TEST_CASE("species made in code, and the object round a list, are checked too") {
  Paddock farm;
  CHECK(refusal(farm.ai.define_species({})) == "id: must not be empty");
  CHECK(refusal(farm.ai.define_species({.id = "yak", .actions = {{.name = "dig"}}})) ==
        Has{"actions[0].name: unknown"});
  CHECK(refusal(farm.ai.load_species(R"({"speceis": []})")) == Has{"did you mean \"species\"?"});
  CHECK(refusal(farm.ai.load_species(R"({"id": "Sheep"})")) == Has{"\"Sheep\"; did you mean \"sheep\""});
  CHECK(refusal(farm.ai.load_species("3")) == Has{"must be an array"});
  CHECK(refusal(farm.ai.spawn("shep")) == "species: unknown species \"shep\"; did you mean \"sheep\"?");

  const Value mole =
      parse_json(R"({"behaviors": ["dig"], "species": {"id": "mole", "actions": [{"name": "dig"}]}})")
          .value();
  CHECK(CreatureSystem::check_species_value(mole).value()["species"] == Value::array({"mole"}));
  CHECK(refusal(farm.ai.load_species_value(mole)) == Has{"the game has not defined \"dig\""});
}

TEST_CASE("one that is hurt retreats from a foe that it does not fear") {
  Paddock farm;
  REQUIRE_OK(farm.ai.load_species(
      R"({"inputs": {"health": 1}, "species": [{"id": "goose", "extraActions": [)" + limp_away + "]}]}"));
  const EntityId goose = farm.add("goose", 0, 0);
  const EntityId dog = farm.add_actor("dog", 0, 4);
  farm.run(2);
  CHECK(farm.doing(goose) == "fight");
  REQUIRE_OK(farm.ai.set_input(goose, "health", 0.05));
  farm.run(1.5);
  CHECK(farm.doing(goose) == "limp_away");
  CHECK(farm.apart(goose, dog) > 3);
}

TEST_CASE("a species with its own actions still obeys, and idles when nothing scores") {
  Paddock farm;
  REQUIRE_OK(
      farm.ai.load_species(R"({"id": "knight", "inputs": ["health"], "actions": [)" + limp_away + "]}"));
  const EntityId knight = farm.add("knight", 0, 0);
  farm.run(1);
  CHECK(farm.doing(knight) == "idle");
  REQUIRE_OK(farm.ai.order(knight, {.kind = OrderKind::move_to, .position = {3, 0, 0}}));
  farm.run(4);
  CHECK(farm.count("arrived", knight) == 1);
  CHECK(farm.ai.policy("knight")->actions() == Vector<Name>{"limp_away"});
}

TEST_CASE("creatures keep their state through a reload") {
  Paddock farm;
  const EntityId sheep = farm.add("sheep", 0, 0);
  const EntityId dog = farm.add_actor("dog", 0, 6);
  farm.ai.set_mood(sheep, "curiosity", 0.9).value();
  farm.ai.set_need(sheep, "thirst", 0.77).value();
  farm.ai.teach(sheep, "rest").value();
  farm.ai.learn("sheep").value();
  farm.run(0.7);
  REQUIRE(farm.doing(sheep) == "flee");
  const double thirst = farm.need(sheep, "thirst");

  REQUIRE_OK(farm.ai.load_species(
      R"({"id": "sheep", "runSpeed": 2, "needs": [{"name": "itch", "start": 0.5}, {"name": "thirst"}],
    "extraActions": [{"name": "scratch", "behavior": "visit", "need": "itch", "considerations": [{"input": "itch"}]}]})"));
  CHECK(farm.need(sheep, "thirst") == thirst);
  CHECK(farm.need(sheep, "itch") == 0.5);
  CHECK(refusal(farm.ai.need(sheep, "hunger")) == Has{"unknown need"});
  CHECK(farm.input(sheep, "curiosity") == 0.9);
  CHECK(farm.ai.knows(sheep, dog));
  CHECK(farm.ai.policy("sheep")->accuracy() == 1);
  farm.run(1);
  CHECK(farm.count("scared", sheep) == 1);
  CHECK(farm.count("calmed", sheep) == 0);
  CHECK(length(farm.world.entities()[sheep].velocity) == Approx(2).margin(0.05));

  REQUIRE_OK(farm.ai.load_species(R"({"id": "sheep", "actions": [{"name": "idle", "weight": 0.1}]})"));
  farm.run(1);
  CHECK(farm.count("calmed", sheep) == 1);
  CHECK(farm.doing(sheep) == "scratch");
  CHECK(farm.need(sheep, "itch") < 0.45);
}

TEST_CASE("a save loads after its species has changed, unless a name has gone") {
  Paddock farm;
  farm.ai.load_species(boar_and_sheep).value();
  const EntityId boar = farm.add("boar", 0, 0);
  farm.run(1);
  const std::string save = farm.world.save();

  Paddock patched;
  CHECK(refusal(patched.world.load(save)) == Has{"boar"});
  patched.ai.load_species(replaced(boar_and_sheep, ": 7,", ": 4,")).value();
  CHECK(patched.world.load(save).value().changed == Vector<Name>{"systems.creatures.species.boar"});
  CHECK(patched.world.entities()[boar].max_speed == 4);
  CHECK(patched.need(boar, "hunger") == farm.need(boar, "hunger"));
}

TEST_CASE("a model's clip is chosen by exact name, then by word, then as idle") {
  const auto choice = [](Animation animation, std::initializer_list<std::string_view> clips) {
    const std::optional<ClipChoice> found = clip_for(animation, clips);
    return found ? detail::concat(clips.begin()[found->index], ' ', found->speed) : "none";
  };
  CHECK(choice(Animation::walk, {"Rig|WalkSlow", "Walk"}) == "Walk 1");
  CHECK(choice(Animation::walk, {"Rig|Walk", "Rig|WalkSlow"}) == "Rig|WalkSlow 1");
  CHECK(choice(Animation::walk, {"Run", "Jump"}) == "Jump 0.7");
  CHECK(choice(Animation::run, {"Run|Walk", "Run|Gallop"}) == "Run|Gallop 1");
  CHECK(choice(Animation::drink, {"Death", "Eating"}) == "Eating 1");
  CHECK(choice(Animation::eat, {"Death", "Idle_HitReact", "Rig|Idle"}) == "Rig|Idle 1");
  CHECK(choice(Animation::rest, {"Death"}) == "none");
}

#include <array>
#include <bit>
#include <clocale>
#include <cstdint>
#include <locale>
#include <optional>
#include <string>
#include <string_view>
#include <support/test.hpp>
#include <wits/core.hpp>
#include <wits/format.hpp>
#include <wits/json.hpp>

using namespace wits;
using namespace wits::test;

namespace {

enum class Mood : std::uint8_t { calm, very_angry };
constexpr std::array<std::string_view, 2> enum_names(Mood /*mood*/) { return {"calm", "very_angry"}; }

struct Beast {
  Name name = "rex";
  float max_health = 10;
  double health = 10;
  std::int16_t gold = 0;
  Mood mood = Mood::calm;
  std::optional<Vec3> lair{};
  Vector<EntityId> friends{};
  Vector<Named<std::uint64_t>> kills{};
  Value notes{};

  void fields(Archive& archive) {
    archive.field("name", name, limits::name);
    archive.field("max_health", max_health, Limits::above(0).or_infinite());
    archive.field("health", health);
    archive.field("gold", gold);
    archive.field("mood", mood);
    archive.field("lair", lair, limits::coordinate);
    archive.field("friends", friends, limits::any.at_most_count(3));
    archive.field("kills", kills);
    archive.field("notes", notes);
    archive.require(health <= max_health, "health", "is above max_health");
  }
};

std::string authored(std::string_view text) {
  const Result<Beast> beast = from_json<Beast>(text, {.file = "beast.json", .authored = true});
  return beast ? to_json(*beast) : beast.error().message;
}

std::string as_utf16(std::string_view ascii, bool big_endian, bool with_mark) {
  std::string bytes = !with_mark ? "" : big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : ascii) bytes += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("any state survives JSON and a checkpoint bit for bit") {
  Random random(11);
  for (int round = 0; round < 500; ++round) {
    const auto any_float = std::bit_cast<float>(random.next_uint32() % 0x7F800000U + 1);
    const Beast beast{std::string(1 + random.below(40), 'x') + "\"\n\xC3\xA9",
                      round == 0 ? 7.038531e-26F : any_float,
                      round == 1 ? -0.0 : -random.next() * math::pow(10, random.between(-300, 300)),
                      static_cast<std::int16_t>(random.next_uint32()),
                      Mood::very_angry,
                      Vec3{0.1F, -0.0F, 1e-40F},
                      {{}, {random.below(9), 2}},
                      {{"a b", UINT64_MAX}},
                      Value::object({{"tenth", 0.1F}, {"list", Value::array({1.0, nullptr, "x"})}})};
    const Result<Beast> loaded = from_json<Beast>(to_json(beast, round % 2));
    REQUIRE_OK(loaded);
    REQUIRE(hash_of(*loaded) == hash_of(beast));
    Checkpoint checkpoint;
    checkpoint.capture(beast);
    Beast rewound{.name = round % 2 == 0 ? "short" : "a name that is too long to be held in place"};
    checkpoint.restore(rewound);
    REQUIRE(to_json(rewound) == to_json(beast));
  }
}

TEST_CASE("a save is strict and a refusal changes nothing") {
  const std::string good = to_json(Beast{.name = "other", .gold = 5});
  const auto damage = GENERATE(table<std::string, std::string, std::string>({
      {"\"gold\":5", "\"gold\":5,\"glod\":1", "unknown key \"glod\"; did you mean \"gold\"?"},
      {"\"gold\":5", "\"gold\":5,\"gold\":6", "the key \"gold\" was already given on line 1"},
      {"\"gold\":5,", "", "the key \"gold\" is missing"},
      {"\"gold\":5", "\"gold\":40000", "gold: must be from -32768 to 32767, but is 40000"},
      {"\"gold\":5", "\"gold\":5.5", "gold: must be a whole number, but is 5.5"},
      {"\"gold\":5", "\"gold\":\"5\"", "gold: must be a whole number, but is the string \"5\""},
      {"\"health\":10", "\"health\":11", "health: is above max_health"},
      {"\"health\":10", "\"health\":NaN", "unexpected \"NaN\""},
      {"\"health\":10", "\"health\":\"-inf\"", "health: must be finite"},
      {"\"max_health\":10", "\"max_health\":1e39", "max_health: 1e+39 is too large"},
      {"\"calm\"", "\"clam\"", "mood: unknown value \"clam\"; did you mean \"calm\"?"},
      {"\"lair\":null", "\"lair\":[1,2]", "lair: must have 3 elements, but has 2"},
      {"\"friends\":[]", "\"friends\":[null,[1,0]]", "friends[1][1]: must be from 1"},
      {"\"friends\":[]", "\"friends\":[null,null,null,null]", "friends: has 4 elements; the limit is 3"},
      {"\"kills\":{}", "\"kills\":{\"a b\":-1}", "kills[\"a b\"]: must be from 0"},
      {"\"notes\":null}", "\"notes\":null,}", "unexpected '}'"},
      {"\"notes\":null}", "\"notes\":nu", "unexpected \"nu\""},
  }));
  std::string text = good;
  text.replace(text.find(std::get<0>(damage)), std::get<0>(damage).size(), std::get<1>(damage));
  Beast beast;
  CHECK(refusal(load_json(beast, text)) == Has{std::get<2>(damage)});
  CHECK(to_json(beast) == to_json(Beast{}));
}

TEST_CASE("an authored file loads the same however it was typed and saved") {
  const std::string plain =
      authored(R"({"max_health": 20, "gold": 1, "mood": "very_angry", "name": "a//b"})");
  REQUIRE(plain == Has{"\"max_health\":20"});
  const std::string typed =
      "{\r\n  // rich\r\n  \"maxHealth\": 2e1, /* , */ \"gold\": 1.0,\r\n  \"mood\": \"veryAngry\", "
      "\"name\": \"a//b\",\r\n}\r\n";
  CHECK(authored(typed) == plain);
  CHECK(authored(R"({"max_health": "2e1", "gold": " 1", "mood": "very_angry", "name": "a//b"})") == plain);
  CHECK(authored(R"({"health": "1,5"})") == Has{"must be a number, but is the string \"1,5\""});
  CHECK(authored("\xEF\xBB\xBF" + typed) == plain);
  for (const bool big_endian : {false, true}) {
    CHECK(authored(as_utf16(typed, big_endian, true)) == plain);
    CHECK(authored(as_utf16(typed, big_endian, false)) == plain);
  }
}

TEST_CASE("an error in an authored file gives its line and column and no defaults") {
  CHECK(authored("\xEF\xBB\xBF{\r\n \"name\": \"\xC3\xA9\", \"health\": true\r\n}") ==
        "beast.json:2:25: health: must be a number, but is true");
  CHECK(authored("{\n  \"gold\": 1\n  \"health\": 2\n}") == Has{"beast.json:3:3: unexpected string"});
  CHECK(authored("{\"maxHealth\": 20, \"max_health\": 30}") == Has{"\"max_health\" is given twice"});
  CHECK(authored("{\"name\": \"caf\xE9\"}") == Has{"beast.json:1:14: byte 0xE9 is not UTF-8"});
  CHECK(authored("{} /* open") == "beast.json:1:4: this comment is never closed");
  CHECK(authored(R"({"health": 3f, "gold": 1})") == Has{"beast.json:1:12: unexpected \"3f\""});
  CHECK(authored(R"({"health": 3,5})") == Has{"beast.json:1:13: a comma ends the number here"});
  CHECK(authored("{,}") == Has{"beast.json:1:"});
  CHECK(authored(" \n") == "beast.json:1:1: the file is empty");
  CHECK(authored(std::string(200000, '[')) ==
        "beast.json:1:201: arrays and objects nest deeper than the limit of 200");
}

TEST_CASE("numbers are written and read the same in a German locale") {
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) return skip("no German locale");
  const std::string point = std::localeconv()->decimal_point;
  const std::string written = Value(0.5).to_json() + Value(0.5F).to_json() + Value(1234567).to_json();
  const double read = parse_json("0.5")->as_number();
  std::setlocale(LC_ALL, "C");
  CHECK(point == ",");
  CHECK(written == "0.50.51234567");
  CHECK(read == 0.5);
}

TEST_CASE("copies of a value share nothing that a change can reach") {
  const Value first = Value::object({{"list", Value::array({1, 2})}});
  Value second;
  CHECK(count_allocations([&] { second = first; }) == 0);
  second.set("list", "gone");
  CHECK(first["list"][1] == Value(2.0));
  CHECK(first["absent"][3].is_null());
  CHECK(Value(UINT64_MAX) != Value(UINT64_MAX - 1));
}

TEST_CASE("values pass to and from nlohmann and fmt") {
  const Value value = Value::object({{"at", Vec3{1, 2.5F, 3}}});
  CHECK(to_nlohmann(value)["at"][1] == 2.5);
  CHECK(*from_nlohmann(to_nlohmann(value)) == value);
  CHECK(fmt::format("{} {} {:>4} {}", Vec3{1, 2.5F, 3}, EntityId{4, 1}, Name("ab"), value) ==
        "(1, 2.5, 3) #4.1   ab {\"at\":[1,2.5,3]}");
}

TEST_CASE("reading the value of a refusal asserts with its message") {
  CHECK(broken_assert([] { (void)from_json<Beast>("[]").value(); }) ==
        "1:1: must be an object, but is an array");
}

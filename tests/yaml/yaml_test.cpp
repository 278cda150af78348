#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/adapters/yaml.hpp>
#include <wits/perception.hpp>
#include <wits/scenario.hpp>

#include "support/test.hpp"

using namespace wits;
using namespace wits::test;

namespace {

std::string as_json(std::string_view yaml) {
  const Result<Value> tree = parse_yaml(yaml, {.file = "a.yaml"});
  return tree ? tree->to_json() : tree.error().message;
}

std::string with_line_ends(std::string_view text, std::string_view end) {
  std::string changed;
  for (const char letter : text) changed += letter == '\n' ? end : std::string_view(&letter, 1);
  return changed;
}

/// For text within U+FFFF.
std::string as_utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  while (!text.empty()) {
    const char32_t point = detail::take_code_point(text);
    const auto low = static_cast<char>(point & 0xFFU);
    const auto high = static_cast<char>(point >> 8U);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

std::vector<std::string> as_editors_save(const std::string& text) {
  const std::string bom = "\xEF\xBB\xBF";
  const std::string windows = with_line_ends(text, "\r\n");
  return {text,
          bom + windows,
          with_line_ends(text, "\r"),
          as_utf16(bom + windows, false),
          as_utf16(bom + text, true),
          as_utf16(text, false)};
}

// NOLINTNEXTLINE(misc-no-recursion)
Value any_value(Random& random, int depth) {
  static constexpr std::array words{"",     "null",    "no",    "1e3",  "0x1F",     "<<",       "a: b",
                                    "- x",  "é\n\t\"", " pad ", "*",    "#",        "/*@1:1*/", "~",
                                    ".inf", "sheep",   "True",  "\x01", "a\u2028b", "😀"};
  const auto word = [&] { return words[random.below(words.size())]; };
  const std::uint32_t kind = random.below(depth > 0 ? 8 : 5);
  if (kind == 0) return random.below(2) == 0 ? Value{} : Value(random.below(2) == 0);
  if (kind == 1) return std::int64_t{random.below(1000)} - 500;
  if (kind == 2) return math::exp(random.between(-60, 60));
  if (kind < 5) return word();
  Value container = kind == 5 ? Value::array() : Value::object();
  for (std::uint32_t count = random.below(5); count > 0; --count) {
    const Value inner = any_value(random, depth - 1);
    kind == 5 ? container.push_back(inner) : container.set(word(), inner);
  }
  return container;
}

}  // namespace

TEST_CASE("scalars mean what YAML 1.2 says") {
  CHECK(as_json(
            "[~, null, True, FALSE, no, on, 12, -0x1, 0x1F, 0o17, 010, +.5, 5., 1e3, 1_000, 1:30, 1.2.3]") ==
        R"([null,null,true,false,"no","on",12,"-0x1",31,15,10,0.5,5,1000,"1_000","1:30","1.2.3"])");
  CHECK(as_json("['12', !!str 12, !!int '12', ! true, -.inf, 18446744073709551615, e5, .]") ==
        R"(["12","12",12,"true","-inf",18446744073709551615,"e5","."])");
  CHECK(as_json("1: a\ntrue:\ntext: |\n  two\n  lines\nfolded: >-\n  one\n  line\n") ==
        R"({"1":"a","true":null,"text":"two\nlines\n","folded":"one line"})");
  CHECK(as_json("%YAML 1.2\n---\n{\"a\": [1]}\n...\n---\n") == R"({"a":[1]})");
}

TEST_CASE("anchors and merges repeat what they name") {
  CHECK(as_json("a: &a {x: 1, y: 2}\nb: &b {x: 3, z: 4}\nc: {y: 5, <<: [*a, *b]}\nd: *b\n'<<': 1") ==
        R"({"a":{"x":1,"y":2},"b":{"x":3,"z":4},"c":{"y":5,"x":1,"z":4},"d":{"x":3,"z":4},"<<":1})");
}

TEST_CASE("bad YAML is refused with its line and column") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "a.yaml:1:1: the file is empty"},
      {"# nothing\n---\n", "the file is empty"},
      {"a:\n\tb: 1", "a.yaml:2:1: found character that cannot start any token"},
      {"é: é\r\na:\r\n\tb: 1", "indent with spaces, not tabs"},
      {"```yaml\na: 1\n```", "take the Markdown fence away"},
      {"a:\u00A01\nb: 2", "no-break space"},
      {"fears: [*]", "text that starts with * needs quotes"},
      {"a: 1\n b: 2", "a.yaml:2:3: mapping values are not allowed"},
      {"a: [1,\n  2\nb: 3", "flow sequence from line 1"},
      {"é: 1\nb: 2\né: 3", "a.yaml:3:4: the key \"é\" was already given on line 1"},
      {"a: &wolf 1\nb: *wofl", "a.yaml:2:4: unknown anchor \"wofl\"; did you mean \"wolf\"?"},
      {"a: &a [*a]", "a.yaml:1:8: an alias cannot be within what it names"},
      {"a: {<<: 1}", "a.yaml:1:9: << takes a mapping"},
      {"[1]: 2", "a.yaml:1:1: a key must be text"},
      {"a: 1\n---\nb: 2", "a.yaml:3:1: a file may hold only one document"},
      {"a: !include b", "a.yaml:1:4: the tag \"!include\" has no meaning"},
      {"a: !!set {}", "the tag \"set\""},
      {"a: !!int 1.5", "\"1.5\" is not a !!int"},
      {"a: .nan", "a.yaml:1:4: NaN"},
      {"a: 1e999", "a.yaml:1:4: the number \"1e999\" is too large"},
      {"a: 0x10000000000000000", "is too large"},
      {"a: 1\nb: \x01", "a.yaml:2:4: control characters"},
      {"a: caf\xE9", "a.yaml:1:7: byte 0xE9 is not UTF-8"},
  };
  for (const auto& [yaml, error] : cases) CHECK(as_json(yaml) == Has{error});
}

TEST_CASE("a small file cannot grow large or deep") {
  std::string laughs = "a0: &a0 [ha, ha]\n";
  std::string merges = "a0: &a0 {ha: 1}\n";
  std::string tower = "a0: &a0 []\n";
  std::string long_text = "a: &a " + std::string(1U << 20U, 'x') + "\nb:\n";
  for (int level = 1; level < 300; ++level) {
    const std::string start = detail::concat('a', level, ": &a", level, ' ');
    const std::string below = detail::concat("*a", level - 1);
    laughs += detail::concat(start, '[', below, ", ", below, "]\n");
    merges += detail::concat(start, "{<<: [", below, ", ", below, "]}\n");
    tower += detail::concat(start, '[', below, "]\n");
    long_text += "- *a\n";
  }
  for (const std::string& bomb : {laughs, merges, long_text})
    CHECK(as_json(bomb) == Has{"aliases repeat more than the limit of 1000000 values"});
  CHECK(as_json(tower) == Has{"a.yaml:200:14: lists and mappings nest deeper than the limit of 200"});
  CHECK(as_json(std::string(1000000, '[')) == Has{"a.yaml:1:201: lists and mappings nest deeper"});
  CHECK(refusal(parse_yaml("a: 12", {.max_bytes = 4})) == Has{"the file has 5 bytes; the limit is 4"});
}

TEST_CASE("a file loads the same however it is saved, and an error in it gives its file, line and column") {
  const std::string good =
      "# le chien qui flaire\nsight: {range: 8}  # mètres\neyeHeight: 0.5\nawareness:\n  gain: 3\n";
  const Senses wanted{.sight = {.range = 8}, .eye_height = 0.5F, .awareness = AwarenessOptions{.gain = 3}};
  const ParseOptions options{.file = "dog.yaml", .authored = true};
  for (const std::string& bytes : as_editors_save(good)) {
    CHECK(looks_like_yaml(bytes));
    CHECK(*from_yaml<Senses>(bytes) == wanted);
    CHECK(*from_json<Senses>(*yaml_as_json(bytes), options) == wanted);
  }
  for (const std::string& bytes : as_editors_save(good + "  decay: -1\n")) {
    CHECK(refusal(from_yaml<Senses>(bytes, options)) == Has{"dog.yaml:6:10: awareness.decay: must be"});
    CHECK(refusal(from_json<Senses>(*yaml_as_json(bytes), options)) ==
          refusal(from_yaml<Senses>(bytes, options)));
  }
  CHECK(refusal(from_yaml<Senses>("rate: 1\nsihgt:\n  range: 1", options)) ==
        "dog.yaml:2:1: unknown key \"sihgt\"; did you mean \"sight\"?");
  CHECK(refusal(from_json<Senses>(good, options)) == Has{"YAML is read by yaml_as_json"});
}

TEST_CASE("only YAML is taken for YAML") {
  for (const char* yaml : {"---\n[1]", "- id: wolf", "\"id\": wolf", "%YAML 1.2"})
    CHECK(looks_like_yaml(yaml));
  for (const char* other :
       {"", "#", R"({"a": 1})", "// a: b\n{}", "type octile\n", "# a: b\nv 0 0 0", "<a b:c: "})
    CHECK_FALSE(looks_like_yaml(other));
  CHECK(looks_like_yaml("{a: 1}", "A.YML"));
  CHECK_FALSE(looks_like_yaml("a: 1", "a.json"));
  CHECK_FALSE(looks_like_yaml(*yaml_as_json("a: 1"), "a.yaml"));
}

TEST_CASE("any value comes back from YAML, and no damage to the text gets past the reader") {
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    Random random = Random::mixed(seed, 1);
    const Value value = any_value(random, 4);
    std::string yaml = to_yaml(value);
    INFO(yaml);
    REQUIRE(as_json(yaml) == value.to_json());
    REQUIRE(*parse_json(*yaml_as_json(yaml)) == value);
    constexpr std::string_view damage = "[]{}:-&*!|>'\"#?, \n\t";
    const std::size_t at = random.below(static_cast<std::uint32_t>(yaml.size()));
    yaml[at] = damage[random.below(damage.size())];
    const Result<std::string> json = yaml_as_json(yaml);
    REQUIRE((json ? *parse_json(*json) == *parse_yaml(yaml) : json.error().place.line > 0));
    refused += json ? 0 : 1;
  }
  CHECK(refused > 200);
  CHECK(to_yaml(Value::array({math::infinity, "\xFF"})) == "[inf, \uFFFD]\n");
}

TEST_CASE("a scenario runs the same from YAML as from JSON") {
  const std::string file = source_folder() + "/examples/scenarios/guards.json";
  const std::string json = read_file(file);
  const auto hash_after_running = [&](std::string_view bytes) {
    const auto read = [](std::string_view path) -> Result<std::string> {
      return read_file(std::string(path));
    };
    Result<Scenario> scenario = Scenario::read(bytes, {.file = file, .read_file = with_yaml(read)});
    REQUIRE_OK(scenario);
    for (int tick = 0; tick < 100; ++tick) scenario->step().value();
    return scenario->world().hash();
  };
  CHECK(hash_after_running(*yaml_as_json(to_yaml(*parse_json(json, {.authored = true})))) ==
        hash_after_running(json));

  const auto bad = yaml_as_json("schema: wits-scenario\nversion: 1\nagents:\n  - id: a\n    kind: gaurd\n");
  CHECK(refusal(Scenario::read(*bad, {.file = "a.yaml"})) == Has{"a.yaml:5:11: agents[0].kind: unknown"});
}

TEST_CASE("the line breaks of YAML 1.1 end a line, unless they are escaped") {
  CHECK(as_json("a: 1\u2028b: 2\u2029c: 3\xC2\x85"
                "d: 4") == R"({"a":1,"b":2,"c":3,"d":4})");
  const Value text =
      "a\u2028b\u2029c\xC2\x85"
      "d";
  CHECK(parse_yaml(R"("a\u2028b\u2029c\u0085d")").value() == text);
  CHECK(parse_yaml(to_yaml(text)).value() == text);
}

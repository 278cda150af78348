// Which files the tool writes over, and which it knows.
#include <csignal>
#include <cstddef>
#include <string>
#include <vector>

#include "tool.hpp"

using namespace wits;
using namespace wits::test;

namespace {

struct Desk : Tool {
  Desk() {
    write("yard.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    write("yard.json",
          R"({"Schema": "wits-scenario", "Version": 1, "ticks": 2, "map": {"file": "yard.map"}})");
  }

  [[nodiscard]] Outcome run_with(std::vector<std::string> options, const std::string& first = {}) const {
    options.insert(options.begin(), {"run", "yard.json"});
    return run(options, first);
  }

  [[nodiscard]] std::string checked(const std::string& bytes, const std::string& name = "file.json") const {
    write(name, bytes);
    const Outcome outcome = run({"check", name, "--json"});
    return outcome.status == 0 ? outcome.json()["kind"].as_string().str() : outcome.errors;
  }
};

}  // namespace

TEST_CASE_METHOD(Desk, "an output never replaces an input or another output") {
  REQUIRE(run_with({"--save", "a.save"}).status == 0);
  const std::string map = read("yard.map");
  const std::string save = read("a.save");
  const std::ptrdiff_t files = file_count();
  CHECK(run_with({"--html", "./yard.map"}).errors == Has{"is an input of this run"});
  CHECK(run_with({"--load", "a.save", "--trace", "a.save"}).errors == Has{"is an input of this run"});
  CHECK(run_with({"--save", "new", "--record", "./new"}).errors == Has{"is named for two outputs"});
  CHECK(run_with({"--save", ""}).errors == Has{"name is empty"});
  CHECK(run_with({"--load", ""}).status == 2);
  CHECK(read("yard.map") == map);
  CHECK(read("a.save") == save);
  CHECK(file_count() == files);
  CHECK(run_with({"--trace", "/dev/null", "--record", "/dev/null"}).status == 0);
}

TEST_CASE_METHOD(Desk, "an output follows a link and shares standard output and respects a read-only file") {
  REQUIRE(run_with({"--save", "latest"}, "ln -s slot1 latest;").status == 0);
  CHECK(read("slot1") == Has{"wits-world"});

  const std::string out = run_with({"--trace", "/dev/stdout"}).out;
  CHECK(out.starts_with("{\"tick\":1,"));
  CHECK(out == Has{"0 agents at tick 2"});

  write("kept", "old");
  const bool may_write_anything = geteuid() == 0;
  CHECK(run_with({"--save", "kept"}, "chmod 444 kept;").status == (may_write_anything ? 0 : 2));
  CHECK((read("kept") == "old") != may_write_anything);
}

TEST_CASE_METHOD(Desk, "a run that is told to stop leaves no half-written files") {
  REQUIRE(run_with({}).status == 0);
  const std::ptrdiff_t files = file_count();
  // The signal is sent once the last of the drafts is open and being written.
  const std::string stop_it =
      R"(stop() { "$@" & until [ -s a.trace.1.tmp ] || ! kill -0 $!; do sleep 0.01; done; kill $!; wait $!; }; stop )";
  CHECK(run({"run", "yard.json", "--ticks", "1000000000", "--save", "a.save", "--trace", "a.trace"}, stop_it)
            .status == 128 + SIGTERM);
  CHECK(file_count() == files);
}

TEST_CASE_METHOD(Desk, "check knows each authored format by its schema or by its keys in any case") {
  CHECK(checked(read("yard.json")) == "scenario");
  CHECK(checked(R"({"Schema": "wits-utility", "Version": 1, "Actions": [{"Name": "idle"}]})") == "utility");
  const auto [schema, keys, kind] = GENERATE(table<std::string, std::string, std::string>({
      {"problem", R"("Goal": {}, "Actions": [])", "problem"},
      {"encounters", R"("Entries": [{"id": "bats"}])", "encounter-table"},
      {"schedule", R"("SlotSelection": "state-aware", "Entries": [])", "schedule"},
      {"styles", R"("$schema": "styles.json", "porter": {"Base": "heavy"})", "style-table"},
  }));
  const std::string header = R"({"schema": "wits-)" + schema + R"(", "version": )";
  CHECK(checked('{' + keys + '}') == kind);
  CHECK(checked(header + "1, " + keys + '}') == kind);
  CHECK(checked(header + "2, " + keys + '}') == Has{"version 2 is newer than this wits"});
}

TEST_CASE_METHOD(Desk, "a file that version control has changed is told so") {
  CHECK(checked("version https://git-lfs.github.com/spec/v1\nsize 12\n", "level.obj") ==
        Has{"Git LFS pointer"});
  REQUIRE(run_with({"--record", "a.wits"}).status == 0);
  std::string recording = read("a.wits");
  std::erase(recording, '\r');
  CHECK(checked(recording, "a.wits") == Has{"copied as text"});
}

#include <cmath>
#include <string_view>

#include "sample_game.hpp"

namespace {

struct WeatherBase : wits::System {
  explicit WeatherBase(wits::Stage& /*stage*/) {}
  [[nodiscard]] std::string_view name() const override { return "weather"; }
};

struct OldWeather final : WeatherBase {
  using WeatherBase::WeatherBase;
  bool raining = true;
  void fields(wits::Archive& archive) override { archive.field("raining", raining); }
};

struct NewWeather final : WeatherBase {
  using WeatherBase::WeatherBase;
  double rain = 0;
#include "saves-2.inc"
};

}  // namespace

TEST_CASE_METHOD(SampleGame, "saves.md migrates a system that had no version") {
  wits::World old;
  old.add_system<OldWeather>();
  const NewWeather& weather = world.add_system<NewWeather>();
  REQUIRE_OK(world.load(old.save()));
  CHECK(weather.rain == 0.5);
}

TEST_CASE_METHOD(SampleGame, "core.md carries on when the game's physics loses a body") {
  const wits::EntityId sound = add();
  for (int lost = 0; lost < 2; ++lost) world.entities()[add()].position.x = std::nanf("");
#include "core-2.inc"
  CHECK(world.tick() == 1);
  CHECK(world.entities().size() == 1);
  CHECK(world.entities().contains(sound));
  CHECK(logged == wits::test::Has{"position[0]: must be a number"});
}

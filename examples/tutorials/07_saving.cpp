// Saving: a system of the game's own lists its fields once, and is then saved, checked, rewound and hashed
// with the rest.
#include <cstdio>
#include <string>
#include <string_view>
#include <wits/core.hpp>
#include <wits/world.hpp>

class Weather final : public wits::System {
 public:
  explicit Weather(wits::Stage& stage) : stage_(stage) {}

  [[nodiscard]] std::string_view name() const override { return "weather"; }
  void commit() override {
    rain_ = wits::math::clamp(rain_ + stage_.random().between(-1, 1) * stage_.dt(), 0.0, 1.0);
  }
  void fields(wits::Archive& archive) override { archive.field("rain", rain_, wits::limits::fraction); }

 private:
  wits::Stage& stage_;
  double rain_ = 0.5;
};

int main() {
  wits::World today({.seed = 3});
  today.add_system<Weather>();
  today.step(0.1).value();
  std::string save = today.save();

  // A save holds state alone, so the world that loads it is set up in the same way first.
  wits::World tomorrow;
  tomorrow.add_system<Weather>();
  tomorrow.load(save).value();
  today.step(0.1).value();
  tomorrow.step(0.1).value();

  save.replace(save.find("\"rain\":0"), 8, "\"rain\":7");
  const auto loaded = tomorrow.load(save, "edited.json");
  if (!loaded) std::puts(loaded.error().message.c_str());
  return !loaded && tomorrow.hash() == today.hash() ? 0 : 1;
}

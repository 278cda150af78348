#include "save_check.hpp"

#include <wits/kits/combat.hpp>
#include <wits/kits/creatures.hpp>
#include <wits/world.hpp>

namespace wits::cli {
namespace {

/// The save without one system, as if that had not been added yet.
Value without_system(const Value& save, const Name& name) {
  Value names = Value::array();
  for (const Value& listed : save["system_names"].elements()) {
    if (listed != Value(name)) names.push_back(listed);
  }
  Value systems = Value::object();
  for (const Value::Member& system : save["systems"].members()) {
    if (system.name != name) systems.append(system.name, system.value);
  }
  systems.set_origin(save["systems"].line(), save["systems"].column());
  return Value(save).set("system_names", names).set("systems", systems);
}

/// The system that an unknown name points at: itself, or the one whose state names a definition. A misspelt
/// enum value needs no definition to be refused.
Name system_to_blame(const Error& error, const Value& save) {
  if (error.code != ErrorCode::unknown_name) return {};
  for (const Value::Member& system : save["systems"].members()) {
    const bool holds_name = error.place.path.starts_with(detail::concat("systems.", system.name, '.')) &&
                            !error.cause.starts_with("unknown value");
    const bool is_name = error.place.path == "system_names" &&
                         error.cause.starts_with("unknown system " + detail::quote(system.name));
    if (holds_name || is_name) return system.name;
  }
  return {};
}

}  // namespace

Result<Value> check_save(const CheckedFile& file) {
  const ParseOptions strict{.file = file.name};
  Result<Value> save = parse_json(file.bytes, strict);
  WITS_TRY(save);
  World world;
  world.add_system<CombatSystem>();
  world.add_system<CreatureSystem>();
  Value unchecked = Value::array();
  for (;;) {
    const Result<LoadReport> loaded = load_value(world, *save, strict);
    if (loaded) break;
    const Name system = system_to_blame(loaded.error(), *save);
    if (system.empty()) return loaded.error();
    unchecked.push_back(system);
    save = without_system(*save, system);
  }
  return Value::object({{"kind", "save"},
                        {"tick", world.tick()},
                        {"entities", world.entities().size()},
                        {"unchecked", unchecked}});
}

}  // namespace wits::cli

#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <wits/core/stage.hpp>
#include <wits/nav/bake.hpp>

struct lua_State;

namespace wits {

class BrainLibrary;

namespace detail::lua {
struct Context;
}

struct LuaOptions {
  Name ai_table = "ai";    ///< the global for creatures; empty leaves them out
  Name nav_table = "nav";  ///< the global for maps, links and agents; empty leaves them out
  /// The game's function that makes a vector from x, y and z. Where there is none, a point is `{x=, y=, z=}`.
  Name vector_function = "Vec";
  /// The game's function that is given the name and payload of each creature event, where there is one.
  Name hook_function = "hook.Run";
  /// Where one of the game's things is, in metres, when a script adds it with no position. It must not raise
  /// a Lua error.
  Function<std::optional<Vec3>(std::uint64_t user_id)> locate{};
  /// What `nav.bake` reads: these triangles, or else the rays.
  Shared<const TriangleMesh> level_mesh{};
  LevelRays level_rays{};
  std::optional<NavBounds> level_bounds{};  ///< for a bake from rays that gives no box
  /// The library that scripts add tasks, conditions and inputs to. It must outlive the bridge.
  BrainLibrary* brains = nullptr;
  Name brain_table = "brain";  ///< the global for that, which is made only if there is a library
};

/// Lets the scripts in the game's own Lua 5.4 or 5.5 state command a world. It must not outlive the world.
/// Either it or the state may go first: afterwards, each call to the other is an error.
class LuaBridge {
 public:
  /// Adds the systems that the tables need, and fills the tables. Not during a step.
  static Result<LuaBridge> bind(lua_State* state, Stage& stage, LuaOptions options = {});

  LuaBridge(LuaBridge&& other) noexcept = default;
  LuaBridge& operator=(LuaBridge other) noexcept {
    context_.swap(other.context_);
    return *this;
  }
  ~LuaBridge();

  /// Runs source text in any encoding that `decode_text` takes, and returns its first result. `file` is named
  /// in errors.
  Result<Value> run(std::string_view script, std::string_view file = "script");
  /// Calls a global function, such as "update" or "game.update", and returns its first result.
  Result<Value> call(std::string_view function, std::initializer_list<Value> arguments = {});

  /// Hands the last step's events to the scripts. Call it once after each step. A listener that fails does
  /// not stop the rest. The first failure is returned, which may be that of a script's task in the step.
  Result<void> fire_events();

 private:
  explicit LuaBridge(Shared<detail::lua::Context> context) : context_(std::move(context)) {}

  Shared<detail::lua::Context> context_;
};

/// Every function, event and table of options, for a node editor.
Value lua_catalog(const LuaOptions& options = {});
/// The same as a definitions file for the Lua language server.
std::string lua_annotations(const LuaOptions& options = {});

}  // namespace wits

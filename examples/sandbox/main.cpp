// A live sandbox: wits-sandbox [--paused] SCENARIO. docs/sandbox.md lists its controls.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#define SDL_MAIN_HANDLED

#include "panel.hpp"
#include "scene.hpp"
#include "window.hpp"

namespace {

/// Returns false once the window is closed.
bool take_input(sandbox::Sandbox& sandbox, sandbox::Scene& scene) {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT) return false;
    if (event.type == SDL_DROPFILE) {
      sandbox.open(event.drop.file);
      SDL_free(event.drop.file);
    }
    ImGui_ImplSDL2_ProcessEvent(&event);
    scene.handle(event);
    // ImGui looks once a frame, so a press and its release must not share one.
    if (event.type == SDL_MOUSEBUTTONDOWN || (event.type == SDL_KEYDOWN && ImGui::GetIO().WantTextInput))
      break;
  }
  scene.steer();
  return true;
}

std::string title_of(const sandbox::Sandbox& sandbox) {
  const wits::World& world = sandbox.world();
  const std::string file = std::filesystem::path(sandbox.file).filename().string();
  if (sandbox.is_playing) return "wits sandbox: " + file;
  return fmt::format("wits sandbox: {}, tick {}, hash {:016x}", file, world.tick(), world.hash());
}

}  // namespace

int main(int count, char** arguments) {
  const bool starts_paused = count > 1 && std::string_view(arguments[1]) == "--paused";
  if (count != (starts_paused ? 3 : 2) || arguments[count - 1][0] == '-') {
    std::fputs("usage: wits-sandbox [--paused] SCENARIO\n", stderr);
    return 2;
  }
  sandbox::Sandbox sandbox{.is_playing = !starts_paused};
  if (!sandbox.open(arguments[count - 1])) return 2;
  sandbox::Window window;
  if (!window.is_open()) {
    fmt::print(stderr, "cannot open a window: {}\n", SDL_GetError());
    return 2;
  }

  sandbox::Scene scene(sandbox);
  sandbox::Panel panel(sandbox);
  constexpr Uint64 least_frame_milliseconds = 16;
  for (Uint64 start = SDL_GetTicks64(); take_input(sandbox, scene); start = SDL_GetTicks64()) {
    sandbox::Window::begin_frame();
    sandbox.play_for(ImGui::GetIO().DeltaTime);
    panel.show();
    sandbox.canvas.low = {sandbox::Panel::width, 0};
    sandbox.canvas.high = ImGui::GetIO().DisplaySize;
    scene.draw();
    window.end_frame();
    window.set_title(title_of(sandbox).c_str());
    if (!sandbox.is_playing) SDL_WaitEventTimeout(nullptr, 100);
    // Not every display makes a frame wait for it.
    SDL_Delay(static_cast<Uint32>(least_frame_milliseconds -
                                  std::min(SDL_GetTicks64() - start, least_frame_milliseconds)));
  }
  return 0;
}

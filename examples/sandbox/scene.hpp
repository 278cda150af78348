#pragma once

#include <SDL.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "sandbox.hpp"

namespace sandbox {

/// The view of the world, and the mouse and keys that work on it.
class Scene {
 public:
  explicit Scene(Sandbox& sandbox) : sandbox_(sandbox), canvas_(sandbox.canvas) {}

  void handle(const SDL_Event& event) {
    if (event.type == SDL_MOUSEMOTION) {
      move_mouse({static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)},
                 event.motion.state);
    } else if (event.type == SDL_MOUSEBUTTONDOWN && is_under_mouse()) {
      press(event.button.button);
    } else if (event.type == SDL_MOUSEBUTTONUP) {
      end_drag();
    } else if (event.type == SDL_MOUSEWHEEL && is_under_mouse()) {
      canvas_.zoom(std::pow(1.2F, static_cast<float>(event.wheel.y)), mouse_);
    } else if (event.type == SDL_KEYDOWN && !ImGui::GetIO().WantTextInput) {
      press_key(event.key.keysym.sym);
    }
  }

  /// W, A, S and D keep sending the selected agent a little way ahead.
  void steer() {
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    const Vec3 way{held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A], 0,
                   held[SDL_SCANCODE_S] - held[SDL_SCANCODE_W]};
    const wits::Vehicle* body = sandbox_.selected();
    if (body == nullptr || way == Vec3{} || ImGui::GetIO().WantTextInput) return;
    const Vec3 goal = body->position + wits::unit(way) * 2.5F;
    sandbox_.change({}, [&](wits::World& world) { return send(world, canvas_.selected, goal); });
  }

  void draw() {
    if (std::exchange(sandbox_.needs_fitting, false)) fit();
    sandbox_.world().draw(canvas_);
    draw_agents(canvas_);
    if (sandbox_.tool == Tool::send || drag_ != Drag::none || !is_under_mouse()) return;
    const float radius = sandbox_.tool == Tool::noise ? sandbox_.noise_range : sandbox_.obstacle_radius;
    canvas_.circle(ground_under_mouse(), radius, {.layer = "bodies", .opacity = 0.12F});
  }

 private:
  enum class Drag : std::uint8_t { none, view, goal, obstacle };

  static std::uint32_t color_of(std::string_view state) {
    constexpr std::array<std::uint32_t, 8> colors{0x6FCF97, 0x56CCF2, 0xF2C94C, 0xF497C6,
                                                  0xF2994A, 0x8C9EFF, 0xB5E061, 0xE3C9A0};
    return colors[wits::hash_bytes(std::as_bytes(std::span(state))) % colors.size()];
  }

  [[nodiscard]] float radius_of(const wits::Vehicle& body) const {
    return std::max(body.bounding_radius, 4 / canvas_.scale);
  }

  void draw_agents(wits::DebugDraw& draw) const {
    wits::Vector<EntityId> agents = sandbox_.session->scenario().agents();
    // The first name to be written always finds room.
    std::ranges::partition(agents, [&](EntityId agent) { return agent == canvas_.selected; });
    for (const EntityId agent : agents) {
      const wits::Vehicle& body = sandbox_.world().entities()[agent];
      const wits::Name state = sandbox_.session->scenario().state(agent);
      const float radius = radius_of(body);
      const bool is_selected = agent == canvas_.selected;
      draw.circle(body.position, radius, {"bodies", color_of(state)});
      draw.line(body.position, body.position + body.heading * (radius + 5 / canvas_.scale), {"bodies"});
      if (is_selected) draw.circle(body.position, radius + 5 / canvas_.scale, {"names"});
      if (is_selected || (agents.size() <= 100 && !sandbox_.world().activity(agent).empty())) {
        draw.text(body.position - Vec3{0, 0, radius + 6 / canvas_.scale},
                  fmt::format("{} {}", body.name.view(), state.view()),
                  {"names", is_selected ? 0xFFFFFF : color_of(state)});
      }
    }
  }

  void fit() {
    if (const auto& map = sandbox_.session->scenario().level().map)
      return canvas_.fit(map->bounds().low, map->bounds().high);
    Vec3 low{-10, 0, -10};
    Vec3 high{10, 0, 10};
    sandbox_.world().entities().for_each([&](EntityId, const wits::Vehicle& body) {
      low = {std::min(low.x, body.position.x - 10), 0, std::min(low.z, body.position.z - 10)};
      high = {std::max(high.x, body.position.x + 10), 0, std::max(high.z, body.position.z + 10)};
    });
    canvas_.fit(low, high);
  }

  [[nodiscard]] bool is_under_mouse() const {
    return mouse_.x >= canvas_.low.x && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  }

  /// Where there is more than one floor, this is on the selected agent's, or else on the top one.
  [[nodiscard]] Vec3 ground_under_mouse() const {
    Vec3 point = canvas_.point_at(mouse_);
    const float own = sandbox_.selected() != nullptr ? sandbox_.selected()->position.y : 0;
    const wits::NavMap* map = sandbox_.session->scenario().level().map.get();
    if (map == nullptr) return {point.x, own, point.z};
    const std::optional<float> below = map->height({point.x, own + 1, point.z});
    point.y = below ? *below : map->height({point.x, map->bounds().high.y, point.z}).value_or(own);
    return point;
  }

  [[nodiscard]] EntityId agent_under_mouse() const {
    EntityId nearest;
    float least_gap = 6 / canvas_.scale;
    for (const EntityId agent : sandbox_.session->scenario().agents()) {
      const wits::Vehicle& body = sandbox_.world().entities()[agent];
      const Vec3 apart = canvas_.point_at(mouse_) - body.position;
      const float gap = std::hypot(apart.x, apart.z) - radius_of(body);
      if (gap >= least_gap) continue;
      least_gap = gap;
      nearest = agent;
    }
    return nearest;
  }

  static std::string place_text(Vec3 point) { return fmt::format("({:.1f}, {:.1f})", point.x, point.z); }

  void select(EntityId agent) {
    canvas_.selected = agent;
    sandbox_.report({}, fmt::format("Selected {} ({})", sandbox_.selected()->name.view(),
                                    sandbox_.session->scenario().state(agent).view()));
  }

  void select_next(bool backwards) {
    wits::Vector<EntityId> agents = sandbox_.session->scenario().agents();
    if (backwards) std::ranges::reverse(agents);
    const auto now = std::ranges::find(agents, canvas_.selected);
    if (!agents.empty()) select(agents.end() - now > 1 ? now[1] : agents.front());
  }

  void press(Uint8 button) {
    const Vec3 point = ground_under_mouse();
    const EntityId agent = sandbox_.tool == Tool::send ? agent_under_mouse() : EntityId{};
    held_ = obstacle_at(sandbox_.world(), point);
    if (button != SDL_BUTTON_LEFT) {
      drag_ = Drag::view;
    } else if (agent) {
      select(agent);
    } else if (sandbox_.tool == Tool::noise) {
      sandbox_.change("Made a noise at " + place_text(point),
                      [&](wits::World& world) { return make_noise(world, point, sandbox_.noise_range); });
    } else if (held_ || sandbox_.tool == Tool::obstacle) {
      if (!held_)
        sandbox_.change(
            {}, [&](wits::World& world) { return add_obstacle(world, point, sandbox_.obstacle_radius); });
      held_ = obstacle_at(sandbox_.world(), point);
      drag_ = held_ ? Drag::obstacle : Drag::none;
    } else {
      drag_ = sandbox_.selected() != nullptr ? Drag::goal : Drag::view;
      move_mouse(mouse_, SDL_BUTTON_LMASK);
    }
  }

  void move_mouse(ImVec2 to, Uint32 buttons) {
    const Vec3 moved = canvas_.point_at(to) - canvas_.point_at(mouse_);
    mouse_ = to;
    if (buttons == 0) return end_drag();
    if (drag_ == Drag::view) {
      canvas_.center -= moved;
    } else if (drag_ == Drag::obstacle) {
      held_.center += moved;
      sandbox_.change({}, [&](wits::World& world) { return move_obstacle(world, held_, held_.center); });
    } else if (drag_ == Drag::goal) {
      if (!sandbox_.change(
              {}, [&](wits::World& world) { return send(world, canvas_.selected, ground_under_mouse()); }))
        drag_ = Drag::none;
    }
  }

  void end_drag() {
    if (drag_ == Drag::obstacle) sandbox_.report({}, "Put an obstacle at " + place_text(held_.center));
    if (drag_ == Drag::goal && sandbox_.selected() != nullptr)
      sandbox_.report({}, fmt::format("Sent {} to {}", sandbox_.selected()->name.view(),
                                      place_text(ground_under_mouse())));
    drag_ = Drag::none;
  }

  void press_key(SDL_Keycode key) {
    if (key == SDLK_SPACE) sandbox_.is_playing = !sandbox_.is_playing;
    if (key == SDLK_LEFT || key == SDLK_RIGHT) sandbox_.step_by(key == SDLK_LEFT ? -1 : 1);
    if (key == SDLK_UP || key == SDLK_DOWN) select_next(key == SDLK_UP);
    if (key == SDLK_BACKSPACE) sandbox_.rewind(5);
    if (key >= SDLK_1 && key <= SDLK_3) sandbox_.tool = static_cast<Tool>(key - SDLK_1);
    if (key == SDLK_ESCAPE) canvas_.selected = {};
    if (key == SDLK_f) fit();
    if (const Obstacle obstacle =
            key == SDLK_DELETE ? obstacle_at(sandbox_.world(), ground_under_mouse()) : Obstacle{})
      sandbox_.change("Removed an obstacle",
                      [&](wits::World& world) { return remove_obstacle(world, obstacle); });
  }

  Sandbox& sandbox_;
  Canvas& canvas_;
  ImVec2 mouse_{0, 0};
  Drag drag_ = Drag::none;
  Obstacle held_;
};

}  // namespace sandbox

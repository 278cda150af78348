#pragma once

#include <imgui.h>
#include <imgui_stdlib.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <wits/replay.hpp>

#include "sandbox.hpp"

namespace sandbox {

/// The controls beside the scene. Text from a file goes only where ImGui reads no `%` or `##` in it.
class Panel {
 public:
  static constexpr float width = 360;

  explicit Panel(Sandbox& sandbox) : sandbox_(sandbox) {}

  void show() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
    ImGui::SetNextWindowBgAlpha(1);
    ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    show_files();
    show_time();
    show_tools();
    ImGui::BeginChild("message", {0, 3 * ImGui::GetTextLineHeight()});
    paragraph(sandbox_.message,
              sandbox_.message_is_error ? ImVec4{1, 0.5F, 0.5F, 1} : ImVec4{0.45F, 0.8F, 0.6F, 1});
    ImGui::EndChild();
    ImGui::Separator();
    ImGui::BeginChild("agent");
    if (sandbox_.selected() != nullptr) {
      show_agent(sandbox_.canvas.selected);
    } else {
      paragraph("Click an agent to select it.");
    }
    ImGui::EndChild();
    ImGui::End();
  }

 private:
  static void paragraph(const std::string& text, ImVec4 color = {0.9F, 0.9F, 0.93F, 1}) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
  }

  /// A line of a menu. Returns whether it was clicked.
  static bool choice(const std::string& text) {
    ImGui::PushID(text.c_str());
    const bool is_chosen = ImGui::Selectable("");
    ImGui::SameLine();
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopID();
    return is_chosen;
  }

  /// Returns the name that was picked on this frame, if one was.
  static std::optional<wits::Name> menu(const char* label, const char* shown,
                                        const wits::Vector<wits::Name>& names) {
    std::optional<wits::Name> picked;
    if (!ImGui::BeginCombo(label, shown, ImGuiComboFlags_HeightLarge)) return picked;
    for (const wits::Name& name : names) {
      if (choice(name.str())) picked = name;
    }
    ImGui::EndCombo();
    return picked;
  }

  /// The scenarios beside the open one.
  [[nodiscard]] std::set<std::filesystem::path> neighbours() const {
    std::set<std::filesystem::path> files;
    std::error_code failure;
    std::filesystem::directory_iterator entry(std::filesystem::absolute(sandbox_.file, failure).parent_path(),
                                              failure);
    for (; entry != std::filesystem::directory_iterator(); entry.increment(failure)) {
      const std::filesystem::path extension = entry->path().extension();
      if (extension == ".json" || extension == ".yaml" || extension == ".yml") files.insert(entry->path());
    }
    return files;
  }

  void show_files() {
    if (!ImGui::GetIO().WantTextInput) typed_ = sandbox_.file;
    ImGui::SetNextItemWidth(250);
    if (ImGui::InputText("##file", &typed_,
                         ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
      sandbox_.open(typed_);
    ImGui::SameLine(0, 0);
    if (ImGui::BeginCombo("##neighbours", nullptr, ImGuiComboFlags_NoPreview | ImGuiComboFlags_HeightLarge)) {
      for (const std::filesystem::path& path : neighbours()) {
        if (choice(path.filename().string())) sandbox_.open(path.string());
      }
      ImGui::EndCombo();
    }
    ImGui::SameLine();
    if (ImGui::Button("Reload")) sandbox_.open(sandbox_.file);
  }

  void show_time() {
    if (ImGui::Button(sandbox_.is_playing ? "Pause###play" : "Play###play", {56, 0}))
      sandbox_.is_playing = !sandbox_.is_playing;
    for (const auto& [label, ticks] : {std::pair{"Back", -1}, {"Step", 1}}) {
      ImGui::SameLine();
      if (ImGui::Button(label)) sandbox_.step_by(ticks);
    }
    ImGui::SameLine();
    if (ImGui::Button("Rewind 5 s")) sandbox_.rewind(5);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderFloat("##speed", &sandbox_.speed, 0.1F, 16, "speed %.1f",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);

    std::uint64_t tick = sandbox_.world().tick();
    const std::uint64_t first = sandbox_.session->first_tick();
    const std::uint64_t last = sandbox_.session->last_tick();
    ImGui::SetNextItemWidth(-1);
    if (ImGui::SliderScalar("##tick", ImGuiDataType_U64, &tick, &first, &last, "tick %llu"))
      sandbox_.go_to_tick(static_cast<std::int64_t>(tick));
  }

  void show_tools() {
    ImGui::Separator();
    for (const auto& [label, tool] :
         {std::pair{"Send", Tool::send}, {"Noise", Tool::noise}, {"Obstacle", Tool::obstacle}}) {
      if (ImGui::RadioButton(label, sandbox_.tool == tool)) sandbox_.tool = tool;
      ImGui::SameLine();
    }
    ImGui::SetNextItemWidth(-1);
    if (ImGui::BeginCombo("##layers", "Layers", ImGuiComboFlags_HeightLarge)) {
      for (auto& [layer, is_shown] : sandbox_.canvas.layers)
        ImGui::Checkbox(layer.empty() ? "other" : layer.c_str(), &is_shown);
      ImGui::EndCombo();
    }
    ImGui::SetNextItemWidth(-1);
    if (sandbox_.tool == Tool::noise) {
      ImGui::SliderFloat("##range", &sandbox_.noise_range, 1, 100, "Click for a noise that carries %.0f m");
    } else if (sandbox_.tool == Tool::obstacle) {
      ImGui::SliderFloat("##radius", &sandbox_.obstacle_radius, 0.2F, 8,
                         "Click for one of radius %.1f m; drag; Delete");
    } else {
      ImGui::AlignTextToFramePadding();
      ImGui::TextDisabled("Click the ground to send it, or steer with WASD");
    }
  }

  void show_agent(EntityId agent) {
    const wits::World& world = sandbox_.world();
    const std::string name = world.entities()[agent].name.str();
    if (ImGui::Button("Release"))
      sandbox_.change("Released " + name, [&](wits::World& changed) { return release(changed, agent); });
    ImGui::SameLine();
    paragraph(fmt::format("{}: {}", name, sandbox_.session->scenario().state(agent).view()));
    show_style(agent, name);
    if (const wits::Creature* animal = find_animal(world, agent)) show_teaching(agent, animal->species);
    show_reasons(world, agent);
  }

  /// Newest system first, which puts what decides above what it is built on.
  static void show_reasons(const wits::World& world, EntityId agent) {
    const wits::Value reasons = world.explain(agent);
    const wits::Vector<wits::Sentence> sentences = wits::describe(world, reasons);
    for (std::size_t count = reasons.members().size(); count > 0; --count) {
      const wits::Name& system = reasons.members()[count - 1].name;
      if (!ImGui::CollapsingHeader(system.str().c_str(), ImGuiTreeNodeFlags_DefaultOpen)) continue;
      for (const wits::Sentence& sentence : sentences) {
        if (sentence.system != system) continue;
        ImGui::SetCursorPosX(12 * static_cast<float>(sentence.depth));
        const float light = sentence.depth == 0 ? 0.9F : 0.62F;
        paragraph(sentence.text, {light, light, light, 1});
      }
    }
  }

  void show_style(EntityId agent, const std::string& name) {
    const auto& crowd = *sandbox_.world().find<wits::CrowdSystem>();
    const wits::NavAgent* walker = crowd.find(agent);
    if (walker == nullptr) return;
    if (const auto style = menu("Style", walker->options.style.str().c_str(), crowd.style_names())) {
      sandbox_.change(fmt::format("{} moves as a {}", name, style->view()), [&](wits::World& world) {
        return world.find<wits::CrowdSystem>()->set_style(agent, *style);
      });
    }
  }

  void show_teaching(EntityId animal, const wits::Name& species) {
    const wits::LearnedPolicy& policy = *sandbox_.world().find<wits::CreatureSystem>()->policy(species);
    wits::Vector<wits::Name> wants = policy.actions();
    std::erase_if(wants, [](const wits::Name& action) { return action.view().starts_with("order_"); });
    if (const auto action = menu("Teach", "At such a moment...", wants)) {
      sandbox_.change(fmt::format("Taught every {} to {}", species.view(), action->view()),
                      [&](wits::World& world) { return teach(world, animal, *action); });
    }
    if (!policy.is_trained()) return;
    ImGui::Text("%zu examples, %.0f%% learned", policy.examples().size(), 100 * policy.accuracy());
    ImGui::SameLine();
    if (ImGui::SmallButton("Unlearn")) {
      sandbox_.change(fmt::format("Every {} is back on instinct", species.view()), [&](wits::World& world) {
        return world.find<wits::CreatureSystem>()->unlearn(species);
      });
    }
  }

  Sandbox& sandbox_;
  std::string typed_;
};

}  // namespace sandbox

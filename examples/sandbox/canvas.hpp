#pragma once

#include <imgui.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <wits/core/debug_draw.hpp>
#include <wits/core/entity_id.hpp>

namespace sandbox {

/// All that a game needs in order to see its AI: a `DebugDraw` over its own renderer. This one looks straight
/// down, with x to the right and z down the window.
class Canvas final : public wits::DebugDraw {
 public:
  wits::Vec3 center{};  ///< metres
  float scale = 10;     ///< pixels in a metre
  ImVec2 low{0, 0};     ///< its corners in the window
  ImVec2 high{1, 1};
  wits::EntityId selected{};  ///< what belongs to anyone else is fainter
  /// Every layer met so far, and whether it is shown.
  std::map<std::string, bool, std::less<>> layers;

  [[nodiscard]] ImVec2 pixel_of(wits::Vec3 point) const {
    return {(point.x - center.x) * scale + (low.x + high.x) / 2,
            (point.z - center.z) * scale + (low.y + high.y) / 2};
  }
  [[nodiscard]] wits::Vec3 point_at(ImVec2 pixel) const {
    return center + wits::Vec3{pixel.x - (low.x + high.x) / 2, 0, pixel.y - (low.y + high.y) / 2} / scale;
  }

  void fit(wits::Vec3 from, wits::Vec3 to) {
    center = (from + to) / 2.0F;
    scale = 0.95F * std::min((high.x - low.x) / std::max(to.x - from.x, 1.0F),
                             (high.y - low.y) / std::max(to.z - from.z, 1.0F));
  }

  /// What is under the pixel stays there.
  void zoom(float factor, ImVec2 pixel) {
    const wits::Vec3 before = point_at(pixel);
    scale = std::clamp(scale * factor, 0.001F, 1000.0F);
    center += before - point_at(pixel);
  }

  void line(wits::Vec3 from, wits::Vec3 to, const wits::DrawStyle& style) override {
    const ImVec2 a = pixel_of(from);
    const ImVec2 b = pixel_of(to);
    if (shows(style, {std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}))
      ImGui::GetBackgroundDrawList()->AddLine(a, b, color_of(style), 1.25F);
  }

  void circle(wits::Vec3 middle, float radius, const wits::DrawStyle& style) override {
    if (!shows(style, middle, radius)) return;
    const bool is_solid = style.layer == "bodies" || style.layer == "obstacles";
    if (is_solid)
      ImGui::GetBackgroundDrawList()->AddCircleFilled(pixel_of(middle), radius * scale,
                                                      color_of(style, 0.7F));
    ImGui::GetBackgroundDrawList()->AddCircle(pixel_of(middle), radius * scale, color_of(style));
  }

  void cone(wits::Vec3 apex, wits::Vec3 forward, float range, float half_angle,
            const wits::DrawStyle& style) override {
    if (shows(style, apex, range)) DebugDraw::cone(apex, forward, range, half_angle, style);
  }

  /// Text that would cover earlier text is left out.
  void text(wits::Vec3 position, std::string_view text, const wits::DrawStyle& style) override {
    constexpr std::size_t most_texts = 200;
    if (std::exchange(frame_, ImGui::GetFrameCount()) != ImGui::GetFrameCount()) written_.clear();
    if (text.empty() || written_.size() == most_texts || !shows(style, position, 0)) return;
    const ImVec2 size = ImGui::CalcTextSize(text.data(), text.data() + text.size());
    const ImVec2 foot = pixel_of(position);
    const ImVec4 box{foot.x - size.x / 2, foot.y - size.y, foot.x + size.x / 2, foot.y};
    const auto is_covered = [&](const ImVec4& other) {
      return box.x < other.z && other.x < box.z && box.y < other.w && other.y < box.w;
    };
    if (std::ranges::any_of(written_, is_covered)) return;
    written_.push_back(box);
    ImGui::GetBackgroundDrawList()->AddText({box.x, box.y}, color_of(style), text.data(),
                                            text.data() + text.size());
  }

 private:
  bool shows(const wits::DrawStyle& style, ImVec2 from, ImVec2 to) {
    auto layer = layers.find(style.layer);
    if (layer == layers.end()) layer = layers.emplace(style.layer, true).first;
    return layer->second && to.x >= low.x && to.y >= low.y && from.x <= high.x && from.y <= high.y;
  }
  bool shows(const wits::DrawStyle& style, wits::Vec3 middle, float radius) {
    const wits::Vec3 reach{radius, 0, radius};
    return shows(style, pixel_of(middle - reach), pixel_of(middle + reach));
  }

  [[nodiscard]] ImU32 color_of(const wits::DrawStyle& style, float strength = 1) const {
    const bool is_scenery = style.layer == "zones" || style.layer == "obstacles";
    const float emphasis = !selected || !style.entity || is_scenery ? 1.0F
                           : style.entity == selected               ? 2.0F
                                                                    : 0.3F;
    const auto alpha = static_cast<ImU32>(255 * std::clamp(style.opacity * emphasis * strength, 0.0F, 1.0F));
    return IM_COL32(style.color >> 16U & 255U, style.color >> 8U & 255U, style.color & 255U, alpha);
  }

  std::vector<ImVec4> written_;
  int frame_ = 0;
};

}  // namespace sandbox

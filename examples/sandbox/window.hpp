#pragma once

#include <SDL.h>
#include <imgui.h>

#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

namespace sandbox {

/// An SDL window that Dear ImGui draws in. Debian's ImGui has the SDL input backend but no SDL renderer.
class Window {
 public:
  Window() {
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return;
    window_ = SDL_CreateWindow("wits sandbox", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, 1280, 800,
                               SDL_WINDOW_RESIZABLE);
    if (window_ != nullptr) renderer_ = SDL_CreateRenderer(window_, -1, SDL_RENDERER_PRESENTVSYNC);
    if (renderer_ == nullptr) return;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    ImGui_ImplSDL2_InitForMetal(window_);  // it sets up input only, whatever its name

    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    font_ = SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
    SDL_UpdateTexture(font_, nullptr, pixels, 4 * width);
    SDL_SetTextureBlendMode(font_, SDL_BLENDMODE_BLEND);
  }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() {
    if (renderer_ != nullptr) {
      ImGui_ImplSDL2_Shutdown();
      ImGui::DestroyContext();
      SDL_DestroyRenderer(renderer_);
    }
    if (window_ != nullptr) SDL_DestroyWindow(window_);
    SDL_Quit();
  }

  /// If not, `SDL_GetError` says why.
  [[nodiscard]] bool is_open() const { return font_ != nullptr; }

  void set_title(const char* title) { SDL_SetWindowTitle(window_, title); }

  static void begin_frame() {
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
  }

  void end_frame() {
    ImGui::Render();
    SDL_RenderSetClipRect(renderer_, nullptr);
    SDL_SetRenderDrawColor(renderer_, 0x17, 0x1B, 0x22, 0xFF);
    SDL_RenderClear(renderer_);
    const ImDrawData& drawing = *ImGui::GetDrawData();
    for (int list = 0; list < drawing.CmdListsCount; ++list) render(*drawing.CmdLists[list]);
    SDL_RenderPresent(renderer_);
  }

 private:
  void render(const ImDrawList& list) {
    constexpr int stride = sizeof(ImDrawVert);
    for (const ImDrawCmd& command : list.CmdBuffer) {
      const ImVec4 box = command.ClipRect;
      const SDL_Rect clip{static_cast<int>(box.x), static_cast<int>(box.y), static_cast<int>(box.z - box.x),
                          static_cast<int>(box.w - box.y)};
      if (clip.w <= 0 || clip.h <= 0 || command.ElemCount == 0) continue;
      SDL_RenderSetClipRect(renderer_, &clip);
      const ImDrawVert& first = list.VtxBuffer.Data[command.VtxOffset];
      SDL_RenderGeometryRaw(
          renderer_, font_, &first.pos.x, stride, reinterpret_cast<const SDL_Color*>(&first.col), stride,
          &first.uv.x, stride, list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
          list.IdxBuffer.Data + command.IdxOffset, static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    }
  }

  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  SDL_Texture* font_ = nullptr;
};

}  // namespace sandbox

#pragma once

#include <imgui.h>

#include <map>
#include <orrery/render/renderer.hpp>

#include "render/gpu.hpp"

namespace orrery::editor {

/// Dear ImGui's renderer: draws its triangles in a target of a `Renderer`, with that one's device. It serves
/// the current ImGui context, and ends before it.
class PanelPainter {
 public:
  explicit PanelPainter(Renderer& renderer);
  ~PanelPainter();
  PanelPainter(const PanelPainter&) = delete;
  PanelPainter& operator=(const PanelPainter&) = delete;

  /// Whether these triangles are not those that were last painted.
  [[nodiscard]] bool differs(const ImDrawData& data) const;
  void paint(const ImDrawData& data, TargetId target);

 private:
  void update(ImTextureData& texture);
  void upload(const ImDrawData& data);
  /// Null for a picture that has gone since it was shown.
  WGPUTextureView view_of(ImTextureID id);

  Renderer& renderer_;
  render::Gpu& gpu_;
  render::BindGroupLayout layout_;
  render::RenderPipeline pipeline_;
  render::Sampler sampler_;
  render::Buffer screen_;
  render::Buffer vertices_;
  render::Buffer indices_;
  std::map<ImTextureID, render::Texture> textures_;
  ImTextureID last_texture_ = 0;
  std::size_t painted_ = 0;  ///< A hash.
};

}  // namespace orrery::editor

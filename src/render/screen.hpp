#pragma once

#include "native_window.hpp"
#include "pipelines.hpp"

namespace orrery::render {

/// Shows pictures in a window.
class Screen {
 public:
  /// Throws if the window has a screen already, or if the device cannot draw in it.
  Screen(Gpu& gpu, Pipelines& pipelines, std::shared_ptr<NativeWindow> window);
  ~Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  [[nodiscard]] const NativeWindow& window() const { return *window_; }
  /// Unless the window already shows this picture. If the window is in the middle of a change, the next call
  /// tries again.
  void show(const Texture& picture, glm::uvec2 size, bool is_new);

 private:
  void make_surface();

  Gpu& gpu_;
  Pipelines& pipelines_;
  std::shared_ptr<NativeWindow> window_;
  Owned<WGPUSurface, wgpuSurfaceRelease> surface_;
  WGPUTextureFormat format_ = WGPUTextureFormat_Undefined;
  glm::uvec2 configured_{0};
};

}  // namespace orrery::render

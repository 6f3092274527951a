#pragma once

#include <orrery/render/renderer.hpp>
#include <orrery/render/window.hpp>

namespace orrery::render {

class Gpu;
class Target;

/// For the editor, which draws its panels with a renderer's device and takes a window's events itself.
struct Inside {
  static Gpu& gpu(Renderer& renderer);
  /// Throws if there is none.
  static Target& target(Renderer& renderer, TargetId id);
  static NativeWindow& native(const Window& window) { return *window.native_; }
};

}  // namespace orrery::render

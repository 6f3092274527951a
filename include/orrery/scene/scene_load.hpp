#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include <orrery/scene/asset_load.hpp>
#include <orrery/scene/scene.hpp>

namespace orrery {

/// `Scene::load` on a thread of its own. Any number run at once, and share the assets that they have in
/// common. Any thread may call any member.
class SceneLoad {
 public:
  SceneLoad(const Game& game, std::filesystem::path file);
  SceneLoad(SceneLoad&& other) noexcept;
  SceneLoad& operator=(SceneLoad&& other) noexcept;
  /// Cancels, and waits for the thread to notice.
  ~SceneLoad();

  /// From 0 to 1, which it reaches when the scene is there. It never goes back.
  double progress() const;
  /// Whether `get` would return or throw at once, after waiting at most `patience` for that.
  bool ready(std::chrono::milliseconds patience = {}) const;
  /// Does not wait. Other loads go on, also of the same files.
  void cancel() const;
  /// Waits. Throws what `Scene::load` would, or `LoadCancelled` once `cancel` has been called.
  Scene get() const;

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

}  // namespace orrery

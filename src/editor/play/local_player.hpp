#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec3.hpp>

#include <orrery/host/controls.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::editor {

/// What is under the pointer.
struct Aim {
  std::optional<glm::vec3> ground = {};
  Entity target = {};
};

/// Turns keys and the pointer into a player's inputs, as the game binds them.
class LocalPlayer {
 public:
  static constexpr std::string_view id = "editor";

  explicit LocalPlayer(const Game& game);

  const Controls& controls() const { return controls_; }
  /// Keys are as `key_code` gives them.
  bool binds(std::string_view key) const;
  bool is_held(const std::string& key) const { return held_.contains(key); }
  /// Whether an input that is about to be sent needs `Aim::target`, which is costly to find.
  bool needs_target() const;

  /// Nothing unless the game has controls, and the world a camera.
  std::optional<Camera> camera(const WorldView& world) const;
  /// As JSON. Nothing unless the game shows a score, and the player has one.
  std::optional<std::string> score(const WorldView& world) const;

  void set_key(const std::string& key, bool is_down);
  void release_all() { held_.clear(); }
  void note_pointer_moved();
  void aim(const Aim& aim) { aim_ = aim; }

  /// The control whose key was pressed, and which waits for its text. Null if there is none.
  const Control* asking() const { return asking_ ? &controls_.bindings[*asking_] : nullptr; }
  /// Empty text sends nothing.
  void answer(std::string text);

  /// For the tick after `world`'s. The player joins if it is not there. `axes` is what that world was last
  /// told of them, and is brought up to date.
  std::vector<Value> inputs(const WorldView& world, std::vector<int>& axes);

 private:
  int direction(const KeyAxis& axis) const;
  bool is_held(const Control& control) const;
  std::optional<Value> input(const Game& game, const Control& control, const std::string& text) const;

  Controls controls_;
  bool joins_;
  std::set<std::string> held_;
  Aim aim_;
  std::set<std::size_t> due_;           ///< Controls, by their place.
  std::vector<double> seconds_unsent_;  ///< Of the world's time, for each control that is held.
  std::optional<std::size_t> asking_;
  std::vector<std::pair<std::size_t, std::string>> answers_;
};

}  // namespace orrery::editor

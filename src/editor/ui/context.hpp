#pragma once

#include <chrono>
#include <deque>
#include <orrery/core/function_ref.hpp>
#include <orrery/render/renderer.hpp>
#include <string>
#include <vector>

namespace orrery::editor {

class Picture;
class Workspace;

/// What every panel shares. It outlives them all.
class Context {
 public:
  using Clock = std::chrono::steady_clock;

  struct Message {
    std::string text;
    bool is_error = false;
    Clock::time_point time;
  };

  Context(Renderer& shared_renderer, Workspace& tabs) : renderer{shared_renderer}, workspace{tabs} {}

  /// These show in the status bar, and stay in the list of messages.
  void say(std::string text) { note(std::move(text), false); }
  void warn(std::string text) { note(std::move(text), true); }
  /// Warns of whatever `work` throws, and is then false.
  bool attempt(FunctionRef<void()> work);
  /// The oldest first.
  [[nodiscard]] const std::deque<Message>& messages() const { return messages_; }

  /// The editor sleeps between events, for up to a quarter of a second. Whatever moves by itself calls this
  /// in each frame.
  void keep_awake() { is_awake_ = true; }
  /// Once the panels have been drawn: puts away the pictures that none showed. False if the editor may sleep.
  bool end_frame();

  Renderer& renderer;
  Workspace& workspace;  ///< Its `active` document is the current tab.
  std::string search;    ///< Of the list that a field has opened.

 private:
  friend class Picture;
  void note(std::string text, bool is_error);

  std::deque<Message> messages_;
  std::vector<Picture*> pictures_;  ///< Those that have a target.
  bool is_awake_ = false;
};

}  // namespace orrery::editor

#pragma once

#include <imgui.h>

#include <filesystem>
#include <string>
#include <vector>

#include "editor/ui/editor.hpp"

namespace orrery::editor {

/// Works an editor that has no window as a person would: reads the words on its screen, points and types.
/// Each action goes on until the editor has drawn its result.
class User {
 public:
  /// Letters that were drawn in a row.
  struct Words {
    std::string text;
    glm::vec2 start;  ///< Half way up.
    glm::vec2 end;
  };

  explicit User(Editor& editor);

  void wait(int frames = 4);
  /// In the order of drawing, so what is on top comes last.
  std::vector<Words> screen() const;
  /// Also as a part of other words.
  bool sees(const std::string& text) const;
  /// The middle of the words that are just these, or else of those that hold them. Of several it takes the
  /// last, or the one at `place`. Throws, with all that is on the screen, if there are none.
  glm::vec2 find(const std::string& text, int place = -1) const;
  /// The middle of the words at `place` among those on the right of `label`.
  glm::vec2 beside(const std::string& label, int place = 0) const;

  void point(glm::vec2 at);
  void click(glm::vec2 at, ImGuiKeyChord modifiers = 0, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void click(const std::string& text, ImGuiKeyChord modifiers = 0) { click(find(text), modifiers); }
  void double_click(glm::vec2 at);
  void choose(const std::string& menu, const std::string& item);
  /// Leaves the button down.
  void start_drag(glm::vec2 from, glm::vec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void release(ImGuiMouseButton button = ImGuiMouseButton_Left);
  void drag(glm::vec2 from, glm::vec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void scroll(glm::vec2 at, float notches);
  void press(ImGuiKeyChord keys);
  void type(const std::string& text);
  /// Clicks a box, replaces its text and presses Enter.
  void fill(glm::vec2 box, const std::string& text);

  void save_picture(const std::filesystem::path& file) const;

  float display_scale = 1;

 private:
  ImGuiIO& io() const;
  void hold(ImGuiKeyChord modifiers, bool is_down);

  Editor& editor_;
};

}  // namespace orrery::editor

#include "editor/user.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include <orrery/render/png.hpp>

namespace orrery::editor {
namespace {

constexpr double seconds_of_a_frame = 1.0 / 60;

struct Letter {
  const ImFontGlyph* glyph;
  float size;
};

/// By the corner of each in the font's texture.
std::map<std::pair<float, float>, Letter> letters_of(ImFontAtlas& atlas) {
  std::map<std::pair<float, float>, Letter> letters;
  for (int index = 0; index < atlas.Builder->BakedPool.Size; ++index) {
    const ImFontBaked& font = atlas.Builder->BakedPool[index];
    for (const ImFontGlyph& glyph : font.Glyphs)
      if (glyph.Visible) letters[{glyph.U0, glyph.V0}] = {&glyph, font.Size};
  }
  return letters;
}

void append(std::vector<User::Words>& all, const Letter& letter, ImVec2 corner) {
  const glm::vec2 pen{corner.x - letter.glyph->X0, corner.y - letter.glyph->Y0 + letter.size / 2};
  const glm::vec2 gap = all.empty() ? glm::vec2{letter.size} : (pen - all.back().end) / letter.size;
  if (std::abs(gap.y) > 0.1F || gap.x < -0.1F || gap.x > 0.3F) {
    all.push_back({"", pen, pen});
  } else if (gap.x > 0.1F) {
    all.back().text += ' ';
  }
  char bytes[5];
  ImTextCharToUtf8(bytes, letter.glyph->Codepoint);
  all.back().text += bytes;
  all.back().end = pen + glm::vec2{letter.glyph->AdvanceX, 0};
}

glm::vec2 middle(const User::Words& words) { return (words.start + words.end) / 2.0F; }

}  // namespace

User::User(Editor& editor) : editor_{editor} {
  editor_.workspace().finish_loading();
  wait();
}

ImGuiIO& User::io() const {
  editor_.make_current();
  return ImGui::GetIO();
}

void User::wait(int frames) {
  for (int frame = 0; frame < frames || !GImGui->InputEventsQueue.empty(); ++frame)
    editor_.frame(seconds_of_a_frame, display_scale);
}

std::vector<User::Words> User::screen() const {
  const auto letters = letters_of(*io().Fonts);
  std::vector<Words> all;
  for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      for (unsigned at = command.IdxOffset; at < command.IdxOffset + command.ElemCount; at += 3) {
        const auto vertex = [&](unsigned offset) -> const ImDrawVert& {
          return list->VtxBuffer[static_cast<int>(command.VtxOffset +
                                                  list->IdxBuffer[static_cast<int>(at + offset)])];
        };
        // A letter's first triangle starts along its top edge.
        const auto letter = letters.find({vertex(0).uv.x, vertex(0).uv.y});
        if (letter == letters.end() || vertex(1).uv.y != vertex(0).uv.y) continue;
        const ImVec2 centre = ImLerp(vertex(0).pos, vertex(2).pos, 0.5F);
        if (ImRect{command.ClipRect}.Contains(centre)) append(all, letter->second, vertex(0).pos);
      }
    }
  }
  return all;
}

bool User::sees(const std::string& text) const {
  return std::ranges::any_of(screen(),
                             [&](const Words& words) { return words.text.find(text) != std::string::npos; });
}

glm::vec2 User::find(const std::string& text, int place) const {
  std::vector<glm::vec2> whole;
  std::vector<glm::vec2> parts;
  std::string seen;
  for (const Words& words : screen()) {
    if (words.text.find(text) != std::string::npos)
      (words.text == text ? whole : parts).push_back(middle(words));
    seen += " | " + words.text;
  }
  const std::vector<glm::vec2>& found = whole.empty() ? parts : whole;
  if (std::ssize(found) <= std::max(place, 0)) throw std::runtime_error{"'" + text + "' is not among" + seen};
  return place < 0 ? found.back() : found[place];
}

glm::vec2 User::beside(const std::string& label, int place) const {
  const glm::vec2 from = find(label);
  std::vector<glm::vec2> found;
  for (const Words& words : screen())
    if (std::abs(words.start.y - from.y) < 5 && words.start.x > from.x) found.push_back(middle(words));
  std::ranges::sort(found, {}, [](glm::vec2 point) { return point.x; });
  return found.at(place);
}

void User::point(glm::vec2 at) {
  io().AddMousePosEvent(at.x, at.y);
  wait(2);
}

void User::hold(ImGuiKeyChord modifiers, bool is_down) {
  for (const ImGuiKey key : {ImGuiMod_Ctrl, ImGuiMod_Shift})
    if ((modifiers & key) != 0) io().AddKeyEvent(key, is_down);
}

void User::click(glm::vec2 at, ImGuiKeyChord modifiers, ImGuiMouseButton button) {
  editor_.frame(io().MouseDoubleClickTime, display_scale);
  hold(modifiers, true);
  point(at);
  io().AddMouseButtonEvent(button, true);
  release(button);
  hold(modifiers, false);
  wait(1);
}

void User::double_click(glm::vec2 at) {
  click(at);
  io().AddMouseButtonEvent(ImGuiMouseButton_Left, true);
  release();
}

void User::choose(const std::string& menu, const std::string& item) {
  click(find(menu, 0));
  click(item);
}

void User::start_drag(glm::vec2 from, glm::vec2 to, ImGuiMouseButton button) {
  editor_.frame(io().MouseDoubleClickTime, display_scale);
  point(from);
  io().AddMouseButtonEvent(button, true);
  wait(1);
  for (const float share : {0.3F, 0.6F, 1.0F}) point(glm::mix(from, to, share));
}

void User::release(ImGuiMouseButton button) {
  io().AddMouseButtonEvent(button, false);
  wait(5);
}

void User::drag(glm::vec2 from, glm::vec2 to, ImGuiMouseButton button) {
  start_drag(from, to, button);
  release(button);
}

void User::scroll(glm::vec2 at, float notches) {
  point(at);
  io().AddMouseWheelEvent(0, notches);
  wait();
}

void User::press(ImGuiKeyChord keys) {
  for (const bool is_down : {true, false}) {
    hold(keys, is_down);
    io().AddKeyEvent(static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_), is_down);
  }
  wait(5);
}

void User::type(const std::string& text) {
  io().AddInputCharactersUTF8(text.c_str());
  wait(2);
}

void User::fill(glm::vec2 box, const std::string& text) {
  click(box);
  press(ImGuiMod_Ctrl | ImGuiKey_A);
  type(text);
  press(ImGuiKey_Enter);
}

void User::save_picture(const std::filesystem::path& file) const { write_png(editor_.screenshot(), file); }

}  // namespace orrery::editor

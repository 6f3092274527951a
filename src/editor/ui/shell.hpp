#pragma once

#include <optional>
#include <string>

#include "editor/ui/compare_view.hpp"
#include "editor/ui/files.hpp"
#include "editor/ui/hierarchy_panel.hpp"
#include "editor/ui/inspector_panel.hpp"
#include "editor/ui/library_panel.hpp"
#include "editor/ui/notices.hpp"
#include "editor/ui/viewport.hpp"

namespace orrery::editor {

class Menu;

/// All that the main window shows: its menus, its tabs, and the active tab's panels in their places.
class Shell {
 public:
  Shell(Context& context, Layout& layout);

  /// Inside an ImGui frame.
  void draw(double seconds);
  /// "yard.json* (playing) - arena - Orrery"
  [[nodiscard]] std::string title() const;

  Files& files() { return files_; }
  Panels& panels() { return panels_; }

 private:
  /// Turns an exception into a message, and closes the ImGui windows that it left open.
  void guarded(FunctionRef<void()> part);
  void draw_tabs();
  void draw_body();
  void draw_panels(Document& document);
  void draw_unready(Document* document);
  void take_keys();
  void compare(const Document* left, Document& right) { compare_.emplace(context_, left, right); }
  /// The active document, unless it is loading or has failed.
  [[nodiscard]] Document* ready() const;

  // In shell_menus.cpp
  void menus(const Menu& menu);
  void file_items(const Menu& menu);
  void recent_items();
  void edit_items(const Menu& menu);
  void entity_items(const Menu& menu);
  void view_items(const Menu& menu);
  void compare_items(const Menu& menu);
  void turn_tab(int way);

  Context& context_;
  Workspace& workspace_;
  Layout& layout_;
  Panels panels_;
  Files files_;
  Notices notices_;
  HierarchyPanel hierarchy_;
  LibraryPanel library_;
  InspectorPanel inspector_;
  Viewport viewport_;
  std::optional<CompareView> compare_;
  DocumentId shown_tab_ = 0;
  bool is_playing_ = false;
};

}  // namespace orrery::editor

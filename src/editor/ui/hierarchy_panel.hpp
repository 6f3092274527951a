#pragma once

#include <string>

#include "editor/model/document.hpp"
#include "editor/ui/context.hpp"

namespace orrery::editor {

/// The tree of the active tab's entities. It draws only the rows that can be seen.
class HierarchyPanel {
 public:
  explicit HierarchyPanel(Context& context) : context_{context} {}

  /// `menu` fills the right button's menu. True if a row was double-clicked.
  bool draw(Document& document, FunctionRef<void()> menu);

  /// Of the entity that was selected last.
  void start_renaming(const Document& document);
  void start_searching() { focuses_search_ = true; }

 private:
  void search_box(Document& document);
  void follow_selection(Document& document);
  void take_arrow_keys(Document& document);
  void draw_rows(Document& document);
  void draw_row(Document& document, const Outline::Row& row);
  void rename_box(Document& document);
  void accept_drop(const Document& document, Entity parent);

  /// What the rows were asked to do. It waits until they have all been drawn.
  struct Wishes {
    std::function<void(Document&)> change;
    bool opens_menu = false;
    bool frames = false;
  };

  Context& context_;
  Wishes wishes_;
  DocumentId shown_ = 0;
  Entity followed_;  ///< The last of the selection, as it was last scrolled to.
  Entity renamed_;
  std::string name_;
  bool focuses_name_ = false;
  bool focuses_search_ = false;
};

}  // namespace orrery::editor

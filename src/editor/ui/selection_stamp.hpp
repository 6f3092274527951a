#pragma once

#include "editor/model/document.hpp"

namespace orrery::editor {

/// Tells when what was worked out from a selection, which may be large, must be worked out again.
class SelectionStamp {
 public:
  /// True if the document, its world or its selection is not that of the last call.
  bool renew(const Document& document) {
    if (document.id() == id_ && document.revision() == revision_ && document.selection() == selection_)
      return false;
    id_ = document.id();
    revision_ = document.revision();
    selection_ = document.selection();
    return true;
  }

 private:
  DocumentId id_ = 0;
  std::uint64_t revision_ = 0;
  std::vector<Entity> selection_;
};

}  // namespace orrery::editor

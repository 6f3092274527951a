#pragma once

#include "net/feed/index_set.hpp"
#include "net/wire/buffer.hpp"
#include "net/wire/layout.hpp"

namespace orrery::protocol {

/// Blocks, and what they add to the hash of a view.
struct Body {
  void clear() {
    bytes.clear();
    hash = 0;
  }
  void append(const Body& other) {
    bytes.append(other.bytes.view());
    hash += other.hash;
  }

  Buffer bytes;
  std::uint32_t hash = 0;
};

/// Appends what changed in a resource. Null is one that is absent.
void write_resource(Body& out, const Layout& layout, const void* before, const void* after);

/// The rows of one component that changed in one way. Each is encoded once, and a view takes those that it
/// has.
class Block {
 public:
  Block(const Layout& layout, Change change) : layout_(&layout), change_(change) {}

  const Layout& layout() const { return *layout_; }
  bool empty() const { return rows_.empty(); }
  void clear();
  /// Takes these rows, which must have changed in its way. It leaves out an edit that no client would notice.
  void take(const ChangedRows& rows);

  void write_all(Body& out) const;
  /// Is needed once, between the last `take` and `write_some`, with the room that the sets have.
  void index_rows(std::size_t indices);
  void write_some(Body& out, const IndexSet& wanted);

 private:
  struct Row {
    std::uint32_t index;
    std::uint32_t mask;
    std::uint32_t hash;  ///< What it adds.
    std::uint32_t end;   ///< Of its bytes, which follow those of the row before.
  };

  void take_plain_edits(const ChangedRows& rows);
  void take_run(const Entity* entities, const std::byte* before, const std::byte* after);
  void take_edit(Entity entity, const std::byte* before, const std::byte* after);
  void add_row(Entity entity, std::uint32_t mask, std::uint32_t hash);
  template <class RowNumber>
  void write(Body& out, std::size_t count, RowNumber number_of) const;

  const Layout* layout_;
  Change change_;
  std::vector<Row> rows_;
  Buffer bytes_;
  IndexSet present_;
  std::vector<std::uint32_t> row_at_;  ///< By index, where `present_` has it. Empty for a block of few rows.
  std::vector<std::uint32_t> chosen_;
};

}  // namespace orrery::protocol

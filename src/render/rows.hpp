#pragma once

#include <map>
#include <orrery/core/entity.hpp>
#include <orrery/core/function_ref.hpp>
#include <orrery/render/instance.hpp>
#include <vector>

namespace orrery::render {

/// Who has each record of one world's range. A row is a place in the range, which compaction changes. A slot
/// is an entity's for life, and is the same number as its row until then.
class Rows {
 public:
  struct Row {
    Entity entity;  ///< Null if the row is free.
    std::uint32_t slot = 0;
    std::uint32_t look = no_look;
    bool is_faded = false;  ///< Its tint is see-through, or may become so.
  };
  struct Uses {
    std::uint32_t count = 0;
    std::uint32_t faded = 0;
  };

  /// Takes a free row and its slot, if there is one.
  std::uint32_t add(Entity entity);
  void remove(std::uint32_t row);
  void set_look(std::uint32_t row, std::uint32_t look, bool is_faded);
  /// If under a quarter of the rows are taken, moves the last ones to the free ones, and ends after them.
  void compact(FunctionRef<void(std::uint32_t from, std::uint32_t to)> moved);

  const Row& operator[](std::uint32_t row) const { return rows_[row]; }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] std::size_t taken() const { return rows_.size() - free_rows_.size(); }
  /// By look.
  [[nodiscard]] const std::map<std::uint32_t, Uses>& uses() const { return uses_; }

 private:
  std::vector<Row> rows_;
  std::vector<std::uint32_t> free_rows_;   ///< Each keeps its slot for the next entity.
  std::vector<std::uint32_t> free_slots_;  ///< Of no row. With the rows' slots they are 0, 1, 2 and so on.
  std::map<std::uint32_t, Uses> uses_;
};

}  // namespace orrery::render

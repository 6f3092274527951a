#include "core/delta/baseline.hpp"
#include "core/delta/codec.hpp"
#include "core/delta/row_set.hpp"
#include "core/schema/binary.hpp"
#include "core/schema/kinds.hpp"
#include "core/storage/cells.hpp"

namespace orrery::detail {
namespace {

class Encoder {
 public:
  Encoder(ByteWriter& out, Registry& registry) : out_(out), registry_(registry) {}

  void free_ids(const State& before, const State& after) {
    const Table& index = after.index();
    out_.varint(index.rows);
    out_.varint(after.first_free + 1U);
    std::uint32_t passed = 0;
    for (std::uint32_t block = 0; block < blocks_for(index.rows); ++block) {
      RowSet changed{rows_in_block(index, block)};
      changed.add_differences(index, &before.index(), 0, block);
      changed.each([&](std::uint32_t row) {
        const std::uint32_t id = (block << block_shift) + row;
        const Location& location = *index.at<Location>(0, id);
        if (location.archetype != 0) return;
        out_.varint(id + 1 - std::exchange(passed, id + 1));
        out_.varint(location.generation);
        out_.varint(location.row + 1U);
      });
    }
    out_.varint(0);
  }

  void tables(const State& before, const State& after) {
    if (&before == &after) return out_.fixed(TableMark::end);
    for (const Table* old : tables_in_order(before)) {
      if (rows_of(after.table(old->archetype->id)) == 0) heading(*old->archetype, true, 0);
    }
    for (const Table* table : tables_in_order(after)) {
      const Table* old = before.table(table->archetype->id);
      if (table != old) changed_table(*table, rows_of(old) > 0 ? old : nullptr);
    }
    out_.fixed(TableMark::end);
  }

  void cells(const State& before, const State& after) {
    out_.varint(cells_of(after).size());
    for (const Cell& cell : cells_of(after)) {
      const Cell* old = find_cell(before, cell.key());
      const bool same =
          old && old->baseline.get() == cell.baseline.get() && (!cell.values || same_values(*old, cell));
      out_.varint(old ? 2 * (old - cells_of(before).data()) + 1 + same : 0);
      if (!old) {
        out_.fixed(cell.kind);
        out_.text(cell.system);
        if (cell.type) type(*cell.type);
      }
      if (same) continue;
      // A baseline is seldom far behind the world, so it is written as a difference from that.
      if (cell.baseline) tables(*project(after, registry_, *cell.type, cell.baseline.get()), *cell.baseline);
      if (cell.values) {
        out_.varint(cell.values->list.size());
        write_values(out_, *cell.type, cell.values->list.at(0), cell.values->list.size());
      }
    }
  }

 private:
  struct Run {
    std::uint32_t column;
    std::uint32_t first;
    std::uint32_t count;
  };

  void type(const Type& used) {
    const auto number = static_cast<std::size_t>(std::ranges::find(types_, &used) - types_.begin());
    out_.varint(number);
    if (number < types_.size()) return;
    types_.push_back(&used);
    write_type(out_, used);
  }

  void heading(const Archetype& archetype, bool in_base, std::uint32_t rows) {
    out_.fixed(in_base ? TableMark::by_key : TableMark::by_types);
    if (in_base) {
      out_.fixed(archetype.key);
    } else {
      out_.varint(archetype.whole->types.size());
      for (const Type* component : archetype.whole->types) type(*component);
    }
    out_.varint(rows);
  }

  void find_runs(const Table& table, const Table* old) {
    runs_.clear();
    for (std::uint32_t column = 0; column < table.width; ++column) {
      // An unsaved value is only reset, where its row has another entity.
      const std::uint32_t compared = column_type(table, column).unsaved ? 0 : column;
      for (std::uint32_t block = 0; block < blocks_for(table.rows); ++block) {
        RowSet changed{rows_in_block(table, block)};
        changed.add_differences(table, old, compared, block);
        changed.each_run([&](std::uint32_t first, std::uint32_t count) {
          runs_.push_back({column, (block << block_shift) + first, count});
        });
      }
    }
  }

  void changed_table(const Table& table, const Table* old) {
    find_runs(table, old);
    if (runs_.empty() && table.rows == rows_of(old)) return;
    heading(*table.archetype, old != nullptr, table.rows);
    auto run = runs_.begin();
    for (std::uint32_t column = 0; column < table.width; ++column) {
      for (std::uint32_t passed = 0; run != runs_.end() && run->column == column; ++run) {
        out_.varint(run->count);
        out_.varint(run->first - std::exchange(passed, run->first + run->count));
        write_values(out_, column_type(table, column), value_at(table, column, run->first), run->count);
      }
      out_.varint(0);
    }
  }

  ByteWriter& out_;
  Registry& registry_;
  std::vector<const Type*> types_;
  std::vector<Run> runs_;
};

}  // namespace

void encode_state(ByteWriter& out, Registry& registry, const State& before, const State& after) {
  Encoder encoder{out, registry};
  encoder.free_ids(before, after);
  encoder.tables(before, after);
  encoder.cells(before, after);
}

}  // namespace orrery::detail

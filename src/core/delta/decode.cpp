#include <orrery/core/error.hpp>

#include "core/delta/baseline.hpp"
#include "core/delta/codec.hpp"
#include "core/delta/index_repair.hpp"
#include "core/schema/binary.hpp"
#include "core/schema/kinds.hpp"
#include "core/storage/cells.hpp"

namespace orrery::detail {

void throw_damaged_state(const std::string& why) {
  throw Error{Code::bad_data, "the saved world is damaged: " + why + "; use another copy"};
}

namespace {

void resize_table(TableLink& link, std::uint32_t rows) {
  const std::uint32_t old_rows = link.get()->rows;
  if (rows < old_rows) return truncate_rows(*link.get(), rows);
  const Archetype& archetype = *link.get()->archetype;
  append_rows(link, rows - old_rows,
              [&](std::uint32_t column, std::byte* to, std::uint32_t, std::uint32_t count) {
                construct_values(*archetype.columns[column].type, to, count);
              });
}

class Decoder {
 public:
  Decoder(ByteReader& in, Registry& registry, const State& before)
      : in_(in), registry_(registry), before_(before), state_(StateRef::share(&before)) {}

  StateRef run() {
    own_state(state_.pointer());
    IndexRepair repair{before_};
    free_ids(repair);
    tables(state_, nullptr, &repair);
    repair.finish(*state_);
    cells();
    return std::move(state_);
  }

 private:
  std::uint32_t at_most(std::uint64_t limit, const char* what) {
    const std::uint64_t number = in_.varint();
    if (number > std::min<std::uint64_t>(limit, no_free_id))
      throw_damaged_state(std::string{what} + " is out of range");
    return static_cast<std::uint32_t>(number);
  }

  void free_ids(IndexRepair& repair) {
    const std::uint32_t ids =
        at_most(std::min<std::size_t>(before_.index().rows + in_.remaining(), max_ids), "the number of ids");
    if (ids != before_.index().rows) resize_table(writable_link(state_.pointer(), index_archetype()), ids);
    state_->first_free = at_most(ids, "a free id") - 1;
    for (std::uint32_t passed = 0;;) {
      const std::uint32_t gap = at_most(ids - passed, "a free id");
      if (gap == 0) return;
      passed += gap;
      const std::uint32_t generation = at_most(max_generation_limit + 1, "a generation");
      writable_location(writable_table(*state_, 0), passed - 1) = {generation, 0,
                                                                   at_most(ids, "a free id") - 1};
      repair.note_id(passed - 1);
    }
  }

  const Type& type() {
    const std::uint32_t number = at_most(types_.size(), "a type's number");
    if (number == types_.size()) {
      const Type& described = read_type(in_);
      if (described.kind != Kind::record && !described.unsaved)
        throw_damaged_state(described.name + " is no record");
      types_.push_back(&registry_.adopt(described));
    }
    return *types_[number];
  }

  /// `only` is the component of a baseline, or null for the world itself.
  const Archetype& archetype(TableMark mark, std::span<const Archetype* const> in_base, const Type* only) {
    if (mark == TableMark::by_key) {
      const auto key = in_.fixed<std::uint64_t>();
      const auto found = std::ranges::lower_bound(in_base, key, {}, &Archetype::key);
      if (found == in_base.end() || (*found)->key != key)
        throw_damaged_state("it changes a table that is not there");
      return **found;
    }
    if (mark != TableMark::by_types) throw_damaged_state("a table has an unknown mark");
    std::vector<const Type*> types(in_.count());
    for (std::size_t at = 0; at < types.size(); ++at) {
      types[at] = &type();
      if (at > 0 && types[at - 1]->name >= types[at]->name)
        throw_damaged_state("a table's types are out of order");
    }
    const Archetype& whole = *registry_.bundle(std::move(types)).archetype;
    if (only && whole.column(*only) == no_column)
      throw_damaged_state("a baseline has a table of other components");
    return only ? registry_.projection(whole, *only) : whole;
  }

  /// Returns whether there were any.
  bool tables(StateRef& state, const Type* only, IndexRepair* repair) {
    std::vector<const Archetype*> in_base;
    for (const Table* table : tables_in_order(*state)) in_base.push_back(table->archetype);
    bool any = false;
    for (TableMark mark{}; (mark = in_.fixed<TableMark>()) != TableMark::end; any = true) {
      const Archetype& changed = archetype(mark, in_base, only);
      std::size_t least_row_size = 0;
      for (const Column& column : changed.columns) least_row_size += least_binary_size(*column.type);
      const std::uint32_t old_rows = rows_of(state->table(changed.id));
      const std::uint32_t rows = at_most(old_rows + in_.remaining() / least_row_size, "a table's size");
      if (repair) repair->note_rows(changed.id, std::min(rows, old_rows), std::max(rows, old_rows));
      if (rows == 0) {
        replace_table(state.pointer(), changed, {});
        continue;
      }
      TableLink& link = writable_link(state.pointer(), changed);
      resize_table(link, rows);
      for (std::uint32_t column = 0; column < changed.columns.size(); ++column) {
        runs(*link.get(), column, old_rows, column == 0 ? repair : nullptr);
      }
    }
    return any;
  }

  void runs(Table& table, std::uint32_t column, std::uint32_t old_rows, IndexRepair* repair) {
    std::uint32_t filled = old_rows;
    for (std::uint32_t passed = 0;
         const std::uint32_t count = at_most(table.rows - passed, "a run of rows");) {
      const std::uint32_t first = passed + at_most(table.rows - passed - count, "a run of rows");
      if ((first & row_mask) + count > block_rows) throw_damaged_state("a run of rows is too long");
      writable_block(table, column, first >> block_shift);
      read_values(in_, column_type(table, column), value_at(table, column, first), count);
      passed = first + count;
      if (first <= filled) filled = std::max(filled, passed);
      if (repair && first < old_rows)
        repair->note_rows(table.archetype->id, first, std::min(passed, old_rows));
    }
    if (filled < table.rows) throw_damaged_state("a new row has no value");
  }

  Cell new_cell() {
    const auto kind = in_.fixed<CellKind>();
    if (kind > CellKind::switched_off) throw_damaged_state("a value is of an unknown kind");
    std::string system{in_.text()};
    if (kind <= CellKind::events && !system.empty())
      throw_damaged_state("a value that is the world's names a system");
    return {kind, kind == CellKind::switched_off ? nullptr : &type(), std::move(system)};
  }

  void fill(Cell& cell) {
    if (cell.kind == CellKind::baseline) {
      cell.baseline = project(*state_, registry_, *cell.type);
      if (tables(cell.baseline, cell.type, nullptr))
        rebuild_index(cell.baseline.pointer(), state_->index().rows);
    } else if (cell.type) {
      const std::uint32_t count =
          at_most(in_.remaining() / least_binary_size(*cell.type), "a number of values");
      if (count == 0 || (cell.kind == CellKind::resource && count != 1))
        throw_damaged_state("a value is missing");
      cell.values = make_values(*cell.type);
      cell.values->list.resize(count);
      read_values(in_, *cell.type, cell.values->list.at(0), count);
    }
  }

  void cells() {
    const std::span<const Cell> old = cells_of(before_);
    std::vector<Cell> list;
    for (std::size_t left = in_.count(); left > 0; --left) {
      const std::uint32_t source = at_most(2 * old.size(), "a value's number");
      Cell cell = source > 0 ? old[(source - 1) / 2] : new_cell();
      if (source == 0 || source % 2 == 1) {
        fill(cell);
      } else if (cell.kind == CellKind::resource && cell.type->unsaved) {
        // The base's is a cache of the base.
        cell.values = make_values(*cell.type);
        cell.values->list.resize(1);
      }
      if (!list.empty() && list.back().key().order() >= cell.key().order())
        throw_damaged_state("its values are out of order");
      list.push_back(std::move(cell));
    }
    if (!list.empty() || !old.empty()) writable_cells(*state_) = std::move(list);
  }

  ByteReader& in_;
  Registry& registry_;
  const State& before_;
  StateRef state_;
  std::vector<const Type*> types_;
};

}  // namespace

StateRef decode_state(ByteReader& in, Registry& registry, const State& before) {
  return Decoder{in, registry, before}.run();
}

}  // namespace orrery::detail

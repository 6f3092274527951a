#include "net/mirror/sent_view.hpp"

#include <cstring>
#include <limits>

#include "core/schema/binary.hpp"

namespace orrery::protocol {
namespace {

constexpr std::size_t max_types = 4096;  // As many as one entity can have.
constexpr std::size_t max_slots = 1U << 20U;

[[noreturn]] void refuse(const std::string& what) { throw Error{Code::bad_data, what}; }

std::uint32_t sent_word(const Slot& slot, const std::byte* value) {
  return slot.is_rounded() ? slot.load<std::uint32_t>(value) : slot.word(value);
}

void store_word(const Slot& slot, std::byte* value, std::uint32_t word) {
  const std::size_t bits = slot.type->has_bools ? 1 : 8 * slot.type->size;
  if (bits < 32 && word >> bits != 0) refuse("it has an impossible " + slot.type->name);
  std::memcpy(value + slot.offset, &word, std::min<std::size_t>(slot.type->size, sizeof word));
}

std::uint32_t difference_of(std::uint64_t coded) {
  if (coded > std::numeric_limits<std::uint32_t>::max()) refuse("it has a step of more than 32 bits");
  return unzigzag(coded);
}

std::uint32_t read_mask(ByteReader& in, const Layout& layout) {
  const std::uint64_t mask = in.varint();
  if (mask >> std::min(layout.slots.size(), last_masked_slot + 1) != 0)
    refuse("it changes a slot that " + layout.type->name + " does not have");
  return static_cast<std::uint32_t>(mask);
}

std::byte* bytes_of(Value& value) { return static_cast<std::byte*>(value.data()); }

}  // namespace

SentView::SentView(std::span<const SentType> components, std::span<const SentType> resources) {
  if (components.size() > max_types) throw Error{Code::limit, "a welcome lists more than 4,096 components"};
  std::size_t slots = 0;
  const auto lay_out = [&](std::span<const SentType> types, std::vector<Column>& columns) {
    for (const SentType& sent : types) {
      slots += columns.emplace_back(Layout{sent, columns.size()}).layout.slots.size();
      if (slots > max_slots) throw Error{Code::limit, "a welcome's types have more than 1,048,576 slots"};
    }
  };
  lay_out(components, components_);
  lay_out(resources, resources_);
}

void SentView::read(ByteReader& in, bool is_baseline, std::vector<Touch>& touched) {
  if (is_baseline) clear(touched);
  while (in.remaining() > 0) read_block(in, touched);
}

void SentView::clear(std::vector<Touch>& touched) {
  for (Column& column : components_) {
    for (const auto& [index, row] : column.rows)
      touched.push_back({{index, holders_.at(index).generation}, column.layout.place});
    column.rows.clear();
  }
  for (Column& column : resources_) {
    touched.push_back({{}, column.layout.place});
    column.rows.clear();
  }
  holders_.clear();
  hash_ = 0;
}

void SentView::read_block(ByteReader& in, std::vector<Touch>& touched) {
  const std::uint64_t header = in.varint();
  const auto change = static_cast<Change>(header % change_kinds);
  const std::uint64_t type = header / change_kinds;
  std::vector<Column>& columns = change == Change::resource ? resources_ : components_;
  if (type >= columns.size()) refuse("it names a type that the welcome did not");
  Column& column = columns[type];

  if (change == Change::resource) {
    const std::uint64_t count = in.varint();
    if (count > 1) refuse("it has several values of one resource");
    if (column.rows.contains(0)) remove(column, 0);
    if (count == 1) add(in, column, {});
    touched.push_back({{}, type});
    return;
  }
  std::uint32_t index = 0;
  std::uint32_t mask = 0;
  for (std::size_t rows = in.count(); rows > 0; --rows) {
    std::uint64_t step = in.varint();
    if (change == Change::edit) {
      if ((step & 1U) != 0) mask = read_mask(in, column.layout);
      step >>= 1U;
    }
    index += difference_of(step);
    touched.push_back({read_row(in, column, change, index, mask), type});
  }
}

Entity SentView::read_row(ByteReader& in, Column& column, Change change, std::uint32_t index,
                          std::uint32_t mask) {
  const Layout& layout = column.layout;
  const auto row = column.rows.find(index);
  if ((row == column.rows.end()) != (change == Change::add))
    refuse("it takes the mirror to hold another " + layout.type->name + " than it does");
  Holder& holder = holders_[index];
  if (change == Change::add) {
    const std::uint64_t generation = in.varint();
    if (generation == 0 || generation > std::numeric_limits<std::uint32_t>::max() ||
        (holder.rows > 0 && generation != holder.generation))
      refuse("it adds to an entity with an impossible id");
    holder = {static_cast<std::uint32_t>(generation), holder.rows + 1};
  }
  const Entity entity{index, holder.generation};
  if (change == Change::add) {
    add(in, column, entity);
  } else if (change == Change::remove) {
    remove(column, index);
    if (--holder.rows == 0) holders_.erase(index);
  } else {
    std::byte* value = bytes_of(row->second.value);
    for (std::size_t at = 0; at < layout.slots.size(); ++at) {
      const Slot& slot = layout.slots[at];
      if ((mask & slot_bit(at)) == 0) continue;
      slot.form == Slot::Form::whole
          ? read_value(in, *slot.type, value + slot.offset)
          : store_word(slot, value, sent_word(slot, value) + difference_of(in.varint()));
    }
    rehash(layout, entity, row->second);
  }
  return entity;
}

void SentView::add(ByteReader& in, Column& column, Entity entity) {
  Row& row = column.rows.emplace(entity.index, Row{Value{*column.layout.type}}).first->second;
  for (const Slot& slot : column.layout.slots) {
    slot.is_rounded() ? store_word(slot, bytes_of(row.value), difference_of(in.varint()))
                      : read_value(in, *slot.type, bytes_of(row.value) + slot.offset);
  }
  rehash(column.layout, entity, row);
}

void SentView::remove(Column& column, std::uint32_t index) {
  hash_ -= column.rows.extract(index).mapped().hash;
}

void SentView::rehash(const Layout& layout, Entity entity, Row& row) {
  const std::byte* value = bytes_of(row.value);
  std::uint32_t hash = row_seed(layout.place, entity);
  for (const Slot& slot : layout.slots)
    hash = slot.form == Slot::Form::whole ? mix_whole(hash, slot, value) : mix(hash, sent_word(slot, value));
  hash_ += hash - std::exchange(row.hash, hash);
}

bool SentView::has(Entity entity) const {
  const auto holder = holders_.find(entity.index);
  return holder != holders_.end() && holder->second.generation == entity.generation;
}

std::optional<Value> SentView::value_of(Touch row) const {
  const Column& column = (row.entity ? components_ : resources_)[row.type];
  const auto found = column.rows.find(row.entity.index);
  if (found == column.rows.end() || (row.entity && !has(row.entity))) return std::nullopt;
  std::optional value{found->second.value};
  for (const Slot& slot : column.layout.slots) {
    if (!slot.is_rounded()) continue;
    const double number = slot.load<std::int32_t>(bytes_of(*value)) * slot.precision;
    void* place = bytes_of(*value) + slot.offset;
    if (slot.form == Slot::Form::rounded_f32) {
      *static_cast<float*>(place) = static_cast<float>(number);
    } else {
      *static_cast<double*>(place) = number;
    }
  }
  return value;
}

}  // namespace orrery::protocol

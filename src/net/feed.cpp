#include <orrery/net/feed.hpp>

#include <span>
#include <utility>

#include <orrery/core/delta.hpp>
#include <orrery/net/protocol.hpp>

#include "net/rows.hpp"

namespace orrery {
namespace {

using protocol::Change;

/// The rows of one component that changed in one way.
class Block {
 public:
  explicit Block(Change change) : change_(change) {}

  void remove(Entity entity) { out().varint(next_row(entity)); }

  void add(Entity entity, const Type& type, const std::byte* value) {
    out().varint(next_row(entity));
    out().varint(entity.generation);
    if (protocol::has_value(type)) write_value(type, value);
  }

  void edit(Entity entity, const Type& type, std::uint64_t mask, const std::byte* value) {
    const bool new_mask = std::exchange(mask_, mask) != mask;
    out().varint(next_row(entity) << 1U | std::uint64_t{new_mask});
    if (new_mask) out().varint(mask);
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      if (mask & protocol::field_bit(i)) write_value(*type.fields[i].type, value + type.fields[i].offset);
    }
  }

  void append_to(Bytes& message, std::size_t component) const {
    if (rows_ == 0) return;
    ByteWriter header{message};
    header.varint(component * protocol::change_kinds + static_cast<std::uint64_t>(change_));
    header.varint(rows_);
    header.raw(bytes_.data(), bytes_.size());
  }

 private:
  ByteWriter out() { return ByteWriter{bytes_}; }

  std::uint64_t next_row(Entity entity) {
    ++rows_;
    return protocol::step_between(std::exchange(index_, entity.index), entity.index);
  }

  void write_value(const Type& type, const void* value) {
    ByteWriter writer = out();
    orrery::write_value(writer, type, value);
  }

  Change change_;
  Bytes bytes_;
  std::uint64_t rows_ = 0;
  std::uint32_t index_ = 0;
  std::uint64_t mask_ = 0;
};

std::uint64_t edited_fields(const Type& type, const std::byte* before, const std::byte* after) {
  if (!protocol::has_value(type)) return 0;
  std::uint64_t mask = 0;
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const Field& field = type.fields[i];
    if (!equal_values(*field.type, before + field.offset, after + field.offset))
      mask |= protocol::field_bit(i);
  }
  return mask;
}

/// Moves `hash` from the view before the delta to the view after it.
SharedMessage encode_update(protocol::Message kind, const Delta& delta,
                            std::span<const Type* const> components, std::uint64_t& hash) {
  // Every removal goes first, so that a row's index names one entity even where an id was used again.
  Bytes removals;
  Bytes rest;
  protocol::RowHasher row_hash;
  for (std::size_t component = 0; component < components.size(); ++component) {
    const Type& type = *components[component];
    const std::size_t stride = type.is_tag() ? 0 : type.size;
    Block removed{Change::remove};
    Block added{Change::add};
    Block edited{Change::edit};
    delta.each(type, [&](const ChangedRows& rows) {
      for (std::size_t row = 0; row < rows.size; ++row) {
        const auto at = [&](const void* column) {
          return column ? static_cast<const std::byte*>(column) + row * stride : nullptr;
        };
        const Entity entity = rows.entities[row];
        const std::byte* before = at(rows.before);
        const std::byte* after = at(rows.after);
        if (before) hash -= row_hash(entity, component, type, before);
        if (after) hash += row_hash(entity, component, type, after);
        if (!after) {
          removed.remove(entity);
        } else if (!before) {
          added.add(entity, type, after);
        } else if (const std::uint64_t mask = edited_fields(type, before, after)) {
          edited.edit(entity, type, mask, after);
        }
      }
    });
    removed.append_to(removals, component);
    added.append_to(rest, component);
    edited.append_to(rest, component);
  }

  constexpr std::size_t longest_header = 1 + 10 + 8;
  auto message = std::make_shared<Bytes>();
  message->reserve(longest_header + removals.size() + rest.size());
  ByteWriter out{*message};
  out.fixed(kind);
  out.varint(delta.after().tick());
  out.fixed(hash);
  message->insert(message->end(), removals.begin(), removals.end());
  message->insert(message->end(), rest.begin(), rest.end());
  return message;
}

}  // namespace

Feed::Feed(Snapshot first) : snapshot_(std::move(first)), components_(snapshot_.game().replicated()) {
  welcome_ = std::make_shared<Bytes>(encode(protocol::Welcome{snapshot_.tick_rate(), components_}));
  baseline_ = encode_update(protocol::Message::baseline, diff({}, snapshot_), components_, hash_);
}

const SharedMessage& Feed::baseline() {
  if (!baseline_) {
    std::uint64_t hash = 0;
    baseline_ = encode_update(protocol::Message::baseline, diff({}, snapshot_), components_, hash);
  }
  return baseline_;
}

SharedMessage Feed::advance(Snapshot next) {
  std::uint64_t hash = hash_;
  SharedMessage delta = encode_update(protocol::Message::delta, diff(snapshot_, next), components_, hash);
  snapshot_ = std::move(next);
  hash_ = hash;
  baseline_.reset();
  return delta;
}

}  // namespace orrery

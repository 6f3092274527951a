#pragma once

#include <optional>
#include <unordered_map>

#include "core/schema/binary.hpp"
#include "net/wire/layout.hpp"

namespace orrery::protocol {

/// A view as the server sent it: with the server's ids, and with its word in the place of each rounded float.
class SentView {
 public:
  struct Touch {
    friend auto operator<=>(const Touch&, const Touch&) = default;

    Entity entity;  ///< Null for a resource.
    std::size_t type = 0;
  };

  SentView(std::span<const SentType> components, std::span<const SentType> resources);

  /// Reads an update's blocks, and lists the rows that they touch. After `Code::bad_data` it is of no more
  /// use.
  void read(ByteReader& in, bool is_baseline, std::vector<Touch>& touched);
  std::uint32_t hash() const { return hash_; }

  bool has(Entity entity) const;
  const Type& type_of(Touch row) const {
    return *(row.entity ? components_ : resources_)[row.type].layout.type;
  }
  /// With real floats. Nothing if the view has no such row.
  std::optional<Value> value_of(Touch row) const;

 private:
  struct Row {
    Value value;
    std::uint32_t hash = 0;
  };
  struct Column {
    Layout layout;
    std::unordered_map<std::uint32_t, Row> rows = {};  ///< By the entity's index, and a resource under 0.
  };
  struct Holder {
    std::uint32_t generation = 0;
    std::uint32_t rows = 0;
  };

  void clear(std::vector<Touch>& touched);
  void read_block(ByteReader& in, std::vector<Touch>& touched);
  Entity read_row(ByteReader& in, Column& column, Change change, std::uint32_t index, std::uint32_t mask);
  void add(ByteReader& in, Column& column, Entity entity);
  void remove(Column& column, std::uint32_t index);
  void rehash(const Layout& layout, Entity entity, Row& row);

  std::vector<Column> components_;
  std::vector<Column> resources_;
  std::unordered_map<std::uint32_t, Holder> holders_;
  std::uint32_t hash_ = 0;
};

}  // namespace orrery::protocol

#include "cli/bots/random_value.hpp"

#include <cstring>
#include <string>

namespace orrery::cli {
namespace {

/// So that a large input still fits in a message.
constexpr int most_list_items = 8;

struct Filler {
  /// Numbers are little-endian, so any width is the start of the widest.
  static void put_integer(const Type& type, void* value, std::int64_t number) {
    std::memcpy(value, &number, type.size);
  }

  void fill_all(const Type& element, void* first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) fill(element, static_cast<std::byte*>(first) + i * element.size);
  }

  void fill(const Type& type, void* value) {
    switch (type.kind) {
      case Kind::boolean:
      case Kind::u8:
      case Kind::u16:
      case Kind::u32:
      case Kind::u64:
        return put_integer(type, value, random.below(2));
      case Kind::i8:
      case Kind::i16:
      case Kind::i32:
      case Kind::i64:
        return put_integer(type, value, std::int64_t{random.below(3)} - 1);
      case Kind::f32:
        *static_cast<float*>(value) = random.uniform(-1, 1);
        return;
      case Kind::f64:
        *static_cast<double*>(value) = random.uniform(-1, 1);
        return;
      case Kind::text:
        *static_cast<std::string*>(value) = "bot" + std::to_string(random.below(100));
        return;
      case Kind::entity:
        *static_cast<Entity*>(value) = random.chance(0.5F) ? own : Entity{};
        return;
      case Kind::enumeration:
        if (type.enumerators.empty()) return;
        return put_integer(type, value, type.enumerators[random.below(type.enumerators.size())].value);
      case Kind::vector:
      case Kind::array:
        return fill_all(*type.element, value, type.length);
      case Kind::list:
      case Kind::optional: {
        const std::size_t count = items_left > 0 ? random.below(type.kind == Kind::list ? 3 : 2) : 0;
        items_left -= static_cast<int>(count);
        type.sequence.resize(type, value, count);
        return fill_all(*type.element, type.sequence.data(value), count);
      }
      case Kind::record:
        for (const Field& field : type.fields)
          fill(*field.type, static_cast<std::byte*>(value) + field.offset);
        return;
      case Kind::quaternion:
      case Kind::opaque:
        return;
    }
  }

  Random& random;
  Entity own;
  int items_left = most_list_items;
};

}  // namespace

Value random_value(const Type& type, Random& random, Entity own) {
  Value value{type};
  Filler{random, own}.fill(type, value.data());
  return value;
}

}  // namespace orrery::cli

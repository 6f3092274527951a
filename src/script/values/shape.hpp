#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <orrery/core/type.hpp>

namespace orrery {
class Game;
struct FieldNotes;
}  // namespace orrery

namespace orrery::script {

/// A type at one place in a record, with all that a write there must check.
struct Shape {
  Shape(const Type& of, std::string shown, const FieldNotes* notes, const Game* game);

  /// Null if there is none.
  const Shape* find(std::string_view field) const {
    for (const Shape& member : members) {
      if (member.name == field) return &member;
    }
    return nullptr;
  }
  /// Throws with the nearest valid name.
  const Shape& member(std::string_view field) const;
  [[noreturn]] void refuse_number(const std::string& number) const;

  const Type* type;
  Kind kind;
  bool is_asset;
  std::uint32_t offset = 0;  ///< In its record.
  std::string name;
  std::string label;  ///< "Health.hp"
  /// Of a number, and within its type. Those of an f32 are rounded to one.
  long double least = 0;
  long double most = 0;
  std::vector<Shape> members;
  std::shared_ptr<const Shape> element;
};

}  // namespace orrery::script

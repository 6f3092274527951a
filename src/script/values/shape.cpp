#include "script/values/shape.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <orrery/core/notes.hpp>
#include <orrery/scene/asset_id.hpp>

#include "core/schema/kinds.hpp"
#include "scene/asset_fields.hpp"
#include "script/messages.hpp"

namespace orrery::script {
namespace {

template <class Number>
void set_range(Shape& shape, const FieldNotes* notes) {
  shape.least = std::numeric_limits<Number>::lowest();
  shape.most = std::numeric_limits<Number>::max();
  const auto limit = [&](double declared, long double whole) -> long double {
    const long double inside =
        std::clamp<long double>(std::is_integral_v<Number> ? whole : declared,
                                std::numeric_limits<Number>::lowest(), std::numeric_limits<Number>::max());
    return static_cast<Number>(inside);
  };
  if (notes && notes->min) shape.least = limit(*notes->min, std::ceil(*notes->min));
  if (notes && notes->max) shape.most = limit(*notes->max, std::floor(*notes->max));
}

template <class Number>
std::string range_text(const Shape& shape) {
  const auto shown = [](long double limit) {
    char letters[32];
    return std::string{letters, std::to_chars(letters, std::end(letters), static_cast<Number>(limit)).ptr};
  };
  std::string range = "from " + shown(shape.least) + " to " + shown(shape.most);
  if (std::is_integral_v<Number>) return "a whole number " + range;
  const bool has_least = shape.least > std::numeric_limits<Number>::lowest();
  const bool has_most = shape.most < std::numeric_limits<Number>::max();
  if (has_least && has_most) return range;
  if (has_least || has_most)
    return has_least ? "at least " + shown(shape.least) : "at most " + shown(shape.most);
  return "a finite " + shape.type->name;
}

}  // namespace

Shape::Shape(const Type& of, std::string shown, const FieldNotes* notes, const Game* game)
    : type(&of), kind(of.kind), is_asset(is_asset_id(of)), label(std::move(shown)) {
  if (kind >= Kind::i8 && kind <= Kind::f64)
    detail::with_number(kind, [&]<class Number>(Number) { set_range<Number>(*this, notes); });
  if (of.element) element = std::make_shared<Shape>(*of.element, label, notes, game);
  if (is_asset || kind != Kind::record) return;
  const TypeNotes* own = game ? notes_of(*game, of) : nullptr;
  for (const Field& field : of.fields) {
    Shape& made = members.emplace_back(*field.type, label + "." + field.name,
                                       own ? own->field(field.name) : nullptr, game);
    made.name = field.name;
    made.offset = field.offset;
  }
}

const Shape& Shape::member(std::string_view field) const {
  if (const Shape* found = find(field)) return *found;
  fail(label + " has no field " + quote(field) + "; " + suggest(field, detail::names_of(members)));
}

void Shape::refuse_number(const std::string& number) const {
  fail(label + " must be " +
       detail::with_number(kind, [&]<class Number>(Number) { return range_text<Number>(*this); }) +
       ", and cannot be " + number);
}

}  // namespace orrery::script

#include <orrery/core/notes.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

#include <orrery/core/error.hpp>

#include "core/schema/kinds.hpp"

namespace orrery {
namespace detail {

/// A service of the game.
struct Notebook {
  std::map<std::string, TypeNotes, std::less<>> types;
  std::vector<Article> articles;
};

}  // namespace detail

using namespace detail;

namespace {

Notebook& notebook(Game& game) {
  if (!game.service<Notebook>()) game.provide(std::make_shared<Notebook>());
  return *game.service<Notebook>();
}

bool is_number(const Type& type) { return type.kind >= Kind::i8 && type.kind <= Kind::f64; }
bool has_elements(const Type& type) { return is_fixed_array(type.kind) || is_sequence(type.kind); }
bool holds_numbers(const Type& type) {
  return has_elements(type) ? holds_numbers(*type.element) : is_number(type);
}

/// Players get a list or an optional whole, so those do not count.
bool holds_floats(const Type& type) {
  if (is_fixed_array(type.kind)) return holds_floats(*type.element);
  return type.kind == Kind::f32 || type.kind == Kind::f64 ||
         std::ranges::any_of(type.fields, [](const Field& field) { return holds_floats(*field.type); });
}

std::string number_text(double number) {
  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), number).ptr};
}

std::string range_text(const FieldNotes& notes) {
  if (notes.min && notes.max) return "from " + number_text(*notes.min) + " to " + number_text(*notes.max);
  return notes.min ? "at least " + number_text(*notes.min) : "at most " + number_text(notes.max.value_or(0));
}

/// A float is held against its limit as a float, so that 0.1 is within "at most 0.1".
template <class Number>
bool within(Number number, const FieldNotes& notes) {
  using Compared = std::conditional_t<std::is_same_v<Number, float>, float, long double>;
  const auto value = static_cast<Compared>(number);
  return (!notes.min || value >= static_cast<Compared>(*notes.min)) &&
         (!notes.max || value <= static_cast<Compared>(*notes.max));
}

/// Postgres cuts longer names, and each of these prefixes belongs to a database or to the store.
void require_table_name(const Type& type, std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  const bool is_reserved =
      name.starts_with("orrery_") || name.starts_with("sqlite_") || name.starts_with("pg_");
  if (name.size() <= 63 && std::ranges::all_of(name, is_plain) && !is_reserved && !type.unsaved) return;
  throw Error{Code::invalid_argument,
              type.name +
                  " cannot have that SQL table; it must be saved, and the table's name must be at most 63 "
                  "printable ASCII characters that do not start with orrery_, sqlite_ or pg_"};
}

class RangeCheck {
 public:
  explicit RangeCheck(const Notebook* book) : book_(book) {}

  void record(const Type& type, const void* value, const TypeNotes* notes) const {
    for (const Field& field : type.fields) {
      const FieldNotes* range = notes ? notes->field(field.name) : nullptr;
      any(*field.type, offset_by(value, field.offset), type,
          range && (range->min || range->max) ? range : nullptr);
    }
  }

  const TypeNotes* notes_for(const Type& type) const {
    if (!book_) return nullptr;
    const auto found = book_->types.find(type.name);
    return found == book_->types.end() ? nullptr : &found->second;
  }

 private:
  void any(const Type& type, const void* value, const Type& owner, const FieldNotes* range) const {
    if (type.kind == Kind::record) return record(type, value, notes_for(type));
    if (has_elements(type) && (range || !holds_numbers(type))) {
      const Elements elements{type, value};
      for (std::size_t at = 0; at < elements.size; ++at) any(elements.type, elements.at(at), owner, range);
    }
    if (!range || !is_number(type)) return;
    if (with_number(type.kind, [&]<class N>(N) { return within(*static_cast<const N*>(value), *range); }))
      return;
    throw Error{Code::invalid_argument, owner.name + "." + range->name + " must be " + range_text(*range) +
                                            ", and cannot be " + to_json(type, value)};
  }

  const Notebook* book_;
};

}  // namespace

const FieldNotes* TypeNotes::field(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &FieldNotes::name);
  return found == fields.end() ? nullptr : &*found;
}

void annotate(Game& game, const Type& type, TypeNotes notes) {
  for (const FieldNotes& field : notes.fields) {
    const Type& held = *type.field(field.name).type;
    const auto refuse = [&](const std::string& why) {
      return Error{Code::invalid_argument, type.name + "." + field.name + " " + why};
    };
    if ((field.min || field.max) && !holds_numbers(held))
      throw refuse("holds no numbers, so give it no range");
    if (field.min && field.max && *field.min > *field.max) throw refuse("has a min above its max; swap them");
    if (field.precision && !holds_floats(held))
      throw refuse("holds no floats outside a list or an optional, so give it no precision");
    if (field.precision && (!std::isfinite(*field.precision) || *field.precision <= 0))
      throw refuse("needs a precision above 0, such as 0.01, and cannot have " +
                   number_text(*field.precision));
  }
  try {
    RangeCheck{nullptr}.record(type, Value{type}.data(), &notes);
  } catch (const Error& error) {
    throw Error{error.code(), std::string{error.what()} + "; give it a default in that range"};
  }
  if (!notes.sql_table.empty()) require_table_name(type, notes.sql_table);
  game.declare(type);
  if (notes.seen_by == SeenBy::all && notes.role == Role::component) game.replicate(type);
  notebook(game).types[type.name] = std::move(notes);
}

const TypeNotes* notes_of(const Game& game, const Type& type) {
  return RangeCheck{game.service<Notebook>().get()}.notes_for(type);
}

void require_in_range(const Game& game, ValueView value) {
  const std::shared_ptr<const Notebook> book = game.service<Notebook>();
  const RangeCheck check{book.get()};
  if (book) check.record(*value.type, value.data, check.notes_for(*value.type));
}

void add_article(Game& game, Article article) {
  std::vector<Article>& articles = notebook(game).articles;
  const auto same = [&](const Article& other) {
    return other.kind == article.kind && other.name == article.name;
  };
  const auto found = std::ranges::find_if(articles, same);
  (found == articles.end() ? articles.emplace_back() : *found) = std::move(article);
}

std::vector<Article> articles_of(const Game& game) {
  const auto book = game.service<Notebook>();
  return book ? book->articles : std::vector<Article>{};
}

}  // namespace orrery

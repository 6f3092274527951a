#pragma once

/// What a game says about its types and rules, for checks, tools and people. Notes are no part of a world's
/// state. Add them while the game is set up, from one thread.

#include <optional>
#include <string>
#include <vector>

#include <orrery/core/game.hpp>
#include <orrery/core/value_view.hpp>

namespace orrery {

/// What a type is for.
enum class Role : std::uint8_t { component, resource, event, signal, input, parameters, action, internal };

/// Who may see a component or an event.
enum class SeenBy : std::uint8_t { server, owner, all };

struct FieldNotes {
  std::string name;
  std::string doc = {};
  /// These two hold for a number, and for each number in a vector, an array, a list or an optional.
  std::optional<double> min = {};
  std::optional<double> max = {};
  std::string was = {};  ///< Its former name.
  /// Players get the floats of this field as whole multiples of it, which takes fewer bytes.
  std::optional<double> precision = {};
};

struct TypeNotes {
  /// Null if the field has none.
  const FieldNotes* field(std::string_view name) const;

  Role role = Role::component;
  std::string doc = {};
  SeenBy seen_by = SeenBy::server;
  std::string was = {};  ///< Its former name.
  std::vector<FieldNotes> fields = {};
  std::string sql_table = {};  ///< A store also keeps the component as an ordinary table of this name.
};

/// Declares a record and replaces its notes. `SeenBy::all` on a component also replicates it. Throws for an
/// unknown field, and for a range that is empty, is not on numbers, or leaves out the field's default.
void annotate(Game& game, const Type& type, TypeNotes notes);
template <class T>
void annotate(Game& game, TypeNotes notes) {
  annotate(game, detail::component_type<T>(), std::move(notes));
}

/// Null if the type has none. They are good until the type is next annotated.
const TypeNotes* notes_of(const Game& game, const Type& type);

/// Throws `Code::invalid_argument`, and names the field, if a number is outside its range, however deep.
void require_in_range(const Game& game, ValueView value);

/// An entry in a game's reference, for what is not a type: a system, a prefab, an agent, an action.
struct Article {
  struct Detail {
    std::string label;
    std::string text;
  };

  std::string kind;  ///< The word that declares it.
  std::string name;
  std::string doc = {};
  std::vector<Detail> details = {};
};

/// Replaces any article of the same kind and name.
void add_article(Game& game, Article article);
/// In the order in which they were first added.
std::vector<Article> articles_of(const Game& game);

}  // namespace orrery

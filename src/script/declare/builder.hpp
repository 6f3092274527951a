#pragma once

#include <memory>

#include "script/declare/fields.hpp"
#include "script/program.hpp"

namespace orrery::script {

/// Adds a script's declarations to a game.
struct Builder {
  /// Calls `add` for each declaration with one of these words, and reports what it throws.
  void each(std::initializer_list<std::string_view> words, FunctionRef<void(const Declaration&)> add) const;
  bool declares(std::string_view word) const;
  bool declares(std::string_view word, std::string_view name) const;
  /// Whether a method of one of these names is called on anything but `self`.
  bool calls(std::initializer_list<std::string_view> methods) const;

  /// Null, once that is reported, if there is none.
  const Named* type(const std::string& name, Role role, Spot spot) const;
  /// The component of a "Component.field", and that field's name. Null, once that is reported, for a mistake.
  std::pair<const Named*, std::string> component_field(const std::string& path, Spot spot) const;
  /// Null if it is not a script's function, or cannot be told from another on its lines.
  const FunctionSyntax* syntax_of(const Callback& function, const Source** source = nullptr) const;
  /// Reports each `parameter.field` that the function has and the record lacks. Parameters count from 0.
  void check_fields(const Callback& function, std::size_t parameter, const Shape& shape) const;

  Game& game;
  std::shared_ptr<Program> program;
  Loading& loading;
  Script& script;
  bool has_physics = false;
  std::set<const Declaration*> repeats = {};  ///< These have been reported, and are passed over.
};

/// Throws if it has none.
const std::string& name_of(const Declaration& declaration);
/// The function that is a declaration's body. Throws if it is not one.
Callback body_function(const Declaration& declaration);

// In the order in which they must run.
void add_settings(Builder& builder);
void add_types(Builder& builder);
void add_prefab_declarations(Builder& builder);
void add_behaviours(Builder& builder);
void add_hooks(Builder& builder);
void add_rooms(Builder& builder);
void add_views(Builder& builder);
void add_controls(Builder& builder);
void add_systems(Builder& builder);
void add_measures(Builder& builder);
void add_migrations(Builder& builder);
void check_calls(Builder& builder);

/// What a `scene` spawns at the start.
std::function<void(World&)> read_scene(Builder& builder, const Declaration& declaration);

}  // namespace orrery::script

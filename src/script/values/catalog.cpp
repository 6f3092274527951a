#include "script/values/catalog.hpp"

#include <algorithm>

#include "script/messages.hpp"

namespace orrery::script {
namespace {

std::string word_for(Role role) {
  constexpr const char* words[] = {"component", "resource", "event",  "signal",
                                   "input",     "resource", "action", "part of the engine"};
  return words[static_cast<int>(role)];
}

std::string with_article(const std::string& word) {
  return (word.find_first_of("aei") == 0 ? "an " : "a ") + word;
}

Role family_of(Role role) {
  if (role == Role::signal || role == Role::input) return Role::event;
  return role == Role::parameters ? Role::resource : role;
}

bool serves(const Named& named, Role role) {
  return !named.role || family_of(*named.role) == family_of(role);
}

const EngineType* engine_type(std::string_view name) {
  const auto types = engine_types();
  const auto found = std::ranges::find(types, name, [](const EngineType& known) { return known.type->name; });
  return found == types.end() ? nullptr : &*found;
}

}  // namespace

const Named& Catalog::make(const Game& game, const Type& type) const {
  const Type& own = game.declare(type);
  const EngineType* engine = engine_type(type.name);
  std::optional<Role> role = engine && engine->type == &own ? engine->role : std::nullopt;
  if (const TypeNotes* notes = notes_of(game, own); notes && !(engine && engine->type == &own))
    role = notes->role;
  return all_.emplace_back(Named{Shape{type, type.name, nullptr, &game}, &own, role});
}

void Catalog::add(const Game& game, const Type& type) {
  if (!loaded_.contains(type.name)) loaded_.emplace(type.name, &make(game, type));
  has_lower_case_names_ |= type.kind == Kind::record && type.name[0] >= 'a' && type.name[0] <= 'z';
}

const Named* Catalog::serving(std::string_view name, Role role) const {
  const Named* named = find(name);
  return named && serves(*named, role) ? named : nullptr;
}

void Catalog::complete(const Game& game, bool has_physics) {
  has_physics_ = has_physics;
  for (const Type* type : game.types()) add(game, *type);
}

const Named* Catalog::find(std::string_view name, const Game* game) const {
  if (const auto found = loaded_.find(name); found != loaded_.end()) return found->second;
  if (!game) return nullptr;
  const std::scoped_lock lock{mutex_};
  if (const auto found = late_.find(name); found != late_.end()) return found->second;
  const std::vector<const Type*> types = game->types();
  const auto met = std::ranges::find(types, name, &Type::name);
  const Type* type = met == types.end() ? nullptr : *met;
  if (const EngineType* engine = engine_type(name);
      !type && engine && (has_physics_ || engine->part != EngineType::Part::physics)) {
    type = engine->type;
  }
  return type ? late_.emplace(type->name, &make(*game, *type)).first->second : nullptr;
}

std::vector<std::string_view> Catalog::names(Role role) const {
  std::vector<std::string_view> found;
  for (const auto& [name, named] : loaded_) {
    if (serves(*named, role)) found.push_back(name);
  }
  for (const EngineType& engine : engine_types()) {
    const bool usable = has_physics_ || engine.part != EngineType::Part::physics;
    if (usable && engine.role == role && !loaded_.contains(engine.type->name))
      found.push_back(engine.type->name);
  }
  std::ranges::sort(found);
  return found;
}

const Named& Catalog::require(std::string_view name, Role role, const Named* named) const {
  if (named && serves(*named, role)) return *named;
  if (named)
    fail(quote(name) + " is " + with_article(word_for(*named->role)) + ", not " +
         with_article(word_for(role)));
  if (const EngineType* engine = engine_type(name); engine && engine->part == EngineType::Part::physics)
    fail(quote(name) + " is a part of physics; switch that on with `physics {}`");
  fail("there is no " + word_for(role) + " " + quote(name) + "; " + suggest(name, names(role)));
}

}  // namespace orrery::script

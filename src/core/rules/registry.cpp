#include "core/rules/registry.hpp"

#include <ranges>

#include <orrery/core/error.hpp>

#include "core/schema/kinds.hpp"
#include "core/schema/names.hpp"

namespace orrery::detail {
namespace {

constexpr std::size_t max_components = 4096;

/// The same struct seen from two libraries, or a struct and a declaration at run time that matches it.
bool interchangeable(const Type& left, const Type& right) {
  return left.layout == right.layout &&
         (left.cpp_name == right.cpp_name || left.cpp_name.empty() || right.cpp_name.empty());
}

std::string with_origin(const Type& type) {
  return describe(type) + " (" + (type.cpp_name.empty() ? "declared at run time" : type.cpp_name) + ")";
}

/// Throws if a stored enumerator would now mean something else. The types have one shape.
void require_same_meanings(const Type& known, const Type& stored) {
  for (const Enumerator& old : stored.enumerators) {
    const auto found = std::ranges::find(known.enumerators, old.name, &Enumerator::name);
    if (found == known.enumerators.end() || found->value == old.value) continue;
    throw Error{Code::type_conflict, "the data has " + stored.name + "::" + old.name + " as " +
                                         std::to_string(old.value) + ", but this game has it as " +
                                         std::to_string(found->value) + "; give it its old value"};
  }
  if (stored.element) require_same_meanings(*known.element, *stored.element);
  for (std::size_t at = 0; at < stored.fields.size(); ++at)
    require_same_meanings(*known.fields[at].type, *stored.fields[at].type);
}

[[noreturn]] void throw_other_fields(const Type& known, const Type& stored) {
  throw Error{Code::type_conflict, "the data holds " + describe(stored) + ", but this game's is " +
                                       describe(known) + "; load it with the game that wrote it"};
}

[[noreturn]] void throw_conflict(const Type& known, const Type& other) {
  const Type& renamed = other.cpp_name.empty() ? known : other;
  const std::string remedy =
      renamed.cpp_name.empty()
          ? "Declare one under another name"
          : "Rename one: template <> inline constexpr std::string_view orrery::declared_name<" +
                renamed.cpp_name + "> = \"Other" + renamed.name + "\";";
  throw Error{Code::type_conflict, "this game has two different types named " + quote(known.name) + ": " +
                                       with_origin(known) + " and " + with_origin(other) + ". " + remedy};
}

}  // namespace

const Type& Registry::add_type(const Type& type) {
  if (type.kind != Kind::record && !type.unsaved) {
    throw Error{Code::invalid_argument,
                type.name + " cannot be a component, a resource or an event; wrap it in a struct or record"};
  }
  const std::scoped_lock lock{mutex_};
  const Type& known = *by_name_.try_emplace(type.name, &type).first->second;
  if (known.shape != type.shape && from_data_.contains(&known)) throw_other_fields(type, known);
  if (!interchangeable(known, type)) throw_conflict(known, type);
  return types_.insert(type.id, known);
}

const Type& Registry::adopt(const Type& described) {
  std::unique_lock lock{mutex_};
  const auto found = by_name_.find(described.name);
  if (found == by_name_.end()) {
    lock.unlock();
    const Type* native = find_in_catalog(described);
    if (native) require_same_meanings(*native, described);
    const Type& adopted = resolve(native ? *native : described);
    lock.lock();
    if (!native) from_data_.insert(&adopted);
    return adopted;
  }
  const Type& known = *found->second;
  if (known.shape != described.shape) throw_other_fields(known, described);
  require_same_meanings(known, described);
  return known;
}

bool Registry::knows(const Type& type) {
  if (types_.find(type.id)) return true;
  const std::scoped_lock lock{mutex_};
  const auto found = by_name_.find(type.name);
  return found != by_name_.end() && interchangeable(*found->second, type);
}

const Type& Registry::type_named(std::string_view name) {
  {
    const std::scoped_lock lock{mutex_};
    if (const auto found = by_name_.find(name); found != by_name_.end()) return *found->second;
  }
  throw Error{Code::not_found, "the game has no type named " + quote(name) + "; " +
                                   suggest(name, names_of(types())) + " (Game::declare makes one known)"};
}

std::vector<const Type*> Registry::types() {
  const std::scoped_lock lock{mutex_};
  const auto known = std::views::values(by_name_);
  return {known.begin(), known.end()};
}

const Archetype& Registry::archetype(std::vector<const Type*> types) {
  if (types.size() > max_components) throw Error{Code::limit, "an entity has at most 4,096 components"};
  std::ranges::sort(types, {}, &Type::name);
  if (const auto twice = std::ranges::adjacent_find(types); twice != types.end()) {
    throw Error{Code::invalid_argument, "an entity has at most one " + (*twice)->name + "; give it once"};
  }
  const auto id = static_cast<std::uint32_t>(archetypes_.size() + 1);
  const auto [place, is_new] = archetypes_.try_emplace(types, id, type_of<Entity>(), types);
  if (is_new) {
    for (auto& [key, plan] : plans_) plan.consider(place->second);
  }
  return place->second;
}

const Bundle& Registry::bundle(std::vector<const Type*> types) {
  for (const Type*& type : types) type = &resolve(*type);
  const std::scoped_lock lock{mutex_};
  if (const auto found = bundles_.find(types); found != bundles_.end()) return found->second;
  Bundle made{&archetype(types), {}};
  for (const Type* type : types) made.parts.push_back({type, made.archetype->column(*type)});
  return bundles_.emplace(std::move(types), std::move(made)).first->second;
}

const Bundle& Registry::add_bundle(const Signature& signature) {
  std::vector<const Type*> types;
  types.reserve(signature.terms.size());
  for (const Term& term : signature.terms) types.push_back(term.type);
  const Bundle& made = bundle(std::move(types));
  const std::scoped_lock lock{mutex_};
  return signature_bundles_.insert(signature.id, made);
}

const Plan& Registry::plan(Terms terms) {
  std::erase_if(terms, [](const Term& term) { return !selects_rows(term.use) || term.use == Use::entity; });
  std::vector<TermKey> key;
  for (Term& term : terms) {
    term.type = &resolve(*term.type);
    key.emplace_back(term.use, term.slot, term.type);
  }
  const std::scoped_lock lock{mutex_};
  const auto [place, is_new] = plans_.try_emplace(std::move(key), terms);
  if (is_new) {
    for (const auto& [types, known] : archetypes_) place->second.consider(known);
  }
  return place->second;
}

const Plan& Registry::add_plan(const Signature& signature) {
  const Plan& made = plan(signature.terms);
  const std::scoped_lock lock{mutex_};
  return signature_plans_.insert(signature.id, made);
}

const Plan& Registry::holders(const Type& type) {
  if (const Plan* known = holders_.find(type.id)) return *known;
  const Plan& made = plan({{Use::read, 0, &type}});
  const std::scoped_lock lock{mutex_};
  return holders_.insert(type.id, made);
}

const Edge& Registry::add_edge(const Archetype& from, const Type& type) {
  const std::scoped_lock lock{mutex_};
  std::vector<const Type*> types = from.types;
  if (std::erase(types, &type) == 0) types.push_back(&type);
  return from.edges.insert(type.id, edges_.emplace_back(from, archetype(std::move(types)), type));
}

const Archetype& Registry::projection(const Archetype& whole, const Type& type) {
  if (const Archetype* known = whole.projections.find(type.id)) return *known;
  const std::scoped_lock lock{mutex_};
  if (const Archetype* known = whole.projections.find(type.id)) return *known;
  Archetype& made = projections_.emplace_back(whole.id, type_of<Entity>(), std::vector{&type});
  made.key = whole.key;
  made.whole = &whole;
  return whole.projections.insert(type.id, made);
}

}  // namespace orrery::detail

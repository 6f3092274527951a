#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string_view>

#include "core/rules/plan.hpp"

namespace orrery::detail {

/// The types, archetypes and queries that a game has met. It only grows. Any thread may use it, and takes no
/// lock for what is already there.
class Registry {
 public:
  /// The game's own type for that name. Throws `Code::type_conflict` if it has a different one.
  const Type& resolve(const Type& type) {
    const Type* known = types_.find(type.id);
    return known ? *known : add_type(type);
  }
  /// The same for a type that was read from its description, where the layout is free.
  const Type& adopt(const Type& described);
  bool knows(const Type& type);
  const Type& type_named(std::string_view name);
  std::vector<const Type*> types();

  const Bundle& bundle(const Signature& signature) {
    const Bundle* known = signature_bundles_.find(signature.id);
    return known ? *known : add_bundle(signature);
  }
  const Bundle& bundle(std::vector<const Type*> types);

  const Plan& plan(const Signature& signature) {
    const Plan* known = signature_plans_.find(signature.id);
    return known ? *known : add_plan(signature);
  }
  const Plan& plan(Terms terms);

  // These take the game's own types.

  const Edge& edge(const Archetype& from, const Type& type) {
    const Edge* known = from.edges.find(type.id);
    return known ? *known : add_edge(from, type);
  }
  /// The plan that reads one component.
  const Plan& holders(const Type& type);
  /// `whole`, cut down to one of its components.
  const Archetype& projection(const Archetype& whole, const Type& type);

 private:
  using TermKey = std::tuple<Use, std::uint8_t, const Type*>;

  const Type& add_type(const Type& type);
  const Bundle& add_bundle(const Signature& signature);
  const Plan& add_plan(const Signature& signature);
  const Edge& add_edge(const Archetype& from, const Type& type);
  /// Needs the lock.
  const Archetype& archetype(std::vector<const Type*> types);

  IdMap<Type> types_;
  IdMap<Bundle> signature_bundles_;
  IdMap<Plan> signature_plans_;
  IdMap<Plan> holders_;

  std::mutex mutex_;
  std::map<std::string_view, const Type*> by_name_;
  std::map<std::vector<const Type*>, Archetype> archetypes_;
  std::map<std::vector<const Type*>, Bundle> bundles_;
  std::map<std::vector<TermKey>, Plan> plans_;
  std::set<const Type*> from_data_;  ///< Known only from the description in something loaded.
  std::deque<Edge> edges_;
  std::deque<Archetype> projections_;
};

}  // namespace orrery::detail

#include "core/rules/system.hpp"

#include <orrery/core/error.hpp>

#include "core/schema/binary.hpp"
#include "core/schema/names.hpp"

namespace orrery::detail {
namespace {

bool writes_component(Use use) { return use == Use::write || use == Use::write_optional; }

/// Whether `writer` changes something that `other` sees.
bool disturbs(const Term& writer, const Term& other) {
  const bool same = writer.type == other.type && writer.service == other.service;
  const auto sees = [&](auto... uses) { return same && ((other.use == uses) || ...); };
  if (writes_component(writer.use)) {
    return other.use == Use::read_world ||
           sees(Use::read, Use::write, Use::read_optional, Use::write_optional, Use::changes, Use::lookup);
  }
  if (writer.use == Use::write_resource) {
    return other.use == Use::read_world || sees(Use::read_resource, Use::write_resource);
  }
  if (writer.use == Use::write_service) {
    return other.use == Use::read_world || sees(Use::read_service, Use::write_service);
  }
  return writer.use == Use::emit && sees(Use::read_events);
}

void require_alone(const System& system) {
  const char* remedy = nullptr;
  if (system.plan) remedy = "components. Loop with world.each";
  if (system.takes(Use::commands)) remedy = "Commands. Change the world directly";
  if (system.takes(Use::read_resource) || system.takes(Use::write_resource)) {
    remedy = "a Resource. Use world.resource or world.patch_resource";
  }
  if (remedy)
    throw Error{Code::invalid_argument, std::string{"it takes World&, so it cannot also take "} + remedy};
}

}  // namespace

System::System(std::string system_name, SystemFunction system_function, Registry& registry)
    : function(std::move(system_function)),
      name(std::move(system_name)),
      name_hash(hash_text(name)),
      terms(function.signature->terms) {
  try {
    for (Term& term : terms) {
      if (term.type) term.type = &registry.resolve(*term.type);
      if (term.use == Use::read_events || term.use == Use::changes || term.use == Use::emit) {
        const auto repeats = [&](const Term& other) {
          return other.use == term.use && other.type == term.type;
        };
        if (std::ranges::any_of(extras, repeats)) {
          throw Error{Code::invalid_argument, term.type->name + " is asked for twice; ask for it once"};
        }
      }
      uses |= 1U << static_cast<int>(term.use);
      if (!selects_rows(term.use)) extras.push_back(term);
    }
    if (extras.size() < terms.size()) plan = &registry.plan(*function.signature);
    if (exclusive()) require_alone(*this);
  } catch (const Error& error) {
    throw Error{error.code(), "system " + quote(name) + ": " + error.what()};
  }
}

bool System::splittable() const {
  return plan && !takes(Use::write_resource) && !takes(Use::write_service) &&
         !(plan->writes && takes(Use::read_world));
}

bool System::plain() const {
  return std::ranges::all_of(terms, [](const Term& term) {
    return writes_component(term.use) ? term.type->trivial : term.use <= Use::read_world;
  });
}

bool conflict(const System& left, const System& right) {
  if (left.exclusive() || right.exclusive()) return true;
  for (const Term& ours : left.terms) {
    for (const Term& theirs : right.terms) {
      if (disturbs(ours, theirs) || disturbs(theirs, ours)) return true;
    }
  }
  return false;
}

}  // namespace orrery::detail

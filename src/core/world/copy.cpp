/// Copying entities between worlds.

#include <unordered_map>

#include "core/world/deferred.hpp"
#include "core/world/internals.hpp"
#include "core/world/values.hpp"

namespace orrery {

using namespace detail;

namespace {

struct Parcel {
  const Bundle* bundle = nullptr;
  std::vector<Value> values;
};

Parcel pack(Handle entity, const WorldView& from, World& to) {
  Parcel parcel;
  for (const Type* type : from.types_of(entity)) parcel.values.emplace_back(*type, from.get(entity, *type));
  parcel.bundle = &bundle_of(Internals::registry(to), parcel.values);
  return parcel;
}

}  // namespace

std::vector<Handle> copy(EntityList entities, const WorldView& from, World& to) {
  std::vector<Parcel> parcels;
  std::unordered_map<Entity, std::size_t> positions;
  for (std::size_t at = 0; at < entities.size(); ++at) {
    parcels.push_back(pack(entities[at], from, to));
    if (!positions.emplace(entities[at], at).second) {
      throw Error{Code::invalid_argument,
                  "entity " + to_string(entities[at]) + " is listed twice; list it once"};
    }
  }
  State& state = *Internals::writable_state(to);
  require_room(state, entities.size());
  if (!Internals::scope(to)) {
    for (const Parcel& parcel : parcels) prepare_arrivals(state, *parcel.bundle->archetype);
  }

  const Editor editor = Internals::editor(to);
  Scope scope{&to, nullptr};
  Deferred& deferred = Internals::deferred(to);
  std::vector<Handle> copies(entities.size());
  for (Handle& made : copies) made = {deferred.reserve(editor), Internals::lineage(to)};
  const auto remap = [&](Entity& reference) {
    if (const auto found = positions.find(reference); found != positions.end()) {
      reference = copies[found->second];
    } else if (&from != &to) {
      reference = {};
    }
  };
  std::vector<void*> places;
  for (std::size_t at = 0; at < parcels.size(); ++at) {
    for (Value& value : parcels[at].values) visit_entities(value.type(), value.data(), remap);
    places.resize(parcels[at].values.size());
    deferred.commands.spawn(copies[at], *parcels[at].bundle, places.data());
    fill_places(places, parcels[at].values);
  }
  scope.close();
  return copies;
}

}  // namespace orrery

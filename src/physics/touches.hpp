#pragma once

#include "physics/bodies.hpp"

namespace orrery::physics {

struct TouchEvents {
  std::vector<ContactEvent> contacts;
  std::vector<SensorEvent> sensors;
};

/// What each watcher touches. It tests the shapes themselves, since Jolt's contacts leave out sleeping
/// bodies and characters, and it goes by entity, so that replacing a body ends nothing.
class Touches {
 public:
  explicit Touches(const TouchMap& touches);

  /// Whether `update` could find anything.
  bool matter(const Bodies& bodies) const { return !touches_.empty() || !bodies.watchers().empty(); }
  /// Looks again at each pair with an entity that has moved, changed, or lost its body.
  void update(const Bodies& bodies, std::vector<Entity> moved, TouchEvents& events);

  const TouchMap& all() const { return touches_; }
  /// By id.
  std::vector<Entity> of(Entity watcher) const;

 private:
  using Pair = std::pair<Entity, Entity>;

  /// The lower entity first, in order. `moved` is sorted.
  std::vector<Pair> pairs_with(const Bodies& bodies, const std::vector<Entity>& moved) const;
  void update_pair(const Bodies& bodies, const Pair& pair, TouchEvents& events);
  Watch current(const Pair& pair) const;

  TouchMap touches_;
  std::set<Pair> partners_;  ///< Each touching pair, both ways round.
};

}  // namespace orrery::physics

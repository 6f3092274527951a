/// A world's life, and the world as a value.

#include <orrery/core/world.hpp>

#include <cstdio>
#include <cstdlib>

#include "core/schema/json.hpp"
#include "core/schema/names.hpp"
#include "core/world/deferred.hpp"
#include "core/world/internals.hpp"

namespace orrery {

using namespace detail;

namespace {

void require_same_game(const World& world, const Snapshot& snapshot, const std::string& what) {
  const Rules* rules = Internals::rules(snapshot);
  if (!rules || rules == Internals::rules(world)) return;
  throw Error{Code::foreign_handle,
              "the " + what + " is from another game; encode it, and decode it for this one"};
}

}  // namespace

std::optional<Value> parameter_values(const Game& game, std::span<const Parameter> parameters) {
  const Type* type = Internals::rules(game)->parameters;
  if (!type && parameters.empty()) return std::nullopt;
  if (!type) {
    throw Error{Code::not_found, "cannot set " + quote(parameters[0].name) + ": this game has no parameters"};
  }
  Value values{*type};
  for (const Parameter& parameter : parameters)
    set_typed_field(*type, values.data(), parameter.name, parameter.value);
  return values;
}

World::World(const Game& game, const WorldOptions& options) {
  is_world_ = true;
  rules_ = Internals::rules(game);
  rules_->freeze();
  lineage_ = unique_number();
  seed_ = options.seed;
  if (!options.name.empty()) rename(options.name);
  if (options.tick_rate) set_tick_rate(*options.tick_rate);
  const std::optional<Value> parameters = parameter_values(game, options.parameters);
  start(parameters ? &*parameters : nullptr);
}

World::World(const Snapshot& snapshot) : WorldView(snapshot) {
  is_world_ = true;
  if (!rules_) rules_ = std::make_shared<Rules>();
  if (lineage_ == 0) lineage_ = unique_number();
  rules_->freeze();
  if (snapshot.side_states_) Internals::locals(*this).side_states.load(snapshot.side_states_.get());
}

World::World(World&& other) noexcept {
  is_world_ = true;
  rules_ = other.rules_;
  lineage_ = unique_number();
  swap(other);
}

World& World::operator=(World&& other) noexcept {
  World taken{std::move(other)};
  swap(taken);
  return *this;
}

World::~World() = default;

void World::swap(World& other) noexcept {
  if (scope_ || other.scope_ || phase_ != Phase::idle || other.phase_ != Phase::idle) [[unlikely]] {
    std::fputs("orrery: a world was moved or assigned inside its own loop or tick; do it afterwards\n",
               stderr);
    std::abort();
  }
  WorldView::swap(other);
  std::swap(owns_state_, other.owns_state_);
  std::swap(locals_, other.locals_);
  ++life_;
  ++other.life_;
}

void World::start(const Value* parameters) {
  if (parameters) set_resource(*parameters);
  for (const auto& hook : rules_->start_hooks) hook(*this);
}

const std::string& World::name() const {
  static const std::string none;
  return locals_ ? locals_->name : none;
}

void World::rename(std::string name) { Internals::locals(*this).name = std::move(name); }

Snapshot World::light_snapshot() const {
  Internals::require_idle(*this, "snapshot");
  owns_state_ = false;
  return Snapshot{*this};
}

Snapshot World::snapshot() const {
  Snapshot exact = light_snapshot();
  if (locals_) exact.side_states_ = locals_->side_states.save();
  return exact;
}

World World::fork() const {
  Internals::require_idle(*this, "fork");
  return World{snapshot()};
}

World Snapshot::fork() const { return World{*this}; }

void World::adopt(const Snapshot& snapshot) {
  if (locals_ || snapshot.side_states_) Internals::locals(*this).load(snapshot.side_states_.get());
  Internals::replace_state(*this, StateRef::share(&Internals::state(snapshot)));
  tick_ = snapshot.tick();
  seed_ = snapshot.seed();
  ++life_;
}

void World::restore(const Snapshot& snapshot) {
  Internals::require_idle(*this, "restore");
  require_same_game(*this, snapshot, "snapshot");
  adopt(snapshot);
  const std::uint64_t lineage = Internals::lineage(snapshot);
  lineage_ = lineage != 0 ? lineage : unique_number();
}

void World::apply(const Delta& delta) {
  Internals::require_idle(*this, "apply");
  require_same_game(*this, delta.after(), "delta");
  const Snapshot& base = delta.before();
  const bool identical = state_ == &Internals::state(base) && tick_ == base.tick() && seed_ == base.seed();
  if (!identical && hash() != base.hash()) {
    throw Error{Code::wrong_base, "the delta was made from another state (at tick " +
                                      std::to_string(base.tick()) + ") than this world's (at tick " +
                                      std::to_string(tick_) + "); restore its base first"};
  }
  adopt(delta.after());
}

void World::reset() {
  Internals::require_idle(*this, "reset");
  const Type* type = rules_->parameters;
  const std::optional<Value> parameters =
      type ? std::optional{Value{*type, try_resource(*type)}} : std::nullopt;
  const Snapshot before = light_snapshot();
  SideStates side_states;
  if (locals_) std::swap(side_states, locals_->side_states);
  restore({});
  seed_ = before.seed();
  try {
    set_tick_rate(before.tick_rate());
    start(parameters ? &*parameters : nullptr);
  } catch (...) {
    restore(before);
    if (locals_) std::swap(side_states, locals_->side_states);
    throw;
  }
  if (locals_) locals_->dropped.clear();
}

void World::reset(const Snapshot& start) {
  Internals::require_idle(*this, "reset");
  restore(start);
  lineage_ = unique_number();
  if (locals_) locals_->dropped.clear();
}

void World::reseed(std::uint64_t seed) {
  Internals::require_idle(*this, "reseed");
  seed_ = seed;
  ++revision_;
}

}  // namespace orrery

#include "script/api/context.hpp"

#include <orrery/agents/agents.hpp>
#include <orrery/host/rooms.hpp>

#include "agents/cast.hpp"
#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"
#include "script/values/replacements.hpp"

namespace orrery::script {

using detail::Internals;

Claims::Claims(const Game& game) {
  const auto cast = game.service<agents::Cast>();
  if (!cast) return;
  for (const agents::Behaviour& behaviour : cast->behaviours) {
    for (const Type* type : behaviour.claims) claims_.push_back({type, behaviour.name()});
  }
}

void Claims::refuse(const Claim& claim, std::string_view writer) {
  throw Error{Code::misuse, claim.type->name + " belongs to the system agent " + quote(claim.agent) +
                                ", so " + std::string{writer} +
                                " cannot write it; read it, and send the agent a signal"};
}

Tick tick_of(const WorldView& world) {
  return {world.tick(), world.seed(), static_cast<float>(1 / world.tick_rate())};
}

Context::Context(Program& program, Random random)
    : machine_(program.lease()), source_(random), stream_(random) {
  machine_->context = this;
  machine_->begin_budget(program.limits.steps);
}

Context::Context(Program& program, World& world, Tick tick, Random random) : Context(program, random) {
  view_ = live_ = world_ = &world;
  claims_ = &program.claims(world);
  tick_ = tick;
}

Context::Context(Program& program, const WorldView& view, const World* live)
    : Context(program, view.random("read")) {
  view_ = &view;
  live_ = live;
  tick_ = tick_of(view);
}

Context::Context(Program& program, Self& self, const Named& state) : Context(program, Random{0}) {
  view_ = live_ = &self.world();
  self_ = &self;
  state_ = &state;
  tick_ = self.tick();
  entity_ = self.entity();
}

Context::~Context() {
  machine_->end_turn();
  Program& program = machine_->program;
  program.give_back(std::move(machine_));
}

void Context::focus(Entity entity, std::uint64_t key) {
  entity_ = entity;
  stream_ = source_.keyed(key);
}

std::string Context::whereabouts() const {
  if (!view_) return "";
  // A supervised failure becomes an event, and so state, which a world's name is no part of.
  const bool named = live_ && !live_->name().empty() && (!self_ || !machine_->spent().empty());
  return " (" + (named ? "world " + quote(live_->name()) + ", " : "") + "tick " +
         std::to_string(tick_.number) + (entity_ ? ", entity " + to_string(entity_) : "") + ")";
}

void Context::finish_call(const Callback& function, int results) {
  forget_replacements();
  loops_around_call_ = loops_;
  read_results(function, [&] {
    machine_->call(lua_gettop(machine_->lua) - 1, results);
    // Only a `for` closes what `world:each` returns.
    while (loops_ > loops_around_call_) end_loop();
  });
}

void Context::read_results(const Callback& function, FunctionRef<void()> read) const {
  std::string message;
  try {
    return read();
  } catch (const Raised& error) {
    message = error.what();
  } catch (const Error& error) {
    message = error.what();
  }
  if (!machine_->program.folder.origin_of(message)) message = to_string(function.spot) + ": " + message;
  if (!machine_->spent().empty()) throw UnsupervisedError{Code::limit, message + whereabouts()};
  throw Error{Code::invalid_argument, message + whereabouts()};
}

void Context::push_tick() const {
  Machine& machine = *machine_;
  machine.push(Held::tick);
  Tick& shown = machine.shown_tick;
  if (shown.number == tick_.number && shown.dt == tick_.dt && shown.seed == tick_.seed) return;
  shown = tick_;
  push_contents(machine, -1);
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(tick_.number));
  machine.set_field("number");
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(tick_.seed));
  machine.set_field("seed");
  lua_pushnumber(machine.lua, tick_.dt);
  machine.set_field("dt");
  lua_pop(machine.lua, 1);
}

const WorldView& Context::view() const {
  if (!view_) fail("slow work sees no world; put what it needs in its request");
  return *view_;
}

const World& Context::live_world() const {
  if (!live_) fail("a view rule, a measure, an ending or slow work cannot ask this of a world");
  return *live_;
}

World& Context::world(std::string_view deed) const {
  if (world_) return *world_;
  fail("cannot " + std::string{deed} +
       (self_ ? " in an agent; emit an event, and do it in on_event"
              : " here: view rules, conditions and measures only read"));
}

Self& Context::agent() const {
  if (!self_) fail("only an agent can do that");
  return *self_;
}

Random& Context::random() { return self_ ? self_->random() : stream_; }

const Named* Context::find_type(std::string_view name) const {
  const Catalog& catalog = machine_->program.catalog;
  if (const Named* named = catalog.find(name); named || !view_) return named;
  machine_->charge(1000);
  const Game game = view().game();
  return catalog.find(name, &game);
}

const Named& Context::type(std::string_view name, Role role) const {
  return machine_->program.catalog.require(name, role, find_type(name));
}

Value Context::message_at(int index, Role role) const {
  machine_->charge(200);
  const Named& named =
      type(machine_->text(index, role == Role::signal ? "a signal's name" : "an event's name"), role);
  return make_value(*machine_, index + 1, named.shape);
}

const void* Context::find(Entity entity, const Named& named) const {
  if (self_) return self_->try_get(entity, *named.own);
  const detail::State& state = Internals::state(view());
  const detail::Location* location = state.locate(entity);
  return location ? component_at(*state.table(location->archetype), *named.own, location->row) : nullptr;
}

const void* Context::get(Entity entity, const Named& named) const {
  if (const void* value = find(entity, named)) return value;
  fail("the entity " + to_string(entity) +
       (view().alive(entity)
            ? " has no " + named.own->name + " any longer"
            : " is gone, and its " + named.own->name + " with it; check entity:alive() first"));
}

void Context::require_unclaimed(Entity entity, const Named& named) const {
  if (claims_ && (!entity || entity != newcomer_)) claims_->require_free(*named.own, "a system or a hook");
}

void* Context::edit(Entity entity, const Named& named) {
  if (self_) return self_->edit(entity, *named.own);
  require_unclaimed(entity, named);
  detail::State& state = *Internals::writable_state(world_ ? *world_ : world("write " + named.own->name));
  const detail::Location* location = state.locate(entity);
  const int column = location ? state.table(location->archetype)->column(named.own->id) : detail::no_column;
  if (column < 0) return const_cast<void*>(get(entity, named));  // It throws, unless this is a tag.
  return writable_value(writable_table(state, location->archetype), column, location->row);
}

void Context::set(Entity entity, const Named& named, Value value) {
  if (self_) return self_->set(entity, value);
  require_unclaimed(entity, named);
  world("set a component").set(entity, std::move(value));
  removals_.erase({entity, named.own->name});
}

void Context::remove(Entity entity, const Named& named) {
  if (self_) return self_->remove(entity, *named.own);
  require_unclaimed(entity, named);
  World& changed = world("remove a component");
  if (loops_ == 0) return changed.remove(entity, *named.own);
  removals_.emplace(entity, named.own->name);
}

void Context::despawn(Entity entity) {
  if (self_ && entity == self_->entity()) return self_->despawn();
  if (self_) fail("an agent despawns only its own entity; send a signal to the other, or emit an event");
  World& changed = world("despawn");
  if (!changed.alive(entity)) return;
  if (loops_ == 0) return changed.despawn(entity);
  doomed_.insert(entity);
}

void Context::end_loop() {
  if (--loops_ > 0) return;
  for (const auto& [entity, name] : std::exchange(removals_, {})) {
    if (alive(entity)) remove(entity, *find_type(name));
  }
  for (const Entity entity : std::exchange(doomed_, {})) despawn(entity);
}

void Context::end_own_loop() {
  if (loops_ > loops_around_call_) end_loop();
}

/// A world from before a reload may lack one of the script's resources, which then has its default. So
/// has the `RoomState` of a world that is none, for the same rules to run in it.
const void* Context::find_resource(const Named& named) const {
  const void* value = view().try_resource(*named.own);
  static const RoomState no_room;
  if (!value && named.own == &type_of<RoomState>()) return &no_room;
  if (!value) return named.role ? named.shape.type->prototype : nullptr;
  return self_ ? self_->resource(*named.own) : value;
}

const void* Context::resource(const Named& named) const {
  if (const void* value = find_resource(named)) return value;
  fail("the world has no resource " + named.own->name);
}

void* Context::edit_resource(const Named& named) {
  if (self_) return self_->edit_resource(*named.own);
  require_unclaimed({}, named);
  World& changed = world_ ? *world_ : world("write " + named.own->name);
  if (!changed.try_resource(*named.own)) changed.set_resource(Value{*named.shape.type});
  return writable_values(*Internals::writable_state(changed), {detail::CellKind::resource, named.own}).at(0);
}

}  // namespace orrery::script

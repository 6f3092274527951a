#pragma once

#include <set>

#include <orrery/core/notes.hpp>
#include <orrery/core/world.hpp>

#include "script/machine/machine.hpp"

namespace orrery {
class Self;
}

namespace orrery::script {

class Claims;
struct Named;

/// One turn of a rule: it has a machine and a budget, and is the script's only way to the world.
class Context {
 public:
  /// For a system or a hook, which may write all that no system agent claims.
  Context(Program& program, World& world, Tick tick, Random random);
  /// For a condition or a measure, which only read. `live` is the same world, unless that is a snapshot.
  Context(Program& program, const WorldView& view, const World* live);
  /// For an agent's handler, which writes only through its `Self`.
  Context(Program& program, Self& self, const Named& state);
  /// For slow work, which sees no world.
  Context(Program& program, Random random);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  Machine& machine() const { return *machine_; }

  /// These let a rule give claimed types their first values: anywhere in a new world, or on one new entity.
  void set_up_world() { claims_ = nullptr; }
  void set_up(Entity entity) { newcomer_ = entity; }

  /// Names the entity in errors, and starts the random stream of this key.
  void focus(Entity entity, std::uint64_t key);
  /// `push` gives the arguments. The results stay on the stack until the next call.
  template <class Push>
  void run(const Callback& function, int results, Push push) {
    lua_settop(machine_->lua, 0);
    machine_->push_kept(function.slot);
    push();
    finish_call(function, results);
  }
  /// Runs `read`, and blames the function for what that throws.
  void read_results(const Callback& function, FunctionRef<void()> read) const;
  void push_tick() const;

  // What the rule has

  const WorldView& view() const;
  const World& live_world() const;
  /// Throws unless the rule may do anything. `deed` reads on from "cannot".
  World& world(std::string_view deed) const;
  Self* self() const { return self_; }
  Self& agent() const;
  const Named& state() const { return *state_; }
  const Tick& tick() const { return tick_; }
  Random& random();
  /// Null if there is none.
  const Named* find_type(std::string_view name) const;
  const Named& type(std::string_view name, Role role) const;
  /// The type that the argument names, with the fields in the next.
  Value message_at(int index, Role role) const;

  // Components and resources. An address is good until the next write.

  bool alive(Entity entity) const { return view().alive(entity) && !doomed_.contains(entity); }
  const void* find(Entity entity, const Named& named) const;
  const void* get(Entity entity, const Named& named) const;
  void* edit(Entity entity, const Named& named);
  void set(Entity entity, const Named& named, Value value);
  void remove(Entity entity, const Named& named);
  void despawn(Entity entity);
  const void* find_resource(const Named& named) const;
  const void* resource(const Named& named) const;
  void* edit_resource(const Named& named);

  /// Despawns and removals wait for the end of the outermost loop.
  void begin_loop() { ++loops_; }
  void end_loop();
  /// For the script, which can end only those that it has begun in this call.
  void end_own_loop();

 private:
  void finish_call(const Callback& function, int results);
  std::string whereabouts() const;
  /// A null entity stands for the resource.
  void require_unclaimed(Entity entity, const Named& named) const;

  PlainLocale locale_;
  std::unique_ptr<Machine> machine_;
  const WorldView* view_ = nullptr;
  const World* live_ = nullptr;
  World* world_ = nullptr;
  Self* self_ = nullptr;
  const Named* state_ = nullptr;
  const Claims* claims_ = nullptr;
  Entity newcomer_;
  Tick tick_;
  Entity entity_;
  Random source_;
  Random stream_;
  int loops_ = 0;
  int loops_around_call_ = 0;
  std::set<Entity> doomed_;
  std::set<std::pair<Entity, std::string_view>> removals_;
};

/// For a hook or a measure, whose tick is as long as the world's.
Tick tick_of(const WorldView& world);

}  // namespace orrery::script

#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <orrery/core/delta.hpp>
#include <orrery/core/entity_list.hpp>
#include <orrery/core/error.hpp>
#include <orrery/core/side_state.hpp>
#include <orrery/core/snapshot.hpp>
#include <orrery/core/usage.hpp>
#include <orrery/core/value_view.hpp>
#include <orrery/core/world_view.hpp>

namespace orrery {

namespace detail {
struct Deferred;
struct Locals;
struct Settled;
/// What a world is in the middle of: nothing, systems that share it, or a system that has it alone.
enum class Phase : std::uint8_t { idle, shared, exclusive };
}  // namespace detail

/// One field of the game's parameters. The value is JSON; text and enumerators may go without quotes.
struct Parameter {
  std::string name;
  std::string value;
};

/// The game's parameters with these fields set, or nothing if it has none. Throws for a wrong name or value.
std::optional<Value> parameter_values(const Game& game, std::span<const Parameter> parameters);

struct WorldOptions {
  std::uint64_t seed = 0;
  std::string name = {};  ///< For messages and start hooks. It is not part of the state.
  std::vector<Parameter> parameters = {};
  std::optional<double> tick_rate = {};  ///< The default is the game's.
};

/// How a caller looks into one tick.
struct TickWatch {
  /// Is set to the thread time of each system, in the order of `World::systems`.
  std::vector<double>* system_seconds = nullptr;
  /// Reads the world once the last system has run. If it throws, the tick fails and is undone.
  const FunctionRef<void(const World&)>* check = nullptr;
};

struct DroppedCommands {
  std::string system;  ///< Empty for a loop outside any system.
  std::uint64_t count = 0;
};

/// Entities, components and resources under a game's rules. One thread at a time may use a world, even to
/// read it or take a snapshot; other threads use snapshots.
///
/// Inside `each` or `patch`, a spawn, a despawn, an add and a remove wait for the end of the outermost one,
/// as does a `set` of a component that a running loop takes as const. If the loop throws, they are cancelled.
class World : public WorldView {
 public:
  /// Runs the game's start hooks.
  explicit World(const Game& game, const WorldOptions& options = {});
  /// Leaves `other` empty. Moving or assigning a world inside its own loop or tick ends the program.
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  const std::string& name() const;
  void rename(std::string name);

  // Entities and components

  template <class... Components>
  Handle spawn(Components... components) {
    void* places[sizeof...(Components) + 1];
    const Entity entity = place_entity(detail::bundle_signature<Components...>(), places);
    detail::move_into(places, components...);
    return {entity, lineage_};
  }
  Handle spawn_values(std::span<const Value> components);
  /// Throws `Code::dead_entity` if it is already dead, as do `set`, `patch` and `remove`.
  void despawn(Handle entity);

  /// Adds or overwrites.
  template <class T>
  void set(Handle entity, T component) {
    void* place = place_component(entity, detail::component_type<T>());
    detail::move_into(&place, component);
  }
  void set(Handle entity, Value component);

  /// `edit(T&)`. The reference must not outlive the call.
  template <class T = void, class F>
  void patch(Handle entity, F&& edit) {
    using Component = typename detail::Patched<T, F>::type;
    auto& component = *static_cast<Component*>(writable(entity, detail::component_type<Component>()));
    detail::Scope scope{this, nullptr};
    edit(component);
    scope.close();
  }

  /// Does nothing if the entity lacks the component.
  template <class T>
  void remove(Handle entity) {
    remove(entity, detail::component_type<T>());
  }
  void remove(Handle entity, const Type& type);

  /// As `WorldView::each`, and `T&` and `T*` write.
  template <class F>
  void each(F&& visit) {  // NOLINT(bugprone-derived-method-shadowing-base-method): the const ones stay.
    loop(visit);
  }
  void each(const Query& query, FunctionRef<void(const Rows&)> visit);
  using WorldView::each;

  // In bulk. A list with a dead entity in it is refused whole.

  /// `count` entities, each with a copy of these components.
  template <class... Components>
  std::vector<Entity> spawn_many(std::size_t count, const Components&... components) {
    return spawn_columns(detail::bundle_signature<Components...>(), count, {{&components, repeated}...});
  }
  /// An entity for each element of these vectors or spans, which have one length.
  template <class First, class... Rest>
  std::vector<Entity> spawn_from(const First& first, const Rest&... rest) {
    return spawn_columns(detail::bundle_signature<typename First::value_type, typename Rest::value_type...>(),
                         first.size(), {{first.data(), first.size()}, {rest.data(), rest.size()}...});
  }
  void despawn_many(EntityList entities);
  template <class T>
  void set_many(EntityList entities, const T& component) {
    set_many(entities, Value{detail::component_type<T>(), &component});
  }
  void set_many(EntityList entities, const Value& component);
  template <class T>
  void remove_many(EntityList entities) {
    remove_many(entities, detail::component_type<T>());
  }
  void remove_many(EntityList entities, const Type& type);

  // Over a whole query, a table at a time

  void despawn_all(const Query& query);
  template <class T>
  void set_all(const Query& query, const T& component) {
    set_all(query, Value{detail::component_type<T>(), &component});
  }
  void set_all(const Query& query, const Value& component);
  template <class T>
  void remove_all(const Query& query) {
    remove_all(query, detail::component_type<T>());
  }
  void remove_all(const Query& query, const Type& type);

  // Resources: at most one value of a type, part of the state

  template <class T>
  void set_resource(const T& value) {
    set_resource(Value{detail::component_type<T>(), &value});
  }
  void set_resource(const Value& value);
  template <class T = void, class F>
  void patch_resource(F&& edit) {
    using Patched = typename detail::Patched<T, F>::type;
    auto& value = *static_cast<Patched*>(writable_resource(detail::component_type<Patched>()));
    detail::Scope scope{this, nullptr};
    edit(value);
    scope.close();
  }
  template <class T>
  void remove_resource() {
    remove_resource(detail::component_type<T>());
  }
  void remove_resource(const Type& type);

  // Services: things that are not values. A fork starts with the game's alone.

  template <class T>
  void provide(std::shared_ptr<T> service) {
    provide(detail::service_name<T>(), std::move(service));
  }
  /// This world's, or else the game's. Throws `Code::not_found`. It is good until it is replaced.
  template <class T>
  T& service() const {
    return *static_cast<T*>(service(detail::service_name<T>()));
  }

  /// Drops this world's own services, and first its side states, which may use them. Not inside a tick.
  void drop_services();

  /// A module's `SideState` in this world. Where there is none yet, `make` builds it from the bytes that
  /// the last one saved, or from null if it must start cold.
  SideState& side_state(std::string_view name,
                        FunctionRef<std::unique_ptr<SideState>(const Bytes* saved)> make);
  /// A module's cache in this world, which starts as `T{}` and has no effect on the future. Systems on
  /// several threads may ask for it at once, so it needs a lock of its own. It is dropped with side states.
  template <class T>
  T& side_cache() const {
    const auto make = []() -> std::shared_ptr<void> { return std::make_shared<T>(); };
    return *static_cast<T*>(side_cache(detail::service_name<T>(), make));
  }
  /// The light snapshot for such a cache to follow. Between ticks it is the world now, and is refused inside
  /// a loop. In a tick, if the game has a system that takes `World&`, any system may ask: it is the world at
  /// the start, or at the last `settle`.
  Snapshot settled() const;
  /// In a system: when that has ended, `settled` shows the world as it left it.
  void settle();

  // Time

  /// Runs one tick. Systems receive `inputs` as events. If a system throws, the world is as it was before,
  /// and this throws a `TickError`. Memory corruption and endless loops are not contained.
  void step(std::span<const Value> inputs = {});
  /// `step({Jump{}, Impulse{ball, {0, 5, 0}}})`
  void step(std::initializer_list<ValueView> inputs);
  void step(std::span<const Value> inputs, const TickWatch& watch);
  /// Decides `Tick::dt`, and so is part of the state. Not inside a loop or a tick, nor is `reseed`.
  void set_tick_rate(double rate);
  /// Random streams follow this seed from now on. Nothing else changes.
  void reseed(std::uint64_t seed);
  /// Switches a system on or off in this world. The switch is part of the state.
  void enable(std::string_view system, bool on);
  /// Counts commands whose entity had died, by the system that queued them. Not part of the state.
  std::vector<DroppedCommands> dropped_commands() const;

  // Tracking. These visit each block, and each value that holds text or a list.

  MemoryUsage memory() const;
  /// In the order in which they run.
  std::vector<SystemUsage> systems() const;

  // Worlds as values. None of these may be called inside a loop or a tick.

  /// Exact: it carries the side states too.
  Snapshot snapshot() const;
  /// Without the side states, which are costly. This is the one for followers.
  Snapshot light_snapshot() const;
  World fork() const;
  /// The snapshot must be of the same game. The world takes its lineage too.
  void restore(const Snapshot& snapshot);
  /// Throws `Code::wrong_base` unless the world's state is the delta's base.
  void apply(const Delta& delta);
  /// Starts again as a new world with this seed, tick rate and parameters, in a new lineage. Services stay.
  void reset();
  /// Starts again from a snapshot of the same game, in a new lineage. Services stay. It allocates only for a
  /// side state that this world has never had.
  void reset(const Snapshot& start);

 private:
  friend class Snapshot;
  friend class detail::Scope;
  friend struct detail::Internals;

  struct Column {
    const void* data;
    std::size_t size;
  };
  static constexpr std::size_t repeated = ~std::size_t{0};

  explicit World(const Snapshot& snapshot);
  void swap(World& other) noexcept;
  void start(const Value* parameters);
  void adopt(const Snapshot& snapshot);
  Entity place_entity(const detail::Signature& bundle, void** places);
  void* place_component(Handle entity, const Type& type);
  void* writable(Handle entity, const Type& type);
  void* writable_resource(const Type& type);
  std::vector<Entity> spawn_columns(const detail::Signature& bundle, std::size_t count,
                                    std::initializer_list<Column> columns);
  void provide(std::string_view name, std::shared_ptr<void> service);
  void* service(std::string_view name) const;
  void* side_cache(std::string_view name, std::shared_ptr<void> (*make)()) const;

  mutable bool owns_state_ = false;
  detail::Phase phase_ = detail::Phase::idle;
  std::uint16_t life_ = 0;      ///< Changes when the side states are replaced or dropped.
  std::uint32_t revision_ = 0;  ///< Changes at the first write after a snapshot.
  const detail::Scope* scope_ = nullptr;
  detail::Settled* settled_ = nullptr;  ///< Null outside a tick, and in one that no system can read whole.
  std::unique_ptr<detail::Deferred> deferred_;
  std::unique_ptr<detail::Locals> locals_;
};

/// Copies entities into `to`, whole or not at all, and returns the copies in the same order. References among
/// them are remapped. A reference to any other entity becomes null, unless `from` is `to`.
std::vector<Handle> copy(EntityList entities, const WorldView& from, World& to);

}  // namespace orrery

#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <orrery/core/detail/loop.hpp>
#include <orrery/core/detail/storage.hpp>
#include <orrery/core/game.hpp>

namespace orrery {

/// The reading half of a `World` or a `Snapshot`. A reference into a world is good until its next write.
/// Every call but `alive` throws `Code::foreign_handle` for a handle from an unrelated world.
class WorldView {
 public:
  bool alive(Handle entity) const { return accepts(entity) && state_->locate(entity); }
  /// How many entities are alive.
  std::size_t size() const { return state_->live; }
  /// The number of the last tick, or of the one that is running.
  std::uint64_t tick() const { return tick_; }
  std::uint64_t seed() const { return seed_; }
  /// Ticks a second: the game's, unless the world has been given its own.
  double tick_rate() const;
  Game game() const;

  /// Throws `Code::dead_entity` or `Code::not_found`.
  template <class T>
  const T& get(Handle entity) const {
    const T* value = quick_find<T>(entity);
    if (!value) [[unlikely]] {
      value = static_cast<const T*>(find_by_name(entity, &detail::component_type<T>));
      if (!value) explain_absence(entity, &detail::component_type<T>);
    }
    return *value;
  }
  /// Null if the entity is dead or lacks the component.
  template <class T>
  const T* try_get(Handle entity) const {
    const T* value = quick_find<T>(entity);
    return value ? value : static_cast<const T*>(try_get(entity, detail::component_type<T>()));
  }
  template <class T>
  bool has(Handle entity) const {
    return try_get<T>(entity) != nullptr;
  }
  /// Not inside a loop or a tick, where a system takes one as a parameter. While it lives, writes to `T`
  /// copy.
  template <class T>
  Lookup<T> lookup() const {
    return Lookup<T>{directory(detail::component_type<T>())};
  }
  const void* get(Handle entity, const Type& type) const;
  const void* try_get(Handle entity, const Type& type) const;
  /// An entity's components, in the order of their names.
  std::span<const Type* const> types_of(Handle entity) const;

  /// Calls `visit` for each entity that has what its parameters ask for: `const T&`, `const T*`, `Entity`,
  /// `With`, `Without` and `Tick`.
  template <class F>
  void each(F&& visit) const {
    static_assert(!detail::ParametersOf<F>::writes, "This view only reads: take components as const T&");
    loop(visit);
  }
  void each(const Query& query, FunctionRef<void(const Rows&)> visit) const;
  std::size_t count(const Query& query) const;
  std::vector<Entity> entities(const Query& query) const;

  /// Throws `Code::not_found`.
  template <class T>
  const T& resource() const {
    return *static_cast<const T*>(resource(detail::component_type<T>()));
  }
  template <class T>
  const T* try_resource() const {
    return static_cast<const T*>(try_resource(detail::component_type<T>()));
  }
  const void* resource(const Type& type) const;
  const void* try_resource(const Type& type) const;

  /// What systems emitted during the last tick.
  template <class T>
  std::span<const T> events() const {
    const detail::EventSpan found = events(detail::component_type<T>());
    return {static_cast<const T*>(found.data), found.size};
  }

  /// False for a system that is switched off in this world.
  bool enabled(std::string_view system) const;

  /// A stream keyed by the seed, the tick and `name`, for code outside systems.
  Random random(std::string_view name) const;

  /// Covers everything that decides the future. Equal in every process with the same `hash_version`.
  std::uint64_t hash() const;
  static constexpr std::uint32_t hash_version = 1;

 protected:
  WorldView() noexcept;
  WorldView(const WorldView& other) noexcept;
  WorldView& operator=(const WorldView& other) noexcept;
  ~WorldView();
  void swap(WorldView& other) noexcept;

  bool accepts(Handle entity) const { return entity.lineage == 0 || entity.lineage == lineage_; }
  const detail::Plan& plan(const detail::Signature& signature) const;
  const detail::Plan& plan(const Query& query) const;

  template <class F>
  [[gnu::always_inline]] void loop(F& visit) const {
    using Parameters = detail::ParametersOf<F>;
    static_assert(Parameters::in_loops, "A loop takes components, Entity, With, Without and Tick");
    detail::Loop rows{*this, plan(Parameters::signature())};
    while (rows.next()) Parameters::call(visit, rows.batch);
  }

  detail::State* state_;
  std::uint64_t lineage_ = 0;
  std::uint64_t tick_ = 0;
  std::uint64_t seed_ = 0;
  std::shared_ptr<detail::Rules> rules_;
  bool is_world_ = false;

 private:
  friend class detail::Loop;
  friend struct detail::Internals;

  detail::EventSpan events(const Type& type) const;
  std::shared_ptr<const detail::Directory> directory(const Type& type) const;
  /// The state, of which a world gives up its ownership, so that its next write to a block resets or copies
  /// it.
  const detail::State& settled_state(std::string_view call) const;

  /// For a `T` that the game knows as another `Type`. Since one of these two writes nothing that the caller
  /// can see and the other never returns, a loop of `get` calls keeps the world's directory in registers.
  [[gnu::pure, gnu::cold]] const void* find_by_name(Handle entity, const Type& (*type)()) const noexcept;
  [[noreturn]] void explain_absence(Handle entity, const Type& (*type)()) const;

  /// The common case, inline. Null leaves the answer to the general path.
  template <class T>
  const T* quick_find(Handle entity) const {
    const detail::Location* location = state_->find(entity);
    if (!location || !accepts(entity)) return nullptr;
    const detail::Table& table = *state_->tables()[location->archetype].get();
    const std::int16_t column = table.column(detail::quick_id<T>);
    if (column < 0) return nullptr;
    const T* value = table.at<T>(static_cast<std::uint32_t>(column), location->row);
    if (!value) __builtin_unreachable();
    return value;
  }
};

}  // namespace orrery

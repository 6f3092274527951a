#pragma once

#include <orrery/core/world.hpp>

#include "core/rules/rules.hpp"
#include "core/world/locals.hpp"

namespace orrery::detail {

struct Deferred;
class Mail;

[[noreturn]] void throw_dead(Entity entity);
[[noreturn]] void throw_missing(Entity entity, const Type& type);
[[noreturn]] void throw_shared_write();
[[noreturn]] void throw_read_by_loop(const Type& type);
[[noreturn]] void throw_busy(const World& world, std::string_view call);

/// What `World::settled` shows during a tick, and where `emit` leaves its events.
struct Settled {
  const State* state;
  Mail* mail;
  StateRef held{};  ///< Once `state` is no longer the tick's checkpoint.
  bool wanted = false;
};

/// The private parts of the public classes, for the rest of the core.
struct Internals {
  static const State& state(const WorldView& view) { return *view.state_; }
  static std::uint64_t lineage(const WorldView& view) { return view.lineage_; }
  /// Null for `Snapshot{}`.
  static Rules* rules(const WorldView& view) { return view.rules_.get(); }
  static const std::shared_ptr<Rules>& rules(const Game& game) { return game.rules_; }
  static Registry& registry(const World& world) { return world.rules_->registry; }
  static Phase& phase(World& world) { return world.phase_; }
  static std::uint64_t& tick(World& world) { return world.tick_; }
  static Settled*& settled(World& world) { return world.settled_; }
  static const Scope* scope(const World& world) { return world.scope_; }
  static const SavedSideStates* side_states(const Snapshot& snapshot) { return snapshot.side_states_.get(); }

  static Snapshot make_snapshot(const Game& game, StateRef state, std::uint64_t lineage, Tick tick,
                                std::shared_ptr<const SavedSideStates> side_states);

  /// Null until something needs them.
  static Locals* existing_locals(const World& world) { return world.locals_.get(); }
  static Locals& locals(World& world);
  static Deferred& deferred(World& world);
  /// Throws `Code::not_found`.
  static std::shared_ptr<void> service(const World& world, std::string_view name);

  /// Every write starts here. Throws `Code::misuse` while systems share the world.
  static State*& writable_state(World& world) {
    if (world.phase_ == Phase::shared) [[unlikely]] {
      throw_shared_write();
    }
    if (!world.owns_state_) [[unlikely]] {
      own_state(world.state_);
      world.owns_state_ = true;
      ++world.revision_;
    }
    return world.state_;
  }
  /// For the tick, which owns the state before it lets systems share it.
  static State& owned_state(World& world) { return *world.state_; }
  static Editor editor(World& world) { return {writable_state(world), world.rules_->generation_limit}; }

  /// After this the state does not change: the world's next write goes to a copy, if anyone still holds it.
  static StateRef share_state(const World& world) {
    world.owns_state_ = false;
    return StateRef::share(world.state_);
  }
  static void replace_state(World& world, StateRef state) noexcept {
    release(std::exchange(world.state_, state.detach()));
    world.owns_state_ = false;
    ++world.revision_;
  }
  /// After this, the world's next write changes its revision.
  static std::uint32_t mark_revision(const World& world) {
    world.owns_state_ = false;
    return world.revision_;
  }
  static std::uint32_t revision(const World& world) { return world.revision_; }
  static std::uint16_t life(const World& world) { return world.life_; }

  static void require_idle(const World& world, std::string_view call) {
    if (world.scope_ || world.phase_ != Phase::idle) [[unlikely]] {
      throw_busy(world, call);
    }
  }

  /// Null for a dead entity. Throws for a handle from an unrelated world.
  static const Location* find(const WorldView& view, Handle entity) {
    if (!view.accepts(entity)) [[unlikely]] {
      throw_foreign(entity);
    }
    return view.state_->locate(entity);
  }
  static Location locate(const WorldView& view, Handle entity) {
    const Location* location = find(view, entity);
    if (!location) [[unlikely]] {
      throw_dead(entity);
    }
    return *location;
  }
};

/// Puts a world's state back unless `keep` is called. Never make one inside a loop.
class Checkpoint {
 public:
  /// It costs a copy of each block that is then written, so it can be waived where nothing can throw.
  Checkpoint(World& world, bool needed)
      : world_(world), saved_(needed ? Internals::share_state(world) : StateRef{}) {}
  ~Checkpoint() {
    if (saved_) Internals::replace_state(world_, std::move(saved_));
  }
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  /// Null if it was waived.
  const State* state() const { return saved_.get(); }
  void keep() { saved_ = {}; }

 private:
  World& world_;
  StateRef saved_;
};

}  // namespace orrery::detail

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/migrate.hpp>
#include <orrery/core/workers.hpp>
#include <orrery/core/world.hpp>
#include <orrery/host/messages.hpp>
#include <orrery/host/settings.hpp>
#include <orrery/host/status.hpp>
#include <orrery/host/transfer.hpp>

namespace orrery {

namespace detail {
class Keeper;
class Onlooker;
}  // namespace detail

/// Some of a host's worlds: a name, `labelled("arena")` or `all_worlds`. A parameter only: never store one.
struct Which {
  enum class By : std::uint8_t { name, label, all };

  Which(const char* name) : text(name) {}
  Which(const std::string& name) : text(name) {}
  constexpr Which(std::string_view name_or_label, By kind = By::name) : text(name_or_label), by(kind) {}

  std::string_view text;
  By by = By::name;
};

inline constexpr Which all_worlds{{}, Which::By::all};
inline Which labelled(std::string_view label) { return {label, Which::By::label}; }

/// What became of a message from host code, so far.
struct Receipt {
  std::uint64_t number = 0;
  std::optional<Undelivered> undelivered = {};
};

enum class Subscription : std::uint64_t {};

/// Named worlds, of any games, stepped across the cores. Many small worlds are shared out among the threads,
/// and a large one uses them all; the hashes are the same either way. A tick that fails is undone, and
/// concerns no other world.
///
/// One thread at a time uses a host and its worlds, between ticks. Other threads, and systems, use `post`.
/// A world stays at one address until it is removed or unloaded. Any call but `find`, `load` and the ways to
/// send throws `Code::not_found` for an unknown name.
class Host {
 public:
  using Clock = std::chrono::steady_clock;
  using Handler = std::function<void(const Message&)>;

  explicit Host(unsigned threads = 0);
  explicit Host(const HostOptions& options);
  ~Host();
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  // Coming and going. A name that is empty, or taken here or in the store, throws `Code::invalid_argument`.

  /// A new world. It needs no template, since its start hooks can make it again.
  World& create(std::string name, const Game& game, WorldOptions options = {}, WorldSettings settings = {});
  /// Gives the world this name. If this throws, the caller still has the world.
  World& add(std::string name, World&& world, WorldSettings settings = {});
  /// With the original's settings, but muted and not kept, and without what waits for the original.
  World& fork(std::string_view original, std::string name);
  /// As `find`, but a world that is only in the host's store is loaded. Inputs, messages, transfers and
  /// alarms do this by themselves.
  World* load(std::string_view name);
  /// Hands the world back; the last one takes its place in the list. A store keeps it as it now is.
  World remove(std::string_view name);
  void destroy(Which which);

  // Looking

  /// Null if there is none.
  World* find(std::string_view name);
  const World* find(std::string_view name) const;
  /// A range of `World&`, in the order of adding. Adding or removing a world ends it.
  auto worlds() { return std::views::transform(list(), Dereference<World>{}); }
  auto worlds() const { return std::views::transform(list(), Dereference<const World>{}); }
  std::vector<std::string> names(Which which = all_worlds) const;
  /// How many worlds are neither paused, sleeping nor failed.
  std::size_t running() const;

  WorldStatus status(std::string_view name) const;
  WorldUsage usage(std::string_view name) const;
  /// Null unless the world's state is `failed`.
  const Failure* failure(std::string_view name) const;
  const WorldSettings& settings(std::string_view name) const;

  // Control

  /// These two leave a failed world as it is, and `sleep` a paused one too.
  void pause(Which which);
  void sleep(Which which);
  /// A failed world tries its tick again.
  void resume(Which which);
  /// Back to the template, in a new lineage. What waits for the world is dropped, and only a paused world is
  /// not running afterwards. If a start hook throws, that world and the later ones are as they were.
  void reset(Which which);
  /// Changes the settings of all or, if one's are invalid, of none.
  void configure(Which which, FunctionRef<void(WorldSettings&)> edit);
  /// As `World::set_tick_rate`, which the host would notice only after the next tick.
  void set_tick_rate(Which which, double rate);
  /// In the order of the list. `visit` may add and remove worlds; it does not meet new ones.
  void each(Which which, FunctionRef<void(World&)> visit);

  /// Moves worlds to another game, as `Migration` does: all of them or, if it throws, none. They keep their
  /// addresses, handles, services, settings, templates and what waits for them. A failed one tries again.
  std::vector<MigrationChange> reload(Which which, const Game& game, DataLoss loss = DataLoss::refuse);

  /// As the free function, within the budget of `to`, which it wakes. A failed `to` is refused.
  std::vector<Handle> transfer(const std::vector<Handle>& roots, std::string_view from, std::string_view to,
                               Transfer how = Transfer::move);

  /// Empty unless the worlds wait for the host's store. Then it says why.
  std::string held_up_by() const;

  // Lockstep, as fast as the machine goes. Each way to step returns the new failures.

  /// Steps each running world once.
  std::vector<Failure> step();
  /// Steps these worlds once, also if they are paused or asleep, which they stay. Failed ones are left out.
  std::vector<Failure> step(Which which);
  /// Steps each running world until it is at `tick`. Those that take no messages do not wait for the others.
  std::vector<Failure> step_until(std::uint64_t tick);

  // Real time. It starts at the first of these calls.

  /// Runs until `keep_going` says no. That is asked after each `advance`, and at least 20 times a second
  /// while nothing is due.
  void run(FunctionRef<bool()> keep_going, FunctionRef<void(const Failure&)> on_failure);
  /// Gives one tick to each of the most urgent worlds that are due: a few milliseconds' work. It never waits.
  std::vector<Failure> advance();
  /// When `advance` next has work.
  Clock::time_point next_due();
  /// The worst of any world, and the sum over all that there have been.
  Seconds lag() const;
  std::uint64_t skipped_ticks() const;

  // Inputs and messages. They reach a world at its next tick, and wake it if it sleeps.

  /// Systems receive it as `Events<T>`. False if the world's queue is full.
  [[nodiscard]] bool input(std::string_view name, ValueView value) {
    return input(name, Value{*value.type, value.data});
  }
  [[nodiscard]] bool input(std::string_view name, Value&& value);
  Receipt send(std::string world, ValueView payload);
  Receipt publish(std::string topic, ValueView payload);
  Receipt broadcast(ValueView payload);
  Receipt reply(const Message& message, ValueView payload);
  /// The world gets the message when the wall clock reaches `time`. False if it takes no messages, or has too
  /// many alarms.
  [[nodiscard]] bool send_at(std::string_view world, WallTime time, ValueView payload);

  /// Handlers run between ticks, on the host's thread, and may do anything to the host but step it. What one
  /// throws comes out of the host's call, and the next call goes on from there.
  Subscription subscribe(std::string topic, Handler handler);
  /// For what is sent to host code or to all, and for replies.
  Subscription listen(Handler handler);
  void unsubscribe(Subscription subscription);

  // Threads

  /// From any thread. `work` runs on the host's thread before the next tick, and may do anything to the host
  /// but step it. The future has what it throws. A system must not wait for it.
  std::future<void> post(std::function<void(Host&)> work);
  /// The host's threads, for other work on its worlds.
  Workers& workers();
  /// How many pieces of agents' slow work wait or run. The answer to any other is among its world's inputs,
  /// or will be before the next tick.
  std::size_t work_in_progress() const;

 private:
  friend class detail::Keeper;
  friend class detail::Onlooker;
  class Parts;
  template <class T>
  struct Dereference {
    T& operator()(World* world) const { return *world; }
  };

  std::span<World* const> list() const;
  /// Throws `Code::misuse` during a tick.
  Parts& parts() const;

  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery

#pragma once

#include <orrery/host/host.hpp>

#include "host/hosted.hpp"

namespace orrery::detail {

class Bus;
class Roster;
struct Missive;

/// What a host asks of its store, and lets it do. All but `tick` is called on the host's thread, between
/// ticks.
class Keeper {
 public:
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;

  /// Throws `Code::invalid_argument` if a stored world has this name.
  virtual void require_free(const std::string& name) = 0;
  /// Throws `Code::invalid_argument` if no stored world can have this name.
  virtual void require_storable(const std::string& name) const = 0;
  /// For a world that is to be kept, and has not come through `restore`.
  virtual void admit(Hosted& hosted) = 0;
  /// These two are for a world that has a `track`.
  virtual void release(Hosted& hosted) = 0;
  virtual void before_edit(Hosted& hosted) = 0;
  /// Null if none is stored, or another node has it.
  virtual Hosted* load(std::string_view name) = 0;
  virtual void load_subscribers(const std::string& topic) = 0;
  /// For a failure of `load` that has no caller to go to.
  virtual void report(const std::string& trouble) = 0;

  /// False if what is for this world must be posted: another node may have it, or earlier mail is on its way.
  virtual bool is_near(const std::string& world) = 0;
  /// With the next commit.
  virtual void post(const std::string& world, Missive missive) = 0;
  /// Posts a message for a topic, or for all, to the worlds that this node does not have.
  virtual void spread(const Message& message) = 0;

  /// The worlds of a round tick in this many runs, each on one thread.
  virtual void begin_round(std::size_t runs) = 0;
  /// In the place of `Hosted::tick`, for a world that has a `track`.
  virtual bool tick(Hosted& hosted, std::size_t run) = 0;
  virtual void end_round() = 0;

  /// Is called when every message has been carried, so that the worlds and what waits for them agree.
  virtual void between_rounds() = 0;
  virtual Host::Clock::time_point next_due() const = 0;
  /// Whether worlds may tick. It waits this long for a yes.
  virtual bool has_room(Host::Clock::duration wait) = 0;
  /// Empty while they may.
  virtual std::string held_up_by() const = 0;
  /// The host is being destroyed.
  virtual void abandon() noexcept = 0;

 protected:
  explicit Keeper(Host& host) : host_(host) {}
  ~Keeper() = default;

  /// Throws `Code::misuse` if the host has one. The worlds that are there are admitted.
  void attach();
  void detach() noexcept;

  /// Brings a stored world in, with what waited for it.
  Hosted& restore(std::string name, World&& world, WorldSettings settings, Waiting waiting);
  /// Takes a world out, and tells nobody: to other worlds it is still there.
  void unload(Hosted& hosted);
  /// These throw `Code::misuse` during a tick.
  std::span<Hosted* const> all() const;
  Hosted* find(std::string_view name) const;
  bool has_slow_work(const Hosted& hosted) const;

  Host& host() const { return host_; }
  Roster& roster() const;
  Bus& bus() const;
  Host::Clock::time_point now() const;
  WallTime wall_time() const;

 private:
  Host& host_;
};

}  // namespace orrery::detail

#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <orrery/host/host.hpp>

#include "host/timetable.hpp"

namespace orrery::detail {

class Keeper;
class Onlooker;

/// A host's worlds: all of them by name, and those that run in a list of their own, so that the others cost
/// nothing.
class Roster {
 public:
  using Clock = std::function<Timetable::Time()>;
  explicit Roster(Clock clock) : clock_(std::move(clock)) {}

  /// Throws `Code::invalid_argument` unless a new world may have this name.
  void require_free(const std::string& name) const;
  /// The world is paused.
  Hosted& add(std::string name, World&& world);
  World remove(Hosted& hosted);

  Hosted* find(std::string_view name) const;
  /// As `find`, but a stored world is loaded.
  Hosted* load(std::string_view name) const;
  /// Null also if the loading fails, which the store then reports.
  Hosted* try_load(std::string_view name) const;
  Hosted& require(std::string_view name) const;
  std::span<Hosted* const> all() const { return all_; }
  std::vector<Hosted*> select(Which which) const;
  std::span<World* const> worlds() const { return worlds_; }
  std::span<Hosted* const> running() const { return running_; }
  std::size_t made_by_rules() const { return made_by_rules_; }

  /// The settings must be valid.
  void configure(Hosted& hosted, WorldSettings settings);
  void set_state(Hosted& hosted, WorldState state);
  void wake(Hosted& hosted);
  /// Makes a change, which must not throw, to what decides when the world is due.
  void repace(Hosted& hosted, FunctionRef<void()> change);

  Timetable::Time now() const { return clock_(); }
  /// Starts real time, if it has not started.
  Timetable& timetable();
  /// Null before real time has started.
  const Timetable* started_timetable() const { return timetable_ ? &*timetable_ : nullptr; }

  Keeper* keeper = nullptr;
  Onlooker* onlooker = nullptr;

 private:
  Clock clock_;
  std::unordered_map<std::string_view, std::unique_ptr<Hosted>> by_name_;
  std::vector<Hosted*> all_;
  std::vector<World*> worlds_;  ///< Those of `all_`.
  std::vector<Hosted*> running_;
  std::optional<Timetable> timetable_;
  std::uint64_t added_ = 0;
  std::size_t made_by_rules_ = 0;
};

}  // namespace orrery::detail

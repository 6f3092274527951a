#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/workers.hpp>
#include <orrery/core/world.hpp>

namespace orrery {

/// Why a world stopped.
struct Failure {
  std::string world;
  std::uint64_t tick = 0;  ///< The tick that threw. The world is at the one before.
  std::string system;      ///< Empty if no system was running.
  std::string message;     ///< What was thrown.
};

/// For people: "world 'w3' failed at tick 50 in system 'move': out of fuel".
std::string to_string(const Failure& failure);

/// Named worlds, of any games, stepped across the cores. Many small worlds are shared out among the threads,
/// and a large one uses them all; the hashes are the same either way. A world whose tick throws stays at its
/// last good tick and is stepped no more, and the rest go on.
///
/// One thread at a time may use a host. `add` and `remove` move worlds, so they end any reference to one.
class Host {
 public:
  /// 0 means a thread for each core.
  explicit Host(unsigned threads = 0) : workers_(threads) {}

  /// Gives the world this name. Throws `Code::invalid_argument` if the name is empty or taken.
  World& add(std::string name, World world);
  /// Hands the world back; the last one takes its place in the list. Throws `Code::not_found`.
  World remove(std::string_view name);

  /// Null if there is none.
  World* find(std::string_view name);
  const World* find(std::string_view name) const;
  /// In the order of adding, failed ones too.
  std::span<World> worlds() { return worlds_; }
  std::span<const World> worlds() const { return worlds_; }
  /// Null for a world that has not failed. Throws `Code::not_found`.
  const Failure* failure(std::string_view name) const;

  /// Steps each world once. Returns the new failures, in the order of the list.
  std::vector<Failure> step();
  /// Steps each world until it is at `tick`. One that is there already, or past it, is left alone.
  std::vector<Failure> step_until(std::uint64_t tick);

  /// The host's threads, for other work on its worlds.
  Workers& workers() { return workers_; }

 private:
  using Places = std::map<std::string, std::size_t, std::less<>>;

  Places::const_iterator require(std::string_view name) const;
  template <class Advance>
  std::vector<Failure> advance_all(const Advance& advance);

  Workers workers_;
  Places places_;
  // One element a world. They are apart so that a step reads no more than it needs.
  std::vector<World> worlds_;
  std::vector<std::unique_ptr<Failure>> failures_;
  std::vector<Places::iterator> entries_;
};

}  // namespace orrery

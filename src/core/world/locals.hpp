#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include <orrery/core/function_ref.hpp>
#include <orrery/core/side_state.hpp>

#include "core/rules/services.hpp"

namespace orrery::detail {

struct SavedSideStates {
  std::map<std::string, std::shared_ptr<const Bytes>> by_name;
};

/// A world's side states, each as an object, as bytes, or as both while they agree.
class SideStates {
 public:
  SideState& use(std::string_view name, FunctionRef<std::unique_ptr<SideState>(const Bytes*)> make,
                 bool in_tick);
  /// Null if there are none.
  std::shared_ptr<const SavedSideStates> save();
  void load(const SavedSideStates* saved);
  void end_tick(bool succeeded) noexcept;

 private:
  struct Side {
    std::unique_ptr<SideState> live;
    std::shared_ptr<const Bytes> saved;
    bool used_in_tick = false;
  };
  std::map<std::string, Side, std::less<>> sides_;
};

/// What a world has besides its state.
struct Locals {
  using Counts = std::map<std::string, std::uint64_t>;

  void end_tick(bool succeeded);
  /// Replaces the side states, and drops the side caches.
  void load(const SavedSideStates* saved);

  std::string name;
  Services services;
  SideStates side_states;  ///< After the services, which they may use until they are destroyed.
  Services side_caches;
  std::mutex side_caches_mutex;
  Counts dropped;
  Counts dropped_in_tick;
};

}  // namespace orrery::detail

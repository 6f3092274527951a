#include "physics/solver.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "core/schema/binary.hpp"
#include "physics/checks.hpp"

namespace orrery::physics {
namespace {

/// Jolt's saved state means nothing to another version of it, nor ours to another layout.
constexpr std::uint32_t saved_layout = 1;
constexpr std::uint32_t saved_version =
    saved_layout << 24 | JPH_VERSION_MAJOR << 16 | JPH_VERSION_MINOR << 8 | JPH_VERSION_PATCH;

// Jolt would silently take less. `Bodies` asks it for twice the bodies, and two pairs for each contact.
static_assert(2 * Solver::max_bodies <= JPH::PhysicsSystem::cMaxBodiesLimit);
static_assert(2 * Solver::max_contacts <= JPH::PhysicsSystem::cMaxBodyPairsLimit);
static_assert(Solver::max_contacts <= JPH::PhysicsSystem::cMaxContactConstraintsLimit);

/// A checkpoint is due after as much work as this many steps of every body, or else after so many ticks.
constexpr std::size_t steps_a_checkpoint = 64;
constexpr std::size_t longest_history = 1024;

}  // namespace

Solver::Solver(Setup cold, const Bytes* saved) : checkpoint_(std::move(cold)) {
  ByteReader reader{saved ? ByteView{*saved} : ByteView{}};
  if (saved && reader.fixed<std::uint32_t>() == saved_version) {
    capacity_ = reader.fixed<Capacity>();
    if (capacity_.bodies > max_bodies || capacity_.contacts > max_contacts) refuse_saved_state();
    const ByteView state = reader.raw(reader.remaining());
    checkpoint_.state.assign(state.begin(), state.end());
  }
  make_room_for_bodies(checkpoint_.bodies.empty() ? 1 : std::size_t{checkpoint_.bodies.back().link.id} + 1);
  rewind();
}

Bytes Solver::save() const {
  Bytes bytes;
  ByteWriter writer{bytes};
  writer.fixed(saved_version);
  writer.fixed(capacity_);
  simulation_->save(bytes);
  return bytes;
}

Outcome Solver::advance(Orders new_orders) {
  const Bodies& bodies = simulation_->bodies();
  if (new_orders.edits() == 0 && bodies.awake().empty()) return {};
  const std::size_t added = new_orders.added.size();
  const std::size_t needed = bodies.size() + added;
  const bool grows = needed > capacity_.bodies;
  if (grows || work_ > steps_a_checkpoint * (bodies.size() + 16) || history_.size() >= longest_history)
    checkpoint();
  if (grows) make_room_for_bodies(needed);
  history_.push_back(std::move(new_orders));
  if (grows) rewind();

  // Bodies spawned in one place make a step very slow, so where there could be too many, count them first.
  for (bool crowded = added * added / 2 > max_contacts;; crowded = true) {
    Outcome outcome = simulation_->apply(history_.back());
    const std::size_t pairs = crowded ? simulation_->bodies().count_near_pairs(max_contacts) : 0;
    const bool may_fit = pairs <= std::min(2 * capacity_.contacts, max_contacts);
    if (may_fit && simulation_->step(history_.back(), outcome)) {
      work_ += outcome.work;
      return outcome;
    }
    make_room_for_contacts(pairs);
    rewind();
  }
}

bool Solver::undo_tick() {
  if (history_.size() == kept_) return true;
  history_.resize(kept_);
  rewind();
  return true;
}

void Solver::checkpoint() {
  checkpoint_ = simulation_->setup();
  history_.erase(history_.begin(), history_.begin() + static_cast<std::ptrdiff_t>(kept_));
  kept_ = 0;
  work_ = 0;
}

void Solver::rewind() {
  const auto fits = [&](const Orders& orders) {
    Outcome outcome = simulation_->apply(orders);
    return simulation_->step(orders, outcome);
  };
  for (;; make_room_for_contacts(0)) {
    simulation_.reset();  // First, so that there are never two.
    simulation_ = std::make_unique<Simulation>(checkpoint_, capacity_);
    if (std::ranges::all_of(std::span{history_}.first(kept_), fits)) break;
  }
  if (kept_ > 0) checkpoint();  // So a tick that keeps failing pays for the history once.
}

void Solver::make_room_for_bodies(std::size_t bodies) {
  if (bodies > max_bodies) {
    refuse(std::format("a world holds at most {} bodies, and this one needs {}. Split it up", max_bodies,
                       bodies),
           Code::limit);
  }
  capacity_.bodies = std::max(capacity_.bodies, std::bit_ceil(static_cast<std::uint32_t>(bodies)));
  capacity_.contacts = std::max(capacity_.contacts, std::min(4 * capacity_.bodies, max_contacts));
}

/// At least doubles it.
void Solver::make_room_for_contacts(std::size_t contacts) {
  if (contacts > max_contacts || capacity_.contacts == max_contacts) {
    refuse(std::format("more than {} pairs of this world's bodies touch or overlap. Spread them out",
                       max_contacts),
           Code::limit);
  }
  const std::uint32_t wanted = std::max(static_cast<std::uint32_t>(contacts), capacity_.contacts);
  capacity_.contacts = std::min(2 * std::bit_ceil(wanted), max_contacts);
}

}  // namespace orrery::physics

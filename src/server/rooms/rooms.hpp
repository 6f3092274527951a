#pragma once

#include <unordered_map>
#include <unordered_set>

#include "host/onlooker.hpp"
#include "server/rooms/live_room.hpp"

namespace orrery::server {

/// The rooms of this node, which follow its host's worlds, and the cards of all others.
class Rooms final : private detail::Onlooker {
 public:
  /// `room` is null unless it is loaded here. `node` is 0 if no node has it.
  using Visit = FunctionRef<void(const RoomCard& card, LiveRoom* room, store::NodeId node)>;

  explicit Rooms(Premises& premises);

  /// Null unless it is loaded here.
  LiveRoom* find(const std::string& name);
  const std::unordered_map<std::string, LiveRoom>& live();
  void each_card(Visit visit);
  /// Loads the stored rooms that were running, and that no node has.
  void resume_stored();

  /// The next `flush` sees to it.
  void touch(LiveRoom& room) { touched_.insert(&room); }
  void flush(Clock::time_point now);
  /// What depends on time alone.
  void tend(Clock::time_point now);

 private:
  void world_came(const std::string& world) override { unopened_.insert(world); }
  void world_went(const std::string& world) override;
  void ticked(std::span<detail::Hosted* const> worlds) override;
  void player_moved(const std::string& player, const std::string& from, const std::string& to) override;

  void open_all();
  void close_empty(LiveRoom& room);
  const std::optional<RoomCard>& parsed(const std::string& name, const std::string& text);

  Premises& premises_;
  std::unordered_map<std::string, LiveRoom> rooms_;
  std::set<std::string> unopened_;
  std::unordered_set<LiveRoom*> touched_;
  std::vector<LiveRoom*> flushing_;
  std::uint64_t tendings_ = 0;
  std::unordered_map<std::string, std::pair<std::string, std::optional<RoomCard>>> parsed_;
};

}  // namespace orrery::server

#pragma once

#include <deque>

#include <orrery/host/rooms.hpp>

#include "host/hosted.hpp"
#include "host/player_command.hpp"
#include "net/messages.hpp"
#include "server/premises.hpp"
#include "server/rooms/card.hpp"

namespace orrery::server {

/// The server's side of a remote player's entity.
struct Seat {
  enum class Phase : std::uint8_t {
    arriving,  ///< The input that seats it waits for a tick.
    seated,
    leaving,
    gone,  ///< Its client waits to hear that this is durable.
  };
  struct Applied {
    std::uint64_t mark;
    std::uint64_t number;
  };

  void note_durable(const store::Commons& commons) {
    for (; !not_durable.empty() && commons.is_durable(not_durable.front().mark); not_durable.pop_front())
      progress.durable = not_durable.front().number;
  }

  std::string id;
  Phase phase = Phase::seated;
  Entity entity = {};
  std::optional<Viewer> inbox =
      {};  ///< Takes its events until its client is welcomed, or is seen to be away.
  Caller* caller = nullptr;
  Clock::time_point away_since = {};
  bool is_new = false;         ///< No client has had its session.
  bool is_shown_away = false;  ///< To the rules.
  bool is_leave_queued = false;
  bool is_released = false;  ///< Its profile has been given back.
  std::uint64_t mark = 0;  ///< What must be durable before its client is welcomed, or told that it has left.

  std::uint64_t received = 0;
  InputProgress progress = {};
  std::deque<Applied> not_durable = {};
};

/// A loaded world as a room: its seats (seats.cpp and following.cpp), and what its clients are sent
/// (updates.cpp).
class LiveRoom {
 public:
  LiveRoom(Premises& premises, std::string name);
  /// Its clients are displaced.
  ~LiveRoom();
  LiveRoom(const LiveRoom&) = delete;
  LiveRoom& operator=(const LiveRoom&) = delete;

  const std::string& name() const { return name_; }
  const World& world() const { return world_; }
  const RoomKind& kind() const { return kind_; }
  WorldState state() const { return premises_.host.status(name_).state; }
  /// Null until it has ticked.
  const detail::Timings* timings() const { return timings_; }
  const std::map<std::string, Seat>& seats() const { return seats_; }
  /// Null if there is none.
  const Seat* seat(const std::string& id) const;
  /// The seats, and the places that are held.
  std::uint32_t players() const;
  std::uint32_t spectators() const;
  bool has_clients() const { return !callers_.empty(); }
  std::size_t waiting_bytes() const;
  RoomCard card() const;

  // Coming and going

  /// Counts as a player for as long as it is kept.
  std::shared_ptr<void> hold() const { return holds_; }
  /// For a player whom the room has claimed. The welcome follows once the seat is durable.
  void admit(Caller& caller, const std::string& player_name, ByteView profile);
  /// The seat must be `seated`.
  void resume(Caller& caller, const std::string& id);
  void admit_spectator(Caller& caller);
  /// Ends a seat, and gives its profile back.
  void remove(const std::string& id, const Goodbye& goodbye);
  /// A message after the hello. Throws `Code::bad_data`.
  void take(Caller& caller, ByteView message);
  void dismiss_all(const Goodbye& goodbye);

  // These are for an `Onlooker`, and leave the host alone.

  void ticked(const detail::Hosted& hosted);
  void player_went(const std::string& id);
  /// Brings the seats into line with the world's.
  void find_seats();
  /// For a world that will not be loaded again.
  void release_all();

  // Between rounds

  /// Does the part of the next `flush` that several rooms can do at once.
  void prepare() noexcept;
  /// Sends what is due. True if some client waits for something to become durable.
  bool flush(Clock::time_point now);
  /// Sees to grace periods, the card, and being empty. True if it has been empty for as long as its kind
  /// allows.
  bool tend(Clock::time_point now);

 private:
  void publish_card(bool is_loaded);
  void read_kind();
  bool queue(const detail::PlayerCommand& command);
  void attach(Caller& caller, Seat* seat);
  void detach(Caller& caller);
  void sweep(Clock::time_point now);
  void take_input(Caller& caller, Seat& seat, const protocol::Input& input);
  void begin_leaving(Seat& seat);
  void release(Seat& seat, std::optional<Bytes> profile);
  void release_early(Seat& seat, WorldState state);
  void follow(Seat& seat);
  void end(Seat& seat);
  void tend(Seat& seat, Clock::time_point now, WorldState state);

  bool is_update_due() const;
  bool has_inboxes() const;
  void hand_out_events();
  void advance_feed();
  bool is_ready_for_welcome(const Caller& caller) const;
  void welcome(Caller& caller);
  void update(Caller& caller, Clock::time_point now, bool has_news);
  void bring_connections_into_cache() const;
  bool send_all(Clock::time_point now);

  Premises& premises_;
  const std::string name_;
  World& world_;
  const detail::Timings* timings_ = nullptr;

  Game game_;
  RoomKind kind_;
  std::optional<Query> seated_;  ///< Nothing if the game takes no players.
  std::vector<const Type*> inputs_;
  bool has_profiles_ = false;
  std::optional<double> send_rate_;

  std::map<std::string, Seat> seats_;
  std::size_t local_seats_ = 0;  ///< Of players who are no server's.
  std::shared_ptr<void> holds_ = std::make_shared<char>();
  Snapshot last_tick_;  ///< For the profile of a player whom the rules despawn.
  std::optional<Clock::time_point> empty_since_;
  std::optional<RoomCard> published_;

  std::vector<std::shared_ptr<Caller>> callers_;
  std::optional<Feed> feed_;  ///< Only while there are clients, so that no other world pays for a snapshot.
  bool has_news_ = false;     ///< The feed has advanced since the last flush.
  bool has_told_fault_ = false;
  std::exception_ptr trouble_;
};

}  // namespace orrery::server

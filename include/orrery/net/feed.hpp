#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <orrery/net/protocol.hpp>

namespace orrery {

/// What one client has been sent by a `Feed`, and the events that wait for it.
class Viewer {
 public:
  /// The null entity is a spectator.
  explicit Viewer(Entity player = {});
  Viewer(Viewer&&) noexcept;
  Viewer& operator=(Viewer&&) noexcept;
  ~Viewer();

  std::size_t waiting_event_bytes() const;

 private:
  friend class Feed;
  struct State;
  std::unique_ptr<State> state_;
};

/// Turns a world's snapshots into the updates from which each `Mirror` follows its view. What changed is
/// encoded once, however many viewers get it. It is the server's end without the socket.
///
///     Feed feed{world.light_snapshot()};
///     Viewer viewer{player};
///     Mirror mirror{feed.schema()};
///     world.step();
///     feed.advance(world.light_snapshot());
///     mirror.apply(feed.update_for(viewer));
class Feed {
 public:
  explicit Feed(Snapshot first);
  Feed(Feed&&) noexcept;
  Feed& operator=(Feed&&) noexcept;
  ~Feed();

  const protocol::Schema& schema() const;
  /// The newest.
  const Snapshot& snapshot() const;

  /// `next` may be any snapshot of the same game.
  void advance(Snapshot next);
  /// Keeps the events of the world's last tick for the next updates of those who may see them. Call it once a
  /// tick, also for ticks that are not sent.
  void hand_out_events(const WorldView& world, std::span<Viewer* const> viewers) const;

  /// Takes the viewer to the newest snapshot: with a delta if it had this one or the one before, and
  /// otherwise with a baseline. The bytes are good until the next call. Throws `Code::limit` for more than
  /// 256 MiB.
  ByteView update_for(Viewer& viewer, InputProgress progress = {});

  /// What a view rule has thrown since the last call, or nothing.
  std::string take_fault();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery

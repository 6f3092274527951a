#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <orrery/host/host.hpp>

#include "editor/model/document.hpp"
#include "editor/play/local_player.hpp"
#include "editor/play/measure_log.hpp"
#include "editor/play/notices.hpp"
#include "editor/play/timeline.hpp"

namespace orrery::editor {

/// "A" or "B".
inline std::string side_name(std::size_t side) { return {static_cast<char>('A' + side)}; }

struct SimulationOptions {
  bool has_player = false;
  TimelineLimits limits = {};
};

/// A fork of a scene that runs, with its timeline. Once it is split it has two sides, A and B, which tick
/// together. Each side has a host of its own, so messages and agents' slow work go as they do on a server.
///
/// What fails in it throws nothing: it pauses at the last good tick, and has an `error`.
class Simulation {
 public:
  static constexpr double slowest = 1.0 / 16;
  static constexpr double fastest = 16;

  /// It is running, from the document's `runnable` world. The document must outlive its use.
  explicit Simulation(const Document& document, const SimulationOptions& options = {});

  std::size_t sides() const { return timeline_.now().sides.size(); }
  const Snapshot& world(std::size_t side = 0) const { return timeline_.now().sides.at(side).world; }
  /// From the scene's ids to side A's, and back. Null where the other has not had that entity.
  Entity counterpart_of(Entity in_scene) const;
  Entity original_of(Entity played) const;
  /// For `Renderer::update`.
  float blend() const { return is_paused_ ? 1 : static_cast<float>(progress_); }
  const Timeline& timeline() const { return timeline_; }
  /// Empty until it is split.
  const MeasureLog& measure_log() const { return measure_log_; }
  /// The game's own camera, as its player has it. Nothing unless the game has controls and a camera.
  std::optional<Camera> player_camera() const;
  /// Null if it has none. It is replaced when the game is.
  LocalPlayer* player() { return player_ ? &*player_ : nullptr; }
  /// With the times of the ticks since the last seek or reload.
  WorldUsage usage(std::size_t side = 0) const;
  /// Empty again once a tick has succeeded, or the game has been reloaded.
  const std::string& error() const { return error_; }
  /// The latest of the agents' failures, which do not stop a world, and of what the player was told.
  const NoticeLog& agent_failures() const { return agent_failures_; }
  const NoticeLog& feed() const { return feed_; }

  // Time

  bool is_paused() const { return is_paused_; }
  void set_paused(bool is_paused);
  double speed() const { return speed_; }
  void set_speed(double speed);
  /// Runs the ticks that are due after so much more time. It gives up those that would hold up a frame.
  void advance(Seconds elapsed);
  /// Pauses, and runs one tick. As with any tick, what came later on the timeline is forgotten.
  void step();
  /// Pauses at the last kept tick that is not after this one.
  void seek(std::uint64_t tick);

  // Changes

  /// Takes what was edited in the scene, as `carry_edit` does, and moves to the scene's game if that is
  /// another. Anywhere but at the end of the timeline, this waits until play goes on. An edit ends a
  /// failure's pause.
  void follow();
  /// Gives an entity on one side a component, from the present tick on. A null entity stands for the
  /// resource. `field` is the one that differs. Throws for a number that is out of its range.
  void set(std::size_t side, Entity entity, const Value& value, const std::string& field);
  /// Makes side B from side A as it now is. The timeline starts anew.
  void split();
  /// Ends the other side. The timeline starts anew.
  void keep_only(std::size_t side);
  /// Back to the scene as it now is. Each side keeps the parameters that were set on it.
  void restart();

 private:
  /// False if `work` threw or failed, which leaves the timeline as it was.
  bool attempt(FunctionRef<void()> work);
  bool tick();
  void start();
  void note_mended();
  void start_from(Moment moment);
  /// Gives the hosts the present moment, with the scene's latest edits.
  void catch_up();
  void take_edits(Moment moment);
  void record(Moment moment);
  void take_notices();
  World& live(std::size_t side) const;

  const Document& document_;
  SimulationOptions options_;
  std::uint64_t followed_revision_;
  Timeline timeline_;
  Snapshot earlier_;  ///< Side A before the last tick.
  MeasureLog measure_log_;
  NoticeLog agent_failures_;
  NoticeLog feed_;
  std::optional<LocalPlayer> player_;
  std::vector<std::unique_ptr<Host>> hosts_;
  bool has_started_ = false;
  bool hosts_are_current_ = false;
  bool is_paused_ = false;
  bool resumes_when_mended_ = false;
  double speed_ = 1;
  double progress_ = 1;  ///< How much of a tick has passed since the last.
  std::string error_;
};

}  // namespace orrery::editor

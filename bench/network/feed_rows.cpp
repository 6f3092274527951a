/// Bytes and time to tell clients what moved, against @colyseus/schema.

#include <algorithm>
#include <cmath>
#include <format>

#include <orrery/core/notes.hpp>
#include <orrery/host/views.hpp>
#include <orrery/net/feed.hpp>
#include <orrery/net/mirror.hpp>
#include <orrery/orrery.hpp>

#include "../rows.hpp"
#include "child.hpp"
#include "motion.hpp"
#include "support/files.hpp"

namespace bench {
namespace {

using namespace network;

constexpr double step_of_16_bits = room_width / 65536.0;
constexpr int frames_a_sample = 20;

orrery::Game game_of(double step, bool has_views) {
  orrery::Game game;
  orrery::TypeNotes notes{.seen_by = orrery::SeenBy::all};
  orrery::annotate<Label>(game, notes);
  for (const char* axis : {"x", "y", "z"}) {
    if (step > 0) notes.fields.push_back({.name = axis, .precision = step});
  }
  orrery::annotate<Position>(game, notes);
  if (has_views) orrery::set_view_distance(game, view_distance, &orrery::type_of<Position>());
  return game;
}

/// What bench/colyseus/encode.ts does.
class Replay {
 public:
  Replay(const Motion& motion, double step)
      : motion_(motion),
        step_(step),
        world_(game_of(step, motion.players > 0)),
        feed_(world_.light_snapshot()) {
    for (std::uint32_t label = 0; label < motion.size; ++label) {
      entities_.push_back(world_.spawn(Position{}, Label{static_cast<std::uint16_t>(label)}));
      if (label < motion.players) viewers_.emplace_back(entities_.back());
    }
    if (viewers_.empty()) viewers_.emplace_back();
  }

  void play(const auto& deliver) {
    const Frame& frame = motion_.frame(played_++);
    if (frame.moved.size() == motion_.size) {
      world_.each([&](Position& position, const Label& label) { position = frame.places[label.number]; });
    } else {
      for (std::size_t i = 0; i < frame.moved.size(); ++i)
        world_.set(entities_[frame.moved[i]], frame.places[i]);
    }
    feed_.advance(world_.light_snapshot());
    for (std::size_t client = 0; client < viewers_.size(); ++client)
      deliver(client, feed_.update_for(viewers_[client]));
  }

  /// Plays to clients up to the turn, checks them, and gives the bytes after the first frame.
  double check() {
    const std::array known{&orrery::type_of<Position>(), &orrery::type_of<Label>()};
    std::vector<orrery::Mirror> mirrors;
    while (mirrors.size() < viewers_.size()) mirrors.emplace_back(feed_.schema(), known);
    std::size_t bytes = 0;
    while (played_ <= Motion::frames_forth) {
      play([&](std::size_t client, orrery::ByteView update) {
        if (played_ > 1) bytes += update.size();
        mirrors[client].apply(update);
      });
    }
    for (std::size_t client = 0; client < mirrors.size(); ++client) check(mirrors[client].world(), client);
    return static_cast<double>(bytes);
  }

 private:
  void check(const orrery::World& mirror, std::size_t client) const {
    const std::vector<Position>& truth = motion_.turning_places;
    const auto is_seen = [&](const Position& place) {
      return motion_.players == 0 || sees(truth[client], place);
    };
    bool same = std::cmp_equal(mirror.size(), std::ranges::count_if(truth, is_seen));
    mirror.each([&](const Position& has, const Label& label) {
      const Position& is = truth[label.number];
      same &= is_seen(is) &&
              std::max({std::abs(has.x - is.x), std::abs(has.y - is.y), std::abs(has.z - is.z)}) <= step_ / 2;
    });
    if (!same) throw std::runtime_error{"a mirror of Orrery's ended with other positions"};
  }

  const Motion& motion_;
  double step_;
  orrery::World world_;
  orrery::Feed feed_;
  std::vector<orrery::Entity> entities_;
  std::vector<orrery::Viewer> viewers_;
  std::size_t played_ = 0;
};

/// Both sides of one workload, once their clients have been checked.
struct Sides {
  Sides(std::uint32_t size, std::uint32_t moving, std::uint32_t players, double step)
      : motion(size, moving, players), ours(motion, step), peer(start(step)) {
    const double moves = static_cast<double>(Motion::frames_forth) * moving;
    our_bytes = ours.check() / moves;
    peer_bytes = peer.ask(std::format("check {}", Motion::frames_forth)) / moves;
  }

  std::vector<std::string> start(double step) const {
    motion.write(folder / "motion");
    return colyseus("encode.ts", {folder / "motion", std::format("{}", step)});
  }

  /// For one frame.
  Figures time() {
    const std::string sample = std::format("play {}", frames_a_sample);
    for (int i = 0; i < 3; ++i) peer.ask(sample);  // For its compiler to finish.
    const auto play = [&] {
      for (int i = 0; i < frames_a_sample; ++i)
        ours.play([](std::size_t, orrery::ByteView update) { keep(update); });
    };
    return race({.units = frames_a_sample, .samples = 9},
                {{"Orrery", play},
                 {.name = "Colyseus",
                  .work = [&] { peer.ask(sample); },
                  .clock = [&] { return peer.cpu_nanoseconds(); }}});
  }

  orrery::test::TempDir folder;
  Motion motion;
  Replay ours;
  Child peer;
  double our_bytes = 0;
  double peer_bytes = 0;
};

struct Crowd {
  std::uint32_t size;
  std::uint32_t moving;

  std::string name() const { return std::format("{}% of {} moving", 100 * moving / size, grouped(size)); }
};

constexpr Crowd crowds[] = {{10'000, 10'000}, {10'000, 1000}, {1000, 1000}, {1000, 100}};

}  // namespace

void encode_moves(Report& report) {
  for (const double step : {0.0, step_of_16_bits}) {
    const std::string form = step > 0 ? "16 bits an axis" : "exact";
    for (const Crowd& crowd : crowds) {
      Sides sides{crowd.size, crowd.moving, 0, step};
      if (crowd.moving == 10'000) {
        const Figures figures = sides.time();
        report.time("Tracking and encoding 10,000 moved, " + form, figures["Orrery"], figures["Colyseus"],
                    Must{0.1});
      }
      report.bytes(std::format("Bytes a moved entity, {}, {}", form, crowd.name()), sides.our_bytes,
                   {"Colyseus", sides.peer_bytes}, Must{step > 0 ? 7 : 13.5});
    }
  }
  for (const Crowd& crowd : crowds) {
    const Figures figures = Sides{crowd.size, crowd.moving, 100, 0}.time();
    report.time("100 players who each see a tenth, " + crowd.name(), figures["Orrery"], figures["Colyseus"],
                Must{0.1});
  }
}

}  // namespace bench

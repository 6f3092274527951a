/// Moves hosted worlds to another game: first all that can fail, on copies, and then the exchange.

#include <algorithm>
#include <limits>

#include <orrery/scene/assets.hpp>

#include "host/budget.hpp"
#include "host/parts.hpp"
#include "host/player_command.hpp"

namespace orrery {

using namespace detail;

namespace {

/// What takes the place of a hosted world's own.
struct Successor {
  World world;
  std::optional<Snapshot> start = {};
  std::vector<Value> inputs = {};
};

class Mover {
 public:
  Mover(const Game& game, DataLoss loss) : game_(game), loss_(loss), migration_(game, loss) {}

  Successor convert(const Hosted& hosted) try {
    Successor next{migration_.convert(hosted.world)};
    const Game old_game = hosted.world.game();
    hold_assets(old_game, next.world);
    convert_outbox(old_game, next.world);
    if (hosted.start) {
      World start = migration_.convert(*hosted.start).fork();
      hold_assets(old_game, start);
      convert_outbox(old_game, start);
      next.start = start.snapshot();
    }
    for (const Value& input : hosted.inputs) {
      if (std::optional<Value> converted = convert_input(old_game, input))
        next.inputs.push_back(*std::move(converted));
    }
    require_valid(hosted.settings, next.world);
    return next;
  } catch (const Error& error) {
    throw Error{error.code(), "cannot move world '" + hosted.name + "' to the new game: " + error.what()};
  }

  std::vector<MigrationChange> changes() const {
    std::vector<MigrationChange> all = migration_.changes();
    for (const std::string& name : dropped_inputs_)
      all.push_back({MigrationChange::Kind::dropped, "each " + name + " that waited as an input"});
    return all;
  }

 private:
  /// An id that came from a store holds nothing, and only the old game's `Assets` knows its file.
  void hold_assets(const Game& old_game, World& world) {
    const std::shared_ptr<Assets> assets = old_game.service<Assets>();
    if (!assets) return;
    if (!game_.service<Assets>()) game_.provide(assets);
    try {
      if (game_.service<Assets>() != assets) assets->hold(world);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // It was missing before, and its user will say so.
    }
  }

  /// `Carrier` has a value's `type`, `shape` and `body`. One that the old game does not know stays as it is.
  template <class Carrier>
  void convert_body(const Game& old_game, Carrier& carrier) {
    const std::vector<const Type*> types = old_game.types();
    const auto old = std::ranges::find(types, carrier.type, &Type::name);
    const Type* type =
        old != types.end() && (*old)->shape == carrier.shape ? migration_.successor(**old) : nullptr;
    if (!type || type == *old) return;
    carrier.body = body_of(migration_.convert(read_body(**old, carrier.body), *type));
    carrier.type = type->name;
    carrier.shape = type->shape;
  }

  void convert_outbox(const Game& old_game, World& world) {
    const Outbox* outbox = takes_messages(old_game) ? world.try_resource<Outbox>() : nullptr;
    if (!outbox || outbox->messages.empty()) return;
    world.patch_resource([&](Outbox& own) {
      for (Message& message : own.messages) convert_body(old_game, message);
    });
  }

  std::optional<Value> convert_input(const Game& old_game, const Value& input) {
    if (const BusDelivery* delivery = as_delivery(input)) {
      BusDelivery converted = *delivery;
      convert_body(old_game, converted.message);
      return Value::of(converted);
    }
    if (&input.type() == &type_of<PlayerCommand>()) {
      auto command = input.as<PlayerCommand>();
      try {
        convert_body(old_game, command);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        // A player cannot hold up a reload. The tick refuses it.
      }
      return Value::of(command);
    }
    if (const Type* type = migration_.successor(input.type())) return migration_.convert(input, *type);
    if (loss_ == DataLoss::refuse) {
      throw Error{Code::type_conflict,
                  "it has no " + input.type().name + ", and one waits as an input. Step the world first"};
    }
    dropped_inputs_.insert(input.type().name);
    return std::nullopt;
  }

  Game game_;
  DataLoss loss_;
  Migration migration_;
  std::set<std::string> dropped_inputs_;
};

/// For a world whose new game takes messages where the old one did not, or the other way round.
void change_membership(Bus& bus, Hosted& hosted) {
  if (!hosted.member) {
    hosted.member = std::make_unique<BusMember>();
    return bus.join(hosted, std::numeric_limits<std::uint64_t>::max());
  }
  std::vector<Value> plain = hosted.inputs;
  std::erase_if(plain, as_delivery);
  bus.leave(hosted);
  hosted.member.reset();
  hosted.inputs = std::move(plain);
  hosted.waiting = hosted.inputs.size();
}

}  // namespace

std::vector<MigrationChange> Host::reload(Which which, const Game& game, DataLoss loss) {
  Parts& own = parts();
  const std::vector<Hosted*> chosen = own.roster.select(which);
  Mover mover{game, loss};
  std::vector<Successor> successors;
  successors.reserve(chosen.size());
  for (const Hosted* hosted : chosen) successors.push_back(mover.convert(*hosted));

  for (std::size_t at = 0; at < chosen.size(); ++at) {
    Hosted& hosted = *chosen[at];
    Successor& next = successors[at];
    const bool changes_pace = next.world.tick_rate() != hosted.world.tick_rate();
    hosted.world = std::move(next.world);
    hosted.start = std::move(next.start);
    hosted.inputs = std::move(next.inputs);
    hosted.waiting = std::min(hosted.waiting, hosted.inputs.size());
    hosted.timings = {};
    hosted.until_timed = hosted.timing_gap = 1;
    if (takes_messages(game) != (hosted.member != nullptr)) change_membership(own.bus, hosted);
    own.roster.configure(hosted, hosted.settings);
    if (changes_pace) own.roster.repace(hosted, [] {});
    if (hosted.state == WorldState::failed) own.roster.set_state(hosted, WorldState::running);
    own.slow_work().issue_pending(hosted);
  }
  return mover.changes();
}

}  // namespace orrery

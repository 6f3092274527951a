#include <orrery/host/rooms.hpp>

#include <algorithm>
#include <format>

#include <orrery/core/notes.hpp>

#include "core/schema/names.hpp"
#include "core/world/internals.hpp"
#include "host/player_hooks.hpp"

namespace orrery {
namespace detail {

/// A service of the game.
struct RoomKinds {
  std::vector<RoomKind> list;
};

}  // namespace detail

using namespace detail;

namespace {

constexpr std::size_t max_name_bytes = 64;
constexpr std::chrono::years longest_wait{1};

void require_valid(const Game& game, const RoomKind& kind) {
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (kind.name.empty() || kind.name.size() > max_name_bytes || !std::ranges::all_of(kind.name, is_plain)) {
    throw Error{Code::invalid_argument,
                std::format("its name must be 1 to {} printable ASCII characters", max_name_bytes)};
  }
  for (const auto& [name, time] : {std::pair{"empty_for", kind.empty_for}, {"grace", kind.grace}}) {
    if (time.count() >= 0 && time <= longest_wait) continue;
    throw Error{Code::invalid_argument,
                std::format("{} must be from 0 seconds to a year, and cannot be {}", name, time.count())};
  }
  const std::optional<Value> parameters = parameter_values(game, kind.parameters);
  if (parameters) require_acceptable(game, *parameters);
  for (const std::string& option : kind.options) {
    if (!parameters)
      throw Error{Code::not_found,
                  "the option " + quote(option) + " must be a parameter, and the game has none"};
    parameters->type().field(option);
    if (std::ranges::count(kind.options, option) > 1)
      throw Error{Code::invalid_argument, "the option " + quote(option) + " is listed twice. List it once"};
  }
}

Article article_on(const RoomKind& kind) {
  const double wait = kind.empty_for.count();
  Article article{"room", kind.name, kind.doc};
  article.details = {
      {"Holds", std::format("{} players and {} spectators", kind.capacity, kind.spectators)},
      {"Grace", std::format("{} s", kind.grace.count())},
      {"When empty",
       kind.when_empty == WhenEmpty::keep
           ? "kept"
           : std::format("{} after {} s", kind.when_empty == WhenEmpty::erase ? "erased" : "unloaded", wait)},
      {"Made by", kind.made_by_clients ? "clients and rules" : "rules"}};
  const auto list = [&](const std::string& label, const std::string& item) {
    if (article.details.back().label == label) {
      article.details.back().text += ", " + item;
    } else {
      article.details.push_back({label, item});
    }
  };
  for (const Parameter& parameter : kind.parameters)
    list("Parameters", parameter.name + " = " + parameter.value);
  for (const std::string& option : kind.options) list("Options", option);
  return article;
}

/// `World`'s own constructor would run the start hooks before they could see the `RoomState`.
World unstarted(const Game& game, const RoomState& room, const std::optional<Value>& parameters,
                const WorldOptions& options) {
  StateRef empty = StateRef::share(&Internals::state(Snapshot{}));
  World world = Internals::make_snapshot(game, std::move(empty), 0, {0, options.seed}, nullptr).fork();
  if (options.tick_rate) world.set_tick_rate(*options.tick_rate);
  if (parameters) world.set_resource(*parameters);
  world.set_resource(room);
  return world;
}

void run_start_hooks(World& world) {
  for (const auto& hook : Internals::rules(world)->start_hooks) hook(world);
}

}  // namespace

void add_room_kind(Game& game, RoomKind kind) {
  std::shared_ptr<RoomKinds> kinds = game.service<RoomKinds>();
  try {
    if (kinds && std::ranges::count(kinds->list, kind.name, &RoomKind::name) > 0)
      throw Error{Code::invalid_argument, "it is already there. Give this one another name"};
    require_valid(game, kind);
  } catch (const Error& error) {
    throw Error{Code::invalid_argument, "the room " + quote(kind.name) + ": " + error.what()};
  }
  player_hooks_to_extend(game);
  if (!kinds) kinds = std::make_shared<RoomKinds>();
  game.provide(kinds);
  add_article(game, article_on(kind));
  kinds->list.push_back(std::move(kind));
}

std::vector<RoomKind> room_kinds_of(const Game& game) {
  const auto kinds = game.service<RoomKinds>();
  return kinds ? kinds->list : std::vector<RoomKind>(1);
}

bool declares_room_kinds(const Game& game) { return game.service<RoomKinds>() != nullptr; }

RoomKind room_kind_of(const Game& game, std::string_view name) {
  const std::vector<RoomKind> kinds = room_kinds_of(game);
  const auto found = name.empty() ? kinds.begin() : std::ranges::find(kinds, name, &RoomKind::name);
  if (found != kinds.end()) return *found;
  throw Error{Code::not_found,
              "the game has no kind of room named " + quote(name) + "; " + suggest(name, names_of(kinds))};
}

const RoomState* room_of(const WorldView& world) {
  const RoomState* room =
      world.game().knows(type_of<RoomState>()) ? world.try_resource<RoomState>() : nullptr;
  return room && !room->kind.empty() ? room : nullptr;
}

World make_room(const Game& game, const RoomState& room, WorldOptions options) {
  const RoomKind kind = room_kind_of(game, room.kind);
  options.parameters.insert(options.parameters.begin(), kind.parameters.begin(), kind.parameters.end());
  const std::optional<Value> parameters = parameter_values(game, options.parameters);
  if (parameters) require_acceptable(game, *parameters);
  World world = unstarted(game, {kind.name, room.is_private, room.is_locked}, parameters, options);
  if (!options.name.empty()) world.rename(std::move(options.name));
  run_start_hooks(world);
  return world;
}

void detail::restart_room(World& world) {
  const Game game = world.game();
  const RoomState& room = world.resource<RoomState>();
  const Type* type = Internals::rules(game)->parameters;
  const auto parameters = type ? std::optional{Value{*type, world.resource(*type)}} : std::nullopt;
  // A lock is the doing of the rules, which start again.
  const World blank = unstarted(game, {room.kind, room.is_private}, parameters,
                                {.seed = world.seed(), .tick_rate = world.tick_rate()});
  const Snapshot before = world.light_snapshot();
  world.reset(blank.snapshot());
  try {
    run_start_hooks(world);
  } catch (...) {
    world.restore(before);
    throw;
  }
}

}  // namespace orrery

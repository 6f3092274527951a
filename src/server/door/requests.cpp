#include "server/door/requests.hpp"

#include <algorithm>
#include <format>

#include <orrery/core/notes.hpp>

#include "core/schema/names.hpp"
#include "store/sql/connection.hpp"

namespace orrery::server {
namespace {

constexpr std::size_t max_name_bytes = 128;
constexpr std::size_t max_player_name_bytes = 64;
constexpr std::size_t max_listed = 1000;

bool is_text(const std::string& text) { return store::as_sql_text(text) == text; }

bool is_plain(const std::string& text, std::size_t max_bytes) {
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
  return text.size() <= max_bytes && std::ranges::none_of(text, is_control) && is_text(text);
}

void require_plain(const std::string& text, std::string_view what, std::size_t max_bytes) {
  if (is_plain(text, max_bytes)) return;
  throw Error{Code::invalid_argument,
              std::format("{} is at most {} bytes of UTF-8, with no control characters", what, max_bytes)};
}

}  // namespace

bool is_plain_name(const std::string& text) { return is_plain(text, max_player_name_bytes); }

void require_plain_names(const Join& join) {
  require_plain(join.name, "a player's name", max_player_name_bytes);
  require_plain(join.room, "a room's name", max_name_bytes);
  require_plain(join.kind, "a kind of room", max_name_bytes);
  for (const Parameter& option : join.options) {
    require_plain(option.name, "an option's name", max_name_bytes);
    require_plain(option.value, "an option's value", 2 * max_name_bytes);
  }
}

std::vector<Parameter> checked_options(const Game& game, const RoomKind* kind,
                                       const std::vector<Parameter>& given) {
  if (given.empty()) return {};
  std::vector<std::string> offered;
  for (const RoomKind& any : kind ? std::vector{*kind} : room_kinds_of(game))
    offered.insert(offered.end(), any.options.begin(), any.options.end());
  std::vector<std::string> names;
  for (const Parameter& option : given) {
    if (std::ranges::count(offered, option.name) == 0) {
      throw Error{Code::not_found, "these rooms have no option '" + option.name + "'; " +
                                       detail::suggest(option.name, {offered.begin(), offered.end()})};
    }
    names.push_back(option.name);
  }
  const Value values = parameter_values(game, given).value();
  require_in_range(game, values);
  return options_in(values.type(), values.data(), names);
}

std::vector<RoomListing> list_rooms(Rooms& rooms, const Game& game, const Join& join) {
  const std::optional<RoomKind> kind =
      join.kind.empty() ? std::nullopt : std::optional{room_kind_of(game, join.kind)};
  const std::vector<Parameter> filters = checked_options(game, kind ? &*kind : nullptr, join.options);
  std::vector<RoomListing> list;
  rooms.each_card([&](const RoomCard& card, const LiveRoom*, store::NodeId) {
    if (!card.is_private && (!kind || card.listing.kind == kind->name) && has_options(card.listing, filters))
      list.push_back(card.listing);
  });
  std::ranges::sort(list, [](const RoomListing& left, const RoomListing& right) {
    return std::tie(right.players, left.name) < std::tie(left.players, right.name);
  });
  list.resize(std::min(list.size(), max_listed));
  return list;
}

std::optional<std::string> choose_room(Rooms& rooms, const Game& game, const Caller& caller) {
  const Join& join = caller.hello.join;
  const RoomKind kind = room_kind_of(game, join.kind);
  const std::vector<Parameter> filters = checked_options(game, &kind, join.options);
  std::optional<std::string> best;
  std::tuple<bool, bool, std::uint32_t> best_rank;
  rooms.each_card([&](const RoomCard& card, const LiveRoom* here, store::NodeId) {
    const RoomListing& room = card.listing;
    // One who comes again without a session takes over their own seat.
    const bool is_own = here && !join.spectates && here->seat(caller.identity->id);
    const bool has_space =
        room.capacity == 0 || (join.spectates ? card.spectators < kind.spectators
                                              : !room.is_locked && room.players < room.capacity);
    if (card.is_private || !card.is_running || !(has_space || is_own) || room.kind != kind.name ||
        !has_options(room, filters) || caller.way->refused_by.contains(room.name) ||
        (caller.hello.is_passed_on && !here))
      return;
    const std::tuple rank{is_own, card.is_loaded, room.players};
    if (best && std::tie(rank, *best) <= std::tie(best_rank, room.name)) return;
    best = room.name;
    best_rank = rank;
  });
  return best;
}

}  // namespace orrery::server

#include <algorithm>

#include <nlohmann/json.hpp>

#include <orrery/host/players.hpp>
#include <orrery/store/store.hpp>

#include "server/pages/pages.hpp"

namespace orrery::server {
namespace {

using nlohmann::json;

constexpr std::size_t max_rooms_shown = 1000;

const char* to_text(WorldState state) {
  constexpr std::array names{"running", "paused", "sleeping", "failed"};
  return names.at(static_cast<std::size_t>(state));
}

json seats_of(const LiveRoom& room) {
  json seats = json::array();
  for (const auto& [id, seat] : room.seats()) {
    if (const auto* own = room.world().try_get<PlayerSeat>(seat.entity))
      seats.push_back({{"id", id}, {"name", own->name}, {"is_away", seat.caller == nullptr}});
  }
  return seats;
}

struct Entry {
  RoomCard card;
  const LiveRoom* room;
  store::NodeId node;
};

json row_of(const Entry& entry, const Host& host, bool is_for_admin) {
  const auto& [card, room, node] = entry;
  const detail::Timings* timings = room ? room->timings() : nullptr;
  json row{{"name", card.listing.name},
           {"kind", card.listing.kind},
           {"state", room                          ? to_text(room->state())
                     : card.is_loaded && node != 0 ? "elsewhere"
                                                   : "unloaded"},
           {"node", node == 0 ? json{} : json(std::to_string(node))},
           {"is_private", card.is_private},
           {"players", card.listing.players},
           {"capacity", card.listing.capacity},
           {"spectators", card.spectators},
           {"tick", room ? room->world().tick() : 0},
           {"entities", room ? room->world().size() : 0},
           {"tick_seconds", timings ? timings->mean(timings->seconds).count() : 0},
           {"longest_tick_seconds", timings ? timings->longest.count() : 0}};
  if (!is_for_admin) return row;
  const Failure* failure = room ? host.failure(room->name()) : nullptr;
  row["seats"] = room ? seats_of(*room) : json::array();
  row["error"] = failure ? json(to_string(*failure)) : json{};
  return row;
}

}  // namespace

Page status_page(const Running& server, bool is_for_admin) {
  const Premises& premises = server.premises;
  std::vector<Entry> entries;
  std::size_t players = 0;
  std::size_t spectators = 0;
  server.rooms.each_card([&](const RoomCard& card, const LiveRoom* room, store::NodeId node) {
    players += room ? card.listing.players : 0;
    spectators += room ? card.spectators : 0;
    if (is_for_admin || !card.is_private) entries.push_back({card, room, node});
  });
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::pair<bool, const std::string&>{entry.room == nullptr, entry.card.listing.name};
  });
  entries.resize(std::min(entries.size(), max_rooms_shown));

  json status{{"title", premises.options.title},
              {"node", std::to_string(premises.commons->self())},
              {"nodes", json::array()},
              {"connections", server.listener.connections()},
              {"players", players},
              {"spectators", spectators},
              {"round_seconds", premises.totals.recent_round_seconds},
              {"tick_lag_seconds", premises.host.lag().count()},
              {"store", nullptr},
              {"has_admin", !premises.options.admin_token.empty()},
              {"admin_inputs", json::array()},
              {"rooms", json::array()}};
  for (const store::Node& node : premises.commons->nodes()) {
    status["nodes"].push_back({{"id", std::to_string(node.id)},
                               {"load", node.load},
                               {"is_self", node.id == premises.commons->self()}});
  }
  if (premises.store) {
    // The full message says where the store is.
    const std::string trouble = premises.host.held_up_by();
    status["store"] = {
        {"lag_seconds", premises.store->lag().count()},
        {"error", trouble.empty() ? json{} : json(is_for_admin ? trouble : "the rooms wait for the store")}};
  }
  for (const Type* type : is_for_admin ? admin_input_types_of(premises.game) : std::vector<const Type*>{}) {
    status["admin_inputs"].push_back(
        {{"name", type->name}, {"example", json::parse(orrery::to_json(*type, Value{*type}.data()))}});
  }
  for (const Entry& entry : entries) status["rooms"].push_back(row_of(entry, premises.host, is_for_admin));
  return {200,
          status.dump(-1, ' ', false, json::error_handler_t::replace),
          "application/json",
          {{"Cache-Control", "no-store"}}};
}

}  // namespace orrery::server

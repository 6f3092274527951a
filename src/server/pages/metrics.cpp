#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <orrery/store/store.hpp>

#include "server/pages/pages.hpp"

namespace orrery::server {

Page metrics_page(const Running& server) {
  using prometheus::MetricType;
  const Premises& premises = server.premises;
  std::vector<const LiveRoom*> named;
  std::size_t players = 0;
  std::size_t away = 0;
  std::size_t spectators = 0;
  std::size_t waiting_bytes = 0;
  std::size_t failed = 0;
  for (const auto& [name, room] : server.rooms.live()) {
    players += room.seats().size();
    for (const auto& [id, seat] : room.seats()) away += seat.caller == nullptr;
    spectators += room.spectators();
    waiting_bytes += room.waiting_bytes();
    failed += room.state() == WorldState::failed;
    if (!room.card().is_private) named.push_back(&room);
  }

  std::vector<prometheus::MetricFamily> families;
  const auto family = [&](const char* name, const char* help, MetricType type) -> auto& {
    return families.emplace_back(prometheus::MetricFamily{name, help, type, {}}).metric;
  };
  const auto counter = [&](const char* name, const char* help, auto value) {
    family(name, help, MetricType::Counter).emplace_back().counter.value = static_cast<double>(value);
  };
  const auto gauge = [&](const char* name, const char* help, auto value) {
    family(name, help, MetricType::Gauge).emplace_back().gauge.value = static_cast<double>(value);
  };
  const auto room_gauge = [&](const char* name, const char* help, auto value_of) {
    auto& metrics = family(name, help, MetricType::Gauge);
    for (const LiveRoom* room : named) {
      prometheus::ClientMetric& metric = metrics.emplace_back();
      metric.label = {{"room", room->name()}};
      metric.gauge.value = static_cast<double>(value_of(*room));
    }
  };

  const Totals& totals = premises.totals;
  auto& rounds =
      family("orrery_round_seconds", "The time to step the rooms that were due, and encode their updates.",
             MetricType::Histogram)
          .emplace_back()
          .histogram;
  rounds.sample_count = totals.rounds;
  rounds.sample_sum = totals.round_seconds;
  for (std::size_t at = 0; at < Totals::round_bounds.size(); ++at)
    rounds.bucket.push_back({totals.rounds_within[at], Totals::round_bounds[at]});
  counter("orrery_ticks_total", "Ticks of all rooms.", totals.ticks);
  counter("orrery_skipped_ticks_total", "Ticks' worth of time given up under overload.",
          premises.host.skipped_ticks());
  counter("orrery_inputs_total", "Players' inputs that were given to a room.", totals.inputs);
  counter("orrery_sent_bytes_total", "Bytes of messages to clients.", totals.sent_bytes);
  counter("orrery_catch_ups_total", "Updates to clients that had fallen behind.", totals.catch_ups);
  counter("orrery_refused_connections_total", "Over a limit, or from another origin.",
          server.listener.refused());
  auto& goodbyes = family("orrery_goodbyes_total", "Connections that the server ended.", MetricType::Counter);
  // All of them from the start, or a rate would miss each one's first.
  for (auto reason = Reason::stopping; reason <= Reason::elsewhere;
       reason = static_cast<Reason>(static_cast<int>(reason) + 1)) {
    const auto count = totals.goodbyes.find(reason);
    prometheus::ClientMetric& metric = goodbyes.emplace_back();
    metric.label = {{"reason", std::string{to_string(reason)}}};
    metric.counter.value = count == totals.goodbyes.end() ? 0 : static_cast<double>(count->second);
  }
  gauge("orrery_tick_lag_seconds", "How overdue the most overdue tick is.", premises.host.lag().count());
  if (premises.store)
    gauge("orrery_store_lag_seconds", "The age of the oldest change that is not durable.",
          premises.store->lag().count());
  gauge("orrery_nodes", "Living nodes, this one too.", premises.commons->nodes().size());
  gauge("orrery_rooms", "Rooms that are loaded on this node.", server.rooms.live().size());
  gauge("orrery_failed_rooms", "Those of them that have failed.", failed);
  gauge("orrery_connections", "Open WebSockets.", server.listener.connections());
  gauge("orrery_relayed_connections", "Those whose room is on another node.", server.door.relayed());
  gauge("orrery_players", "Players with a seat in this node's rooms.", players);
  gauge("orrery_away_players", "Those of them who are in their grace period.", away);
  gauge("orrery_spectators", "Spectators in this node's rooms.", spectators);
  gauge("orrery_queued_bytes", "What waits for the clients of this node's rooms.", waiting_bytes);
  room_gauge("orrery_room_tick", "A public room's last tick.",
             [](const LiveRoom& room) { return room.world().tick(); });
  room_gauge("orrery_room_entities", "A public room's entities.",
             [](const LiveRoom& room) { return room.world().size(); });

  return {200, prometheus::TextSerializer{}.Serialize(families), "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace orrery::server

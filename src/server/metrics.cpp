#include "server/metrics.hpp"

#include <utility>
#include <vector>

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

namespace orrery {

Page metrics_page(const Host& host, const Rooms& rooms, const TickTotals& ticks, const Traffic& traffic) {
  using prometheus::MetricType;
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
  const auto world_gauge = [&](const char* name, const char* help, auto value_of) {
    auto& metrics = family(name, help, MetricType::Gauge);
    for (const World& world : host.worlds()) {
      prometheus::ClientMetric& metric = metrics.emplace_back();
      metric.label = {{"world", world.name()}};
      metric.gauge.value = static_cast<double>(value_of(world));
    }
  };

  std::size_t clients = 0;
  std::size_t waiting_bytes = 0;
  for (const auto& [name, room] : rooms) {
    clients += room.clients();
    waiting_bytes += room.waiting_bytes();
  }

  counter("orrery_ticks_total", "Rounds in which the server stepped the worlds that were due.", ticks.ticks);
  counter("orrery_tick_seconds_total", "Time spent stepping and encoding.", ticks.seconds);
  counter("orrery_skipped_ticks_total", "Ticks' worth of time given up under overload.",
          host.skipped_ticks());
  counter("orrery_encoded_delta_bytes_total", "Deltas, each counted once.", traffic.encoded_delta_bytes);
  counter("orrery_sent_bytes_total", "Welcomes and updates, counted for each client.", traffic.sent_bytes);
  counter("orrery_catch_ups_total", "Baselines sent to clients that fell behind.", traffic.catch_ups);
  gauge("orrery_lag_seconds", "How overdue the most overdue tick is.", host.lag().count());
  gauge("orrery_worlds", "Worlds, failed ones too.", host.worlds().size());
  gauge("orrery_clients", "Clients that have joined a world.", clients);
  gauge("orrery_queued_bytes", "Messages that wait for slow clients.", waiting_bytes);
  world_gauge("orrery_world_tick", "A world's last tick.", [](const World& world) { return world.tick(); });
  world_gauge("orrery_world_entities", "A world's entities.",
              [](const World& world) { return world.size(); });
  world_gauge("orrery_world_failed", "1 for a world that has failed.",
              [&](const World& world) { return host.failure(world.name()) != nullptr; });

  return {200, prometheus::TextSerializer{}.Serialize(families), "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace orrery

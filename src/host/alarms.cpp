#include "host/alarms.hpp"

#include <algorithm>

#include "host/delivery.hpp"

namespace orrery::detail {

void Alarms::add(Hosted& hosted, Alarm alarm) {
  if (!hosted.alarms.empty()) firsts_.erase(key_of(hosted));
  const auto place = std::ranges::upper_bound(hosted.alarms, alarm.time, {}, &Alarm::time);
  hosted.alarms.insert(place, std::move(alarm));
  firsts_[key_of(hosted)] = &hosted;
}

std::vector<Alarm> Alarms::clear(Hosted& hosted) {
  if (!hosted.alarms.empty()) firsts_.erase(key_of(hosted));
  return std::exchange(hosted.alarms, {});
}

void Alarms::ring() {
  if (firsts_.empty()) return;
  const WallTime time = now();
  while (!firsts_.empty() && firsts_.begin()->first.first <= time) {
    Hosted& hosted = *firsts_.extract(firsts_.begin()).mapped();
    const auto later = std::ranges::upper_bound(hosted.alarms, time, {}, &Alarm::time);
    for (auto alarm = hosted.alarms.begin(); alarm != later; ++alarm)
      hosted.inputs.push_back(Value::of(BusDelivery{BusDelivery::Kind::message, std::move(alarm->message)}));
    hosted.alarms.erase(hosted.alarms.begin(), later);
    if (!hosted.alarms.empty()) firsts_[key_of(hosted)] = &hosted;
    roster_.wake(hosted);
  }
}

std::optional<WallTime> Alarms::next() const {
  return firsts_.empty() ? std::nullopt : std::optional{firsts_.begin()->first.first};
}

}  // namespace orrery::detail

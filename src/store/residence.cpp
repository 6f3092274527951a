/// How worlds come into a store, pass between it and the host, and leave it.

#include <algorithm>
#include <format>

#include "host/delivery.hpp"
#include "store/parts.hpp"

namespace orrery {

using namespace store;

namespace {

constexpr std::size_t max_name_bytes = 256;
constexpr std::chrono::seconds between_tries{1};

}  // namespace

bool store::is_storable(const std::string& name) {
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
  return !name.empty() && name.size() <= max_name_bytes && std::ranges::none_of(name, is_control) &&
         as_sql_text(name) == name;
}

void Parts::require_free(const std::string& name) {
  if (!directory.find(name) && office->obtain(name, true) && !directory.find(name)) return;
  throw store_error(Code::invalid_argument, catalog_.name(),
                    "already has a world named '" + name + "'. Load it, erase it, or choose another name");
}

void Parts::require_storable(const std::string& name) const {
  if (is_storable(name)) return;
  throw Error{Code::invalid_argument,
              std::format("a kept world's name is 1 to {} bytes of UTF-8, with no control characters",
                          max_name_bytes)};
}

void Parts::follow(Hosted& hosted, Track& track) {
  hosted.track = &track;
  hosted.marks = {.keep_every = options_.keep_every};
  mark_as_recorded(hosted);
  track.game = hosted.world.game();
  track.idle_since.reset();
  schedule_snapshot(hosted, true);
}

void Parts::admit(Hosted& hosted) {
  follow(hosted, directory.add_new(hosted.name, hosted.settings.made_by_rules));
  record_epoch(hosted, Epoch::Cause::start, batch_.moments);
}

void Parts::release(Hosted& hosted) {
  record_state(hosted, batch_.moments);
  record_waiting(hosted, batch_.moments);
  park(*std::exchange(hosted.track, nullptr), hosted.world.snapshot(), waiting_of(hosted));
}

void Parts::park(Track& track, const Snapshot& state, const Bytes& waiting) {
  directory.set_waking(track, waking_of(state, waiting));
  batch_.moments.push_back(
      detailed(track, Moment::Kind::snapshot, {.exact = state, .waiting = waiting, .waking = track.waking}));
  batch_.moments.push_back({&track, Moment::Kind::unloaded});
  track.game.reset();
  track.parked = std::make_unique<Parked>(state, waiting, writer_->next_commit());
  parked_.emplace_back(track.parked->commit, &track);
}

void Parts::replace(Track& track, Epoch::Cause cause, const Snapshot& state, const Bytes& waiting) {
  batch_.moments.push_back(detailed(track, Moment::Kind::epoch, {.exact = state, .epoch = {.cause = cause}}));
  batch_.moments.push_back(detailed(track, Moment::Kind::waiting, {.waiting = waiting}));
  park(track, state, waiting);
}

Head Parts::fetch(const Track& track) {
  if (track.parked) return {.state = track.parked->state, .exact = true, .waiting = track.parked->waiting};
  const auto recover_now = [&](Catalog& catalog, RuleBook& book) {
    return recover(catalog, book, catalog.world(track.name));
  };
  Recovered recovered = track.tail && track.tail->recovered ? *track.tail->recovered : read(recover_now);
  for (const std::string& warning : recovered.warnings) report(warning);
  return std::move(recovered.head);
}

void Parts::seal(Track& track, const Head& head) {
  const std::unique_ptr<Tail> tail = std::move(track.tail);
  if (!tail) return;
  batch_.moments.push_back(detailed(track, Moment::Kind::sealed,
                                    {.exact = head.state,
                                     .epoch = head.epoch,
                                     .waiting = head.waiting,
                                     .last_step = head.step,
                                     .last_commit = tail->end}));
}

detail::Hosted* Parts::load(std::string_view name) {
  if (!directory.find(name) && !office->obtain(std::string{name}, false)) return nullptr;
  if (Hosted* hosted = find(name)) return hosted;  // For mail that came meanwhile.
  Track* track = directory.find(name);
  if (!track) return nullptr;
  const Head head = fetch(*track);
  Revived revived = reviver_.revive(track->name, head.state, head.waiting, game_of(track->name));
  WorldSettings wanted =
      options_.settings_of ? options_.settings_of(track->name) : WorldSettings{.keeps_template = false};
  wanted.made_by_rules = track->made_by_rules;
  wanted.kept = true;
  Hosted& hosted =
      restore(track->name, std::move(revived.world), std::move(wanted), std::move(revived.waiting));

  directory.set_waking(*track, {});
  track->parked.reset();
  track->inputs_noted = hosted.inputs.size();
  track->alarms_noted = hosted.alarms.size();
  follow(hosted, *track);
  const bool was_left = track->tail != nullptr;
  seal(*track, head);
  if (revived.migrated || !head.exact || was_left) {
    track->inputs_noted += !head.waiting.empty();  // So that they are noted again, in the new types.
    record_epoch(hosted, revived.migrated ? Epoch::Cause::migration : Epoch::Cause::recovery, batch_.moments);
  } else {
    batch_.moments.push_back(detailed(*track, Moment::Kind::loaded,
                                      {.exact = hosted.world.light_snapshot(), .epoch = head.epoch}));
  }
  for (const MigrationChange& change : reviver_.new_changes()) report(to_string(change));
  return &hosted;
}

detail::Hosted* Parts::try_load(const std::string& name) try {
  Hosted* hosted = find(name);
  return hosted ? hosted : load(name);
} catch (const Error& error) {
  report(error.what());
  return nullptr;
}

void Parts::load_subscribers(const std::string& topic) {
  for (const Track* track : directory.subscribers_of(topic)) try_load(track->name);
}

void Parts::wake_due() {
  const WallTime time = wall_time();
  for (Track* track = nullptr; (track = directory.next_to_wake()) && time_of(track->waking.at) <= time;) {
    try {
      load(track->name);
    } catch (const Error& error) {
      const bool may_pass = error.code() == Code::unavailable || error.code() == Code::io;
      directory.set_waking(*track, {may_pass ? stamp_of(time + between_tries) : 0, track->waking.topics});
      report(error.what());
      if (may_pass) return;
    }
  }
}

bool Parts::is_still(const Hosted& hosted) const {
  const Outbox* outbox = hosted.member ? hosted.world.try_resource<Outbox>() : nullptr;
  const bool has_unsent =
      outbox && !outbox->messages.empty() && outbox->messages.back().number > hosted.member->routed;
  return !has_unsent && std::ranges::all_of(hosted.inputs, detail::is_notice) && !has_slow_work(hosted);
}

void Parts::unload_if_still(const std::string& world) {
  Hosted* hosted = find(world);
  if (!hosted || !hosted->track || !is_still(*hosted)) return;
  release(*hosted);
  unload(*hosted);
}

void Parts::unload_idle() {
  const Clock::time_point time = now();
  std::vector<Hosted*> leaving;
  for (Hosted* hosted : all()) {
    if (!hosted->track) continue;
    const bool may_be =
        hosted->state == WorldState::sleeping || (options_.is_idle && hosted->state == WorldState::running);
    const bool is_idle = may_be && !hosted->marks.took_inputs && is_still(*hosted) &&
                         (!options_.is_idle || options_.is_idle(hosted->world));
    std::optional<Clock::time_point>& since = hosted->track->idle_since;
    since = is_idle ? std::optional{since.value_or(time)} : std::nullopt;
    if (since && time - *since >= *options_.unload_after) leaving.push_back(hosted);
  }
  for (Hosted* hosted : leaving) {
    release(*hosted);
    unload(*hosted);
  }
}

void Parts::retire(Track& track) { retired_.emplace_back(writer_->next_commit(), directory.remove(track)); }

void Parts::erase_soon(Track& track) {
  if (find(track.name)) host().remove(track.name);
  batch_.moments.push_back({&track, Moment::Kind::erased});
  retire(track);
  office->erased(track.name);
}

void Parts::erase(const std::string& world) {
  Track& track = require(world);
  batch_.scrubbed.push_back(shelf_of(track.id));
  erase_soon(track);
  flush();
}

}  // namespace orrery

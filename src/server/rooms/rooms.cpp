#include "server/rooms/rooms.hpp"

#include <orrery/store/store.hpp>

namespace orrery::server {
namespace {

/// Below this many entities, waking other threads costs more than they would save.
constexpr std::size_t least_entities_to_share = 8192;
/// A standing room with nobody in it has only its card to keep up, and there may be very many.
constexpr std::uint64_t tendings_a_visit_to_all = 10;

}  // namespace

Rooms::Rooms(Premises& premises) : Onlooker(premises.host), premises_(premises) {
  for (std::string& name : premises.host.names()) unopened_.insert(std::move(name));
}

void Rooms::open_all() {
  while (!unopened_.empty()) {
    const std::string name = std::move(unopened_.extract(unopened_.begin()).value());
    rooms_.try_emplace(name, premises_, name);
  }
}

LiveRoom* Rooms::find(const std::string& name) {
  open_all();
  const auto found = rooms_.find(name);
  return found == rooms_.end() ? nullptr : &found->second;
}

const std::unordered_map<std::string, LiveRoom>& Rooms::live() {
  open_all();
  return rooms_;
}

const std::optional<RoomCard>& Rooms::parsed(const std::string& name, const std::string& text) {
  auto& [known_text, card] = parsed_[name];
  if (known_text != text) {
    known_text = text;
    card = read_card(name, text);
  }
  return card;
}

void Rooms::each_card(Visit visit) {
  open_all();
  for (auto& [name, room] : rooms_) visit(room.card(), &room, premises_.commons->self());
  const auto& cards = premises_.commons->cards();
  if (parsed_.size() > 2 * cards.size()) parsed_.clear();
  for (const auto& [name, stored] : cards) {
    if (rooms_.contains(name)) continue;
    if (const std::optional<RoomCard>& card = parsed(name, stored.text)) visit(*card, nullptr, stored.node);
  }
}

void Rooms::resume_stored() {
  std::vector<std::string> wanted;
  each_card([&](const RoomCard& card, const LiveRoom* room, store::NodeId node) {
    if (!room && card.is_loaded && (node == 0 || node == premises_.commons->self()))
      wanted.push_back(card.listing.name);
  });
  for (const StoredWorld& stored : premises_.store->worlds()) {
    if (stored.made_by_rules && !premises_.commons->cards().contains(stored.name))
      wanted.push_back(stored.name);
  }
  for (const std::string& name : wanted) {
    try {
      premises_.host.load(name);
    } catch (const Error& error) {
      premises_.log.write(Level::error, "room_not_loaded", {{"room", name}, {"text", error.what()}});
    }
  }
}

void Rooms::world_went(const std::string& world) {
  unopened_.erase(world);
  const auto found = rooms_.find(world);
  if (found == rooms_.end()) return;
  LiveRoom& room = found->second;
  if (!premises_.store || !premises_.host.settings(world).kept) {
    room.dismiss_all({Reason::removed, "the room '" + world + "' is gone"});
    room.release_all();
  }
  touched_.erase(&room);
  rooms_.erase(found);
}

void Rooms::ticked(std::span<detail::Hosted* const> worlds) {
  premises_.totals.ticks += worlds.size();
  for (const detail::Hosted* hosted : worlds) {
    LiveRoom& room = *find(hosted->name);
    room.ticked(*hosted);
    if (room.has_clients() || !room.seats().empty()) touch(room);
  }
}

void Rooms::player_moved(const std::string& player, const std::string& from, const std::string& to) {
  premises_.commons->move_player(player, from, to);
  if (LiveRoom* source = find(from)) source->player_went(player);
  if (LiveRoom* target = find(to)) target->find_seats();
  premises_.log.write(Level::info, "player_moved", {{"player", player}, {"from", from}, {"to", to}});
}

void Rooms::flush(Clock::time_point now) {
  if (touched_.empty()) return;
  flushing_.assign(touched_.begin(), touched_.end());
  std::size_t entities = 0;
  for (const LiveRoom* room : flushing_) entities += room->has_clients() ? room->world().size() : 0;
  if (flushing_.size() > 1 && entities >= least_entities_to_share) {
    premises_.host.workers().run(
        [&] { parallel_for(flushing_.size(), [&](std::size_t at) { flushing_[at]->prepare(); }); });
  }
  for (LiveRoom* room : flushing_) {
    if (!room->flush(now)) touched_.erase(room);
  }
}

void Rooms::tend(Clock::time_point now) {
  open_all();
  std::vector<LiveRoom*> empty;
  std::uint64_t load = rooms_.size();
  const bool visits_all = tendings_++ % tendings_a_visit_to_all == 0;
  for (auto& [name, room] : rooms_) {
    load += room.players();
    const bool is_kept = room.kind().when_empty == WhenEmpty::keep;
    if (is_kept && !room.has_clients() && room.players() == 0 && !visits_all) continue;
    room.flush(now);
    if (room.tend(now)) empty.push_back(&room);
  }
  for (LiveRoom* room : empty) close_empty(*room);
  premises_.commons->set_load(load);
}

void Rooms::close_empty(LiveRoom& room) {
  const std::string name{std::string_view{room.name()}};  // It outlives the room.
  const bool is_stored = premises_.store && premises_.host.settings(name).kept;
  const bool erases = room.kind().when_empty == WhenEmpty::erase;
  if (is_stored && erases) {
    premises_.commons->erase(name);
  } else if (erases || room.state() == WorldState::failed) {
    // What waits for a failed room goes too. It would keep the room loaded, and may be why it failed.
    premises_.host.destroy(name);
  } else if (is_stored) {
    premises_.commons->unload(name);
  }
  if (!rooms_.contains(name))
    premises_.log.write(Level::info, erases || !is_stored ? "room_erased" : "room_unloaded",
                        {{"room", name}});
}

}  // namespace orrery::server

#include "store/office.hpp"

#include <format>

#include "store/parts.hpp"

namespace orrery::store {
namespace {

/// Postgres refuses a key of over 2,700.
constexpr std::size_t max_id_bytes = 1024;

}  // namespace

void Office::poll() {
  parts_.between_rounds();
  call_ready();
}

void Office::call_ready() {
  // What these calls ask is for the next poll, and what one throws leaves the rest for it.
  for (std::size_t left = ready_.size(); left > 0 && !ready_.empty(); --left) {
    const std::function<void()> call = std::move(ready_.front());
    ready_.pop_front();
    call();
  }
  if (!ready_.empty()) parts_.writer().tell_news();
}

void Office::later(std::function<void()> call) {
  ready_.push_back(std::move(call));
  if (ready_.size() == 1) parts_.writer().tell_news();
}

void Office::on_news(std::function<void()> wake) { parts_.writer().on_news(std::move(wake)); }

std::uint64_t Office::mark() {
  parts_.batch().is_marked = true;
  return parts_.writer().next_commit();
}

bool Office::is_durable(std::uint64_t mark) const { return mark <= parts_.writer().durable(); }

void Office::set_card(const std::string& world, std::string text) {
  if (!parts_.directory.find(world)) return;
  parts_.batch().writes.push_back(card_set(world, text));
  cards_[world] = {std::move(text), self()};
}

void Office::unload(const std::string& world) { parts_.unload_if_still(world); }

void Office::erase(const std::string& world) {
  if (Track* track = parts_.directory.find(world)) parts_.erase_soon(*track);
}

void Office::erased(const std::string& world) {
  parts_.batch().writes.push_back(card_erased(world));
  cards_.erase(world);
  change({.kind = PlayerChange::Kind::release_all, .from = world});
}

void Office::require_player_id(const std::string& id) {
  if (id.size() > max_id_bytes)
    throw Error{Code::invalid_argument, std::format("a player's id has at most {} bytes", max_id_bytes)};
}

void Office::change(const PlayerChange& change) {
  std::vector<Write>& writes = parts_.batch().writes;
  // With no room and no profile a row says nothing, and there would be one for every guest who ever came.
  if (change.kind == PlayerChange::Kind::release_all)
    writes.emplace_back("DELETE FROM orrery_players WHERE room = $1 AND length(profile) = 0", change.from);
  writes.push_back(change.write());
  if (change.kind == PlayerChange::Kind::release && (!change.profile || change.profile->empty())) {
    writes.emplace_back("DELETE FROM orrery_players WHERE id = $1 AND room = '' AND length(profile) = 0",
                        bytes_of(change.id));
  }
}

void Office::move_player(const std::string& id, const std::string& from, const std::string& to) {
  if (is_storable(from) && is_storable(to)) change({PlayerChange::Kind::move, id, from, to});
}

void Office::release_player(const std::string& id, const std::string& from, std::optional<Bytes> profile) {
  if (is_storable(from))
    change({.kind = PlayerChange::Kind::release, .id = id, .from = from, .profile = std::move(profile)});
}

void Office::on_release_asked(std::function<void(const std::string&, const std::string&)> asked) {
  release_asked_ = std::move(asked);
}

void Office::pass_on_release(const std::string& id, const std::string& room) {
  if (!parts_.directory.find(room)) return release_player(id, room, {});
  later([this, id, room] {
    if (parts_.directory.find(room) && parts_.try_load(room) && release_asked_) release_asked_(id, room);
  });
}

}  // namespace orrery::store

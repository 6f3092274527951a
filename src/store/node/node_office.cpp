/// The worlds that a node holds, and the mail that it sends and gets.

#include "store/node/node_office.hpp"

#include "store/parts.hpp"

namespace orrery::store {
namespace {

using namespace std::chrono_literals;

constexpr auto holding_time = 3s;
/// A world is claimed this long before its alarm, so that the alarm is not late.
constexpr auto foresight = 1s;

}  // namespace

NodeOffice::NodeOffice(Parts& parts, Catalog& catalog, Lease& lease, const std::string& location)
    : Office(parts),
      lease_(lease),
      own_{lease.node(), {}},
      last_mail_id_(commits_start(lease.node())),
      liaison_(location, lease, parts.writer(), [&host = parts.host()] { host.post([](Host&) {}); }) {
  nodes_ = read_nodes(catalog).nodes;
  cards_ = read_cards_and_nodes(catalog);
  liaison_.go_on({}, 0);
}

bool NodeOffice::keep(const std::string& world) {
  const auto found = held_.find(world);
  if (found != held_.end()) found->second.until = parts_.now() + holding_time;
  return found != held_.end();
}

bool NodeOffice::catch_up() {
  if (!liaison_.has_news()) return false;
  take(*liaison_.take());
  return true;
}

void NodeOffice::take(News news) {
  const auto go_on = [&] { liaison_.go_on(known_, stamp_of(parts_.wall_time() + foresight)); };
  forget_up_to(known_.offers, news.durable);
  forget_up_to(known_.places, news.durable);
  forget_up_to(given_up_, news.durable);
  forget_up_to(changed_players_, news.durable);
  std::erase_if(consumed_, [&](const auto& entry) { return entry.second <= news.durable; });
  nodes_ = std::move(news.nodes);
  show_own_node();
  if (news.cards) {
    forget_up_to(changed_cards_, news.durable);
    next_cards_ = std::move(news.cards);
  }
  for (Offer& offer : news.offers) take(offer);
  for (Answer& answer : news.answers) {
    const auto asker = waiting_.extract(answer.number);
    asker.mapped()(std::move(answer));
  }
  try {
    if (parts_.roster().keeper) take_mail(news);
  } catch (...) {
    go_on();
    throw;
  }
  go_on();
}

void NodeOffice::take(Offer& offer) {
  const std::string& world = offer.world;
  const auto [entry, is_new] = held_.try_emplace(world, parts_.now(), offer.was_loaded);
  if (!is_new) return;
  parts_.batch().writes.push_back(claim_taken(world, self(), offer.was_loaded));
  known_.offers.emplace_back(parts_.writer().next_commit(), world);
  backlogs_[world] = {posted_in_};
  if (!offer.tail) entry->second.topics = offer.row ? offer.row->waking.topics : std::vector<std::string>{};
  if (!offer.row) return;
  keep(world);
  Track& track = parts_.directory.add(*offer.row);
  track.tail = std::move(offer.tail);
  track.recovered = track.tail && track.tail->recovered;
  if (track.recovered) track.durable_tick = track.tail->recovered->head.state.tick();
  if (!track.tail) track.durable_tick = offer.row->tick;
  if (offer.was_loaded || track.tail) parts_.directory.set_waking(track, {stamp_of({}), track.waking.topics});
  note_card(world);
}

bool NodeOffice::deliver(const MailRow& row) {
  if (consumed_.contains({row.world, row.id})) return true;
  if (!postman_.deliver(row)) {
    if (postman_.is_stalled(row.world)) backlogs_.try_emplace(row.world, posted_in_);
    return false;
  }
  const std::uint64_t commit = parts_.writer().next_commit();
  consumed_[{row.world, row.id}] = commit;
  if (row.place != 0) known_.places.emplace_back(commit, row.place);
  return true;
}

void NodeOffice::take_mail(const News& news) {
  postman_.begin_round();
  for (const MailRow& row : news.mail) {
    if (held_.contains(row.world) || row.world == address_of(self())) deliver(row);
  }
  for (auto entry = backlogs_.begin(); entry != backlogs_.end();) {
    const std::string& world = entry->first;
    Backlog& backlog = entry->second;
    const bool has_come = backlog.commit <= news.durable;
    while (has_come && !backlog.since.empty() && !postman_.is_stalled(world)) {
      for (const MailRow& row : std::exchange(backlog.since, {})) deliver(row);
    }
    if (postman_.is_stalled(world)) backlog = {posted_in_};
    // What the news held is in `consumed_` only for a while.
    std::erase_if(backlog.since, [&](const MailRow& row) { return consumed_.contains({world, row.id}); });
    entry = has_come && !postman_.is_stalled(world) ? backlogs_.erase(entry) : std::next(entry);
  }
}

bool NodeOffice::is_near(const std::string& world) {
  if (backlogs_.contains(world)) return false;
  return parts_.find(world) || held_.contains(world) || !is_storable(world);
}

MailRow NodeOffice::new_mail(const std::string& world, Missive missive) {
  parts_.batch().has_mail = true;
  posted_in_ = parts_.writer().next_commit();
  return {world, ++last_mail_id_, postman_.seal(std::move(missive))};
}

void NodeOffice::post(const std::string& world, Missive missive) {
  MailRow row = new_mail(world, std::move(missive));
  parts_.batch().writes.push_back(mail_posted(row));
  if (const auto backlog = backlogs_.find(world); backlog != backlogs_.end())
    backlog->second.since.push_back(std::move(row));
}

void NodeOffice::spread(const Message& message) {
  // These are about to be loaded, and the database takes them for this node's to see to.
  parts_.wake_due();
  const MailRow row = new_mail({}, {Missive::Kind::message, message});
  parts_.batch().writes.push_back(message.audience == Audience::all
                                      ? mail_broadcast(row, self())
                                      : mail_published(row, self(), message.to));
}

bool NodeOffice::update(const std::string& world, Hold& hold, Host::Clock::time_point now) {
  std::vector<Write>& writes = parts_.batch().writes;
  const detail::Hosted* hosted = parts_.find(world);
  const Track* track = hosted && hosted->track ? hosted->track : parts_.directory.find(world);
  const bool runs = hosted && hosted->track;
  const bool must_wake =
      track && track->waking.at != 0 && time_of(track->waking.at) <= parts_.wall_time() + foresight;
  if (runs || must_wake) hold.until = now + holding_time;
  const bool is_loaded = runs || (hold.is_loaded && must_wake && !track->parked);
  if (std::exchange(hold.is_loaded, is_loaded) != is_loaded)
    writes.push_back(claim_taken(world, self(), is_loaded));

  static const std::vector<std::string> none;
  const std::vector<std::string>& unloaded_topics = track ? track->waking.topics : none;
  const std::vector<std::string>& topics = runs && hosted->member ? hosted->member->topics : unloaded_topics;
  if (hold.topics != topics && !(track && track->tail)) {
    writes.push_back(topics_cleared(world));
    for (const std::string& topic : topics) writes.push_back(topic_added(world, topic));
    hold.topics = topics;
  }
  return now < hold.until || (track && track->parked) || backlogs_.contains(world);
}

void NodeOffice::before_commit() {
  Batch& batch = parts_.batch();
  const std::uint64_t commit = parts_.writer().next_commit();
  const Host::Clock::time_point now = parts_.now();
  for (auto entry = held_.begin(); entry != held_.end();) {
    const std::string& world = entry->first;
    if (update(world, entry->second, now)) {
      ++entry;
      continue;
    }
    if (Track* track = parts_.directory.find(world)) parts_.retire(*track);
    batch.writes.push_back(claim_ended(world, self()));
    given_up_.emplace_back(commit, world);
    note_card(world);
    entry = held_.erase(entry);
  }
  if (std::exchange(is_relisted_, false)) batch.writes.push_back(cards_changed(self(), commit));
  // A mark must pass the fence, even if nothing else is written.
  if (batch.is_marked && batch.writes.empty()) batch.writes.emplace_back("SELECT 1");
}

void NodeOffice::note_card(const std::string& world) {
  is_relisted_ = true;
  if (const auto card = cards_.find(world); card != cards_.end())
    card->second.node = parts_.directory.find(world) ? self() : 0;
}

void NodeOffice::erased(const std::string& world) {
  changed_cards_.emplace_back(parts_.writer().next_commit(), world);
  Office::erased(world);
  note_card(world);
  held_.at(world).until = parts_.now();
}

}  // namespace orrery::store

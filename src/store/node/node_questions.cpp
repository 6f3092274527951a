/// What a node's server and host ask of the other nodes.

#include <algorithm>

#include "store/node/node_office.hpp"
#include "store/parts.hpp"

namespace orrery::store {

using namespace std::chrono_literals;

void NodeOffice::poll() {
  parts_.between_rounds();
  // Only here, so that no other call ends a loop over the cards.
  if (next_cards_) {
    for (const auto& [commit, world] : changed_cards_) {
      const auto own = cards_.find(world);
      own == cards_.end() ? void(next_cards_->erase(world)) : void((*next_cards_)[world] = own->second);
    }
    cards_ = *std::exchange(next_cards_, {});
    for (auto& [world, card] : cards_) {
      if (card.node == self()) card.node = 0;
      if (parts_.directory.find(world)) card.node = self();
    }
  }
  call_ready();
}

void NodeOffice::show_own_node() { std::ranges::replace(nodes_, own_.id, own_, &Node::id); }

void NodeOffice::set_contact(std::string contact) {
  own_.contact = contact;
  lease_.set_contact(std::move(contact));
  show_own_node();
}

void NodeOffice::set_load(std::uint64_t load) {
  own_.load = load;
  lease_.set_load(load);
  show_own_node();
}

void NodeOffice::set_card(const std::string& world, std::string text) {
  if (!parts_.directory.find(world)) return;
  Office::set_card(world, std::move(text));
  changed_cards_.emplace_back(parts_.writer().next_commit(), world);
  note_card(world);
}

void NodeOffice::ask(Question question, std::function<void(Answer)> done) {
  question.number = ++asked_;
  waiting_.emplace(asked_, std::move(done));
  liaison_.ask(std::move(question));
}

/// `done` gets this node only while it holds the name.
void NodeOffice::ask_about(const std::string& world, Question::Kind kind, std::function<void(NodeId)> done) {
  if (keep(world)) return done(self());
  Question question{kind, world};
  for (const auto& [commit, name] : given_up_) {
    if (name == world) question.after = commit;
  }
  ask(std::move(question), [=, this, done = std::move(done)](const Answer& answer) {
    answer.node == self() || held_.contains(world) ? ask_about(world, kind, done) : done(answer.node);
  });
}

void NodeOffice::locate(const std::string& world, std::function<void(Place)> done) {
  const auto tell = [this, world, done = std::move(done)](NodeId node) {
    later([=, this] {
      if (parts_.find(world) || (keep(world) && parts_.directory.find(world)))
        return done({Place::Where::here, self()});
      if (node == self() && !held_.contains(world)) return locate(world, done);
      done(node == 0 || node == self() ? Place{} : Place{Place::Where::elsewhere, node});
    });
  };
  parts_.find(world) || !is_storable(world) ? tell(0) : ask_about(world, Question::Kind::locate, tell);
}

void NodeOffice::reserve(const std::string& world, std::function<void(bool)> done) {
  const auto tell = [this, world, done = std::move(done)](NodeId node) {
    later([=, this] {
      if (node == self() && !held_.contains(world)) return reserve(world, done);
      done(keep(world) && !parts_.directory.find(world) && !parts_.find(world));
    });
  };
  is_storable(world) ? ask_about(world, Question::Kind::reserve, tell) : tell(0);
}

bool NodeOffice::obtain(const std::string& world, bool is_new) {
  if (!is_storable(world) || keep(world)) return true;
  const auto holder = std::make_shared<std::optional<NodeId>>();
  ask_about(world, is_new ? Question::Kind::reserve : Question::Kind::locate,
            [holder](NodeId node) { *holder = node; });
  for (const auto start = Liaison::Clock::now(); !*holder;) {
    parts_.writer().require_well();
    if (std::optional<News> news = liaison_.take(10ms)) take(*std::move(news));
    if (*holder || Liaison::Clock::now() - start < std::max<Seconds>(parts_.options().patience, 1s)) continue;
    const std::string trouble = liaison_.trouble();
    throw store_error(
        Code::unavailable, parts_.name(),
        "has not said who has '" + world + "'" + (trouble.empty() ? ". Try again" : ": " + trouble));
  }
  return *holder == self() || (*holder == 0 && !is_new);
}

void NodeOffice::change(const PlayerChange& change) {
  Office::change(change);
  changed_players_.emplace_back(parts_.writer().next_commit(), change.id);
}

void NodeOffice::ask_about(PlayerChange claim, std::function<void(PlayerRecord)> done) {
  require_player_id(claim.id);
  const Track* room = parts_.directory.find(claim.to);
  if (!room) claim.to.clear();
  // No player may be held by a room that a crash would undo.
  if (room && room->durable_tick == Track::never) changed_players_.emplace_back(mark(), claim.id);
  Question question{Question::Kind::player, {}, std::move(claim)};
  for (const auto& [commit, id] : changed_players_) {
    if (id.empty() || id == question.claim.id) question.after = commit;
  }
  ask(std::move(question), [this, done = std::move(done)](Answer answer) {
    later([done, record = std::move(answer.player)] { done(record); });
  });
}

void NodeOffice::find_player(const std::string& id, std::function<void(PlayerRecord)> done) {
  ask_about({.id = id}, std::move(done));
}

void NodeOffice::claim_player(const std::string& id, const std::string& room, const std::string& session,
                              std::function<void(PlayerRecord)> done) {
  ask_about({.id = id, .to = room, .session = session}, std::move(done));
}

void NodeOffice::ask_to_release(const std::string& id, const std::string& room) {
  // Also for a room of its own, which may have a parcel on the way.
  if (is_storable(room)) post(room, {.kind = Missive::Kind::release, .players = {id}});
}

}  // namespace orrery::store

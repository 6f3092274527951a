#include "store/postman.hpp"

#include <algorithm>

#include <orrery/host/requests.hpp>

#include "host/bus.hpp"
#include "store/node/claims.hpp"
#include "store/parts.hpp"

namespace orrery::store {
namespace {

using detail::Hosted;
using Kind = Missive::Kind;
using Reason = Undelivered::Reason;

constexpr std::size_t most_described = 16;

bool may_pass(const Error& error) { return error.code() == Code::unavailable || error.code() == Code::io; }

}  // namespace

std::uint64_t Postman::rules_of(const Game& game) {
  auto known =
      std::ranges::find_if(described_, [&](const Described& one) { return same_game(one.game, game); });
  if (known == described_.end()) {
    if (described_.size() == most_described) described_.pop_back();
    known = described_.insert(described_.begin(), {game});
  }
  const std::size_t types = game.types().size();
  if (std::exchange(known->types, types) != types) {
    known->id = Catalog::rules_id(parts_.batch().rules.emplace_back(describe_rules(game)));
    stored_games_.try_emplace(known->id, game);  // Its own mail may come back before that commit.
  }
  return known->id;
}

const Game& Postman::stored_game(std::uint64_t rules) {
  if (const auto known = stored_games_.find(rules); known != stored_games_.end()) return known->second;
  return stored_games_.emplace(rules, parts_.read([&](Catalog&, RuleBook& book) { return book.game(rules); }))
      .first->second;
}

Bytes Postman::seal(Missive missive) {
  missive.node = parts_.office->self();
  const Hosted* sender = parts_.find(missive.message.from);
  if (sender && missive.rules == 0) missive.rules = rules_of(sender->world.game());
  return encode_missive(missive);
}

void Postman::begin_round() {
  had_room_.clear();
  stalled_.clear();
}

bool Postman::deliver(const MailRow& row) try {
  if (is_stalled(row.world)) return false;
  Missive missive = decode_missive(row.data);
  if (missive.rules != 0) stored_game(missive.rules);
  Hosted* world = parts_.find(row.world);
  try {
    if (!world && parts_.directory.find(row.world)) world = parts_.load(row.world);
  } catch (const Error& error) {
    if (may_pass(error) || missive.kind == Kind::returned) throw;
    parts_.report(error.what());
  }
  if (missive.kind == Kind::message) {
    take_message(row.world, world, std::move(missive));
  } else if (missive.kind == Kind::parcel) {
    take_parcel(world, std::move(missive));
  } else if (missive.kind == Kind::returned) {
    take_return(world, missive);
  } else if (missive.kind == Kind::release) {
    for (const std::string& player : missive.players) parts_.office->pass_on_release(player, row.world);
  } else if (world || row.world == address_of(parts_.office->self())) {
    parts_.bus().take_answer(missive.message);
  }
  parts_.batch().writes.push_back(mail_consumed(row));
  return true;
} catch (const Error& error) {
  if (may_pass(error)) stalled_.insert(row.world);
  if (reported_.insert(row.id).second)
    parts_.report("mail for '" + row.world + "' waits in the store: " + error.what());
  return false;
}

void Postman::take_message(const std::string& name, Hosted* world, Missive missive) {
  Message& message = missive.message;
  const bool is_named = message.audience == Audience::world;
  if (!is_named && (!world || !world->member)) return;
  if (message.audience == Audience::all && name == message.from) return;
  if (message.audience == Audience::topic && !std::ranges::binary_search(world->member->topics, message.to))
    return;

  std::optional<Reason> refusal = Reason::unknown;
  if (world) {
    const bool had_room =
        had_room_.try_emplace(name, world->waiting < world->settings.max_waiting).first->second;
    if (missive.rules != 0)
      message = parts_.reviver().revive(message, stored_game(missive.rules), world->world.game());
    refusal = had_room ? parts_.bus().take_mail(*world, message) : Reason::full;
  }
  if (!refusal || (!is_named && refusal != Reason::full)) return;
  const Undelivered why{*refusal, name};
  if (!message.from.empty()) return parts_.bus().bounce(message, why);
  parts_.post(address_of(missive.node),
              {Kind::answer, detail::make_message(Audience::world, {}, why, message.number)});
}

void Postman::unpack(Hosted& world, const Missive& parcel) {
  const Snapshot stored =
      Snapshot::decode(stored_game(parcel.rules), std::as_bytes(std::span{parcel.entities}));
  detail::take_parcel(parts_.roster(), world, parcel,
                      parts_.reviver().revive(parcel.message.from, stored, {}, world.world.game()).world);
}

void Postman::take_parcel(Hosted* world, Missive parcel) {
  const Message way = parcel.message;
  try {
    if (!world) throw Error{Code::not_found, "there is no world named '" + way.to + "'. Create it first"};
    unpack(*world, parcel);
  } catch (const std::exception& error) {
    parcel.kind = Kind::returned;
    parcel.refusal = "cannot transfer from '" + way.from + "' to '" + way.to + "': " + error.what();
    for (const std::string& player : parcel.players) parts_.office->move_player(player, way.to, way.from);
    return parts_.post(way.from, std::move(parcel));
  }
  parts_.bus().answer(way, WorldRequestDone{way.to, {}});
}

void Postman::take_return(Hosted* world, const Missive& parcel) {
  const Message& way = parcel.message;
  if (!world) {
    for (const std::string& player : parcel.players) parts_.office->release_player(player, way.from, {});
    return parts_.report(parcel.refusal + ". Its entities end with '" + way.from +
                         "', which has been erased");
  }
  unpack(*world, parcel);
  parts_.bus().answer(way, WorldRequestDone{way.to, parcel.refusal});
}

}  // namespace orrery::store

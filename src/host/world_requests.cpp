#include "host/world_requests.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include <orrery/core/notes.hpp>
#include <orrery/host/requests.hpp>

#include <orrery/host/rooms.hpp>

#include "core/schema/binary.hpp"
#include "host/keeper.hpp"
#include "host/missive.hpp"

namespace orrery {
namespace detail {

struct HostCreateWorld {
  NewWorld wanted;
};

struct HostMoveEntities {
  std::vector<Entity> roots;
  std::string world;
};

struct HostSetAlarm {
  double seconds = 0;
  Message message;
};

/// Takes a request's place in the outbox once it is done. So a world that is saved before it has had the
/// answer gets the same answer when it is loaded, and nothing is done twice.
struct HostRequestAnswered {
  WorldRequestDone answer;
};

/// The same for one that another node will answer.
struct HostRequestPosted {};

namespace {

constexpr std::size_t max_name_bytes = 128;
constexpr std::chrono::years longest_alarm{100};

void require_printable(const std::string& name) {
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
  if (name.size() <= max_name_bytes && std::ranges::none_of(name, is_control)) return;
  throw Error{Code::invalid_argument,
              std::format("a world's name has at most {} bytes, and no control characters", max_name_bytes)};
}

std::vector<Parameter> parameters_of(const World& world) {
  std::vector<Parameter> parameters;
  const std::optional<Value> defaults = parameter_values(world.game(), {});
  const auto* values =
      static_cast<const std::byte*>(defaults ? world.try_resource(defaults->type()) : nullptr);
  if (!values) return parameters;
  for (const Field& field : defaults->type().fields)
    parameters.push_back({field.name, to_json(*field.type, values + field.offset)});
  return parameters;
}

void create(Host& host, const Hosted& sender, const NewWorld& wanted) {
  require_printable(wanted.name);
  const World& asking = sender.world;
  WorldOptions options{.seed = wanted.seed.value_or(hash_text(wanted.name, asking.seed())),
                       .name = wanted.name,
                       .parameters = wanted.kind.empty() ? parameters_of(asking) : std::vector<Parameter>{},
                       .tick_rate = asking.tick_rate()};
  options.parameters.insert(options.parameters.end(), wanted.parameters.begin(), wanted.parameters.end());
  if (const auto values = parameter_values(asking.game(), options.parameters))
    require_in_range(asking.game(), *values);
  WorldSettings settings = sender.settings;
  settings.made_by_rules = true;
  const RoomState* own = room_of(asking);
  const RoomState room{wanted.kind.empty() && own ? own->kind : wanted.kind, wanted.is_private};
  if (room.kind.empty() && !room.is_private) {
    host.create(wanted.name, asking.game(), std::move(options), std::move(settings));
  } else {
    settings.keeps_template = false;
    host.add(wanted.name, make_room(asking.game(), room, std::move(options)), std::move(settings));
  }
}

WorldRequestDone outcome_of(const std::string& world, FunctionRef<void()> request) {
  try {
    request();
    return {world, {}};
  } catch (const std::exception& error) {
    return {world, *error.what() ? error.what() : "it failed"};
  } catch (...) {
    return {world, "a start hook threw something that is not a std::exception"};
  }
}

void replace_request(World& world, std::uint64_t number, ValueView outcome) {
  Message note = make_message(Audience::world, {}, outcome);
  note.number = number;
  world.patch_resource([&](Outbox& outbox) {
    *std::ranges::find(outbox.messages, number, &Message::number) = std::move(note);
  });
}

}  // namespace

bool WorldRequests::take(Hosted& sender, const Message& message) {
  if (auto alarm = read_if<HostSetAlarm>(message)) {
    if (!Alarms::has_room(sender)) {
      bus_.answer(message, Undelivered{Undelivered::Reason::full, sender.name});
      return true;
    }
    alarm->message.to = sender.name;
    alarm->message.reply_to = message.number;
    const auto delay = std::chrono::duration_cast<WallTime::duration>(Seconds{alarm->seconds});
    alarms_.add(sender, {alarms_.now() + delay, std::move(alarm->message)});
    return true;
  }
  if (read_if<HostRequestPosted>(message)) return true;
  WorldRequestDone answer;
  if (const auto earlier = read_if<HostRequestAnswered>(message)) {
    answer = earlier->answer;
  } else if (const auto creation = read_if<HostCreateWorld>(message)) {
    answer = outcome_of(creation->wanted.name, [&] {
      if (roster_.made_by_rules() >= max_made_) {
        throw Error{Code::limit,
                    std::format("rules have made {} worlds, which is the host's limit", max_made_)};
      }
      create(host_, sender, creation->wanted);
    });
  } else if (const auto move = read_if<HostMoveEntities>(message)) {
    const bool is_far = roster_.keeper && !roster_.keeper->is_near(move->world);
    answer = outcome_of(move->world, [&] {
      if (is_far) return send_parcel(roster_, sender, move->roots, move->world, message.number);
      if (!roster_.load(move->world))
        throw Error{Code::not_found, "there is no world named '" + move->world + "'. Create it first"};
      host_.transfer({move->roots.begin(), move->roots.end()}, sender.name, move->world);
    });
    if (is_far && answer.error.empty()) {
      replace_request(sender.world, message.number, HostRequestPosted{});
      return true;
    }
  } else {
    return false;
  }
  replace_request(sender.world, message.number, HostRequestAnswered{answer});
  bus_.answer(message, answer);
  return true;
}

}  // namespace detail

std::uint64_t create_world(Outbox& outbox, NewWorld wanted) {
  return outbox.send({}, detail::HostCreateWorld{std::move(wanted)});
}

std::uint64_t move_to_world(Outbox& outbox, std::vector<Entity> roots, std::string world) {
  return outbox.send({}, detail::HostMoveEntities{std::move(roots), std::move(world)});
}

std::uint64_t set_alarm(Outbox& outbox, Seconds delay, ValueView payload) {
  if (!std::isfinite(delay.count()) || delay < Seconds{} || delay > detail::longest_alarm) {
    throw Error{
        Code::invalid_argument,
        std::format("an alarm's delay must be from 0 to 100 years, and cannot be {} s", delay.count())};
  }
  return outbox.send({},
                     detail::HostSetAlarm{delay.count(), detail::make_message(Audience::world, {}, payload)});
}

}  // namespace orrery

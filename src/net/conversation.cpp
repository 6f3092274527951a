#include "net/conversation.hpp"

#include <format>

#include "core/schema/binary.hpp"
#include "core/schema/names.hpp"
#include "net/messages.hpp"

namespace orrery::protocol {

Bytes Conversation::begin() {
  is_live_ = false;
  next_room_.reset();
  return encode(Hello{join_});
}

bool Conversation::take(ByteView message) {
  const Message kind = kind_of(message);
  if (kind == Message::goodbye) throw decode_goodbye(message).error();
  if (kind == Message::welcome) {
    take_welcome(decode_welcome(message));
    return false;
  }
  if (!next_room_ && !is_live_) throw Error{Code::bad_data, "the server sent something before its welcome"};
  (next_room_ ? next_room_ : room_)->mirror.apply(message);
  if (next_room_) room_ = std::exchange(next_room_, std::nullopt);
  is_live_ = true;
  durable_ = std::max(durable_, room_->mirror.progress().durable);
  while (!kept_.empty() && kept_.front().number <= durable_) kept_.pop_front();
  return true;
}

void Conversation::take_welcome(Welcome welcome) {
  Mirror mirror{welcome.schema, known_};  // First, since it may refuse the welcome.
  Seating& seating = welcome.seating;
  if (seating.guest_key.empty()) seating.guest_key = guest_key_;
  guest_key_ = seating.guest_key;
  join_ = seating.session.empty()
              ? Join{.want = Join::Want::named, .room = seating.room, .token = join_.token, .spectates = true}
              : Join{.want = Join::Want::resume, .token = seating.session};

  // The room has been rewound, or the seat has had another client.
  if (seating.last_input < durable_ || seating.last_input > durable_ + kept_.size()) {
    if (seating.last_input > durable_) kept_.clear();
    durable_ = seating.last_input;
    for (std::uint64_t number = durable_; Kept& input : kept_) input.number = ++number;
  }
  sent_ = seating.last_input;
  has_sent_leave_ = is_live_ = false;

  next_room_.emplace(std::move(welcome), std::move(mirror));
}

std::uint64_t Conversation::send(ValueView input) {
  const Type& type = *input.type;
  const std::vector<const Type*>& taken = welcome().schema.inputs;
  if (welcome().seating.session.empty() || wants_to_leave_)
    throw Error{Code::misuse, "only a player sends inputs. Join as one"};
  const auto own = std::ranges::find(taken, type.name, &Type::name);
  if (own == taken.end()) {
    throw Error{Code::not_found, "the game takes no input named '" + type.name + "'; " +
                                     detail::suggest(type.name, detail::names_of(taken))};
  }
  if ((*own)->shape != type.shape) {
    throw Error{Code::type_conflict, "the server takes " + describe(**own) + ", but this client has " +
                                         describe(type) + ". Build both from the same game"};
  }
  if (kept_.size() >= Client::max_kept_inputs) {
    throw Error{Code::limit,
                std::format("{} inputs are not yet durable. Call update, and send fewer", kept_.size())};
  }
  Value value{type, input.data};
  visit_entities(type, value.data(), [&](Entity& target) { target = room_->mirror.server_id(target); });
  Kept& kept =
      kept_.emplace_back(durable_ + kept_.size() + 1, room_->mirror.tick(), &type,
                         welcome().schema.input_shapes.at(static_cast<std::size_t>(own - taken.begin())));
  ByteWriter out{kept.value};
  write_value(out, type, value.data());
  return kept.number;
}

std::optional<Bytes> Conversation::next_to_send(Allowance::Time now) {
  if (!is_live_) return std::nullopt;
  if (!has_unsent()) {
    if (!wants_to_leave_ || std::exchange(has_sent_leave_, true)) return std::nullopt;
    return encode_leave(sent_);
  }
  const Seating& seating = welcome().seating;
  sent_ = std::max(sent_, durable_);
  if (sent_ >= room_->mirror.progress().applied + seating.input_window ||
      !allowance_.take(now, seating.input_rate, seating.input_window))
    return std::nullopt;
  const Kept& input = kept_[sent_++ - durable_];
  return encode(Input{input.number, input.seen_tick, input.type->name, input.shape, input.value});
}

}  // namespace orrery::protocol

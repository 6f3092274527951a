#include <orrery/net/protocol.hpp>

#include <array>
#include <cmath>
#include <format>
#include <limits>

#include "core/schema/binary.hpp"
#include "net/messages.hpp"

namespace orrery::protocol {
namespace {

enum HelloFlags : std::uint8_t { spectates = 1, is_private = 2, is_passed_on = 4, may_make_room = 8 };

ByteReader body_of(ByteView message, Message kind, std::string_view name) {
  if (kind_of(message) != kind)
    throw Error{Code::bad_data, std::format("another message came where {} was due", name)};
  return ByteReader{message.subspan(1)};
}

void require_end(const ByteReader& in, std::string_view name) {
  if (in.remaining() > 0)
    throw Error{Code::bad_data, std::format("{} has {} bytes too many", name, in.remaining())};
}

Bytes start(Message kind) { return {static_cast<std::byte>(kind)}; }

std::string read_text(ByteReader& in) { return std::string{in.text()}; }

std::uint32_t read_u32(ByteReader& in) {
  const std::uint64_t number = in.varint();
  if (number > std::numeric_limits<std::uint32_t>::max()) throw Error{Code::bad_data, "a count is too large"};
  return static_cast<std::uint32_t>(number);
}

bool read_flag(ByteReader& in) {
  const auto byte = in.fixed<std::uint8_t>();
  if (byte > 1) throw Error{Code::bad_data, "a flag is neither 0 nor 1"};
  return byte == 1;
}

template <class Item, class Write>
void write_list(ByteWriter& out, const std::vector<Item>& items, Write write) {
  out.varint(items.size());
  for (const Item& item : items) write(out, item);
}

template <class Read>
auto read_list(ByteReader& in, Read read) {
  std::vector<decltype(read(in))> items;
  for (std::size_t left = in.count(); left > 0; --left) items.push_back(read(in));
  return items;
}

void write_option(ByteWriter& out, const Parameter& option) {
  out.text(option.name);
  out.text(option.value);
}

Parameter read_option(ByteReader& in) { return {read_text(in), read_text(in)}; }

void write_plain_type(ByteWriter& out, const Type* type) { write_type(out, *type); }

const Type* read_plain_type(ByteReader& in) {
  const Type& type = read_type(in);
  if (type.kind == Kind::record || type.unsaved) return &type;
  throw Error{Code::bad_data, "a welcome lists " + type.name + ", which is no record"};
}

void write_sent_type(ByteWriter& out, const SentType& sent) {
  write_type(out, *sent.type);
  write_list(out, sent.precisions, [](ByteWriter& to, double precision) { to.fixed(precision); });
}

SentType read_sent_type(ByteReader& in) {
  return {read_plain_type(in), read_list(in, [](ByteReader& from) { return from.fixed<double>(); })};
}

Seating read_seating(ByteReader& in) {
  return {read_text(in),      read_text(in), read_text(in), read_text(in), read_text(in),
          in.fixed<Entity>(), in.varint(),   read_u32(in),  read_u32(in)};
}

}  // namespace

Message kind_of(ByteView message) {
  if (message.empty()) throw Error{Code::bad_data, "a message is empty"};
  const auto kind = static_cast<Message>(message[0]);
  if (kind < Message::hello || kind > Message::rooms)
    throw Error{Code::bad_data, std::format("no message starts with the byte {}", static_cast<int>(kind))};
  return kind;
}

std::string_view to_string(Reason reason) {
  static constexpr std::array names{"stopping",    "wrong_version", "bad_message",  "unknown_room",
                                    "room_failed", "full",          "unauthorised", "expired",
                                    "replaced",    "removed",       "too_fast",     "too_slow",
                                    "unavailable", "refused",       "left",         "elsewhere"};
  const std::size_t place = static_cast<std::size_t>(reason) - 1;
  return place < names.size() ? names.at(place) : "unknown";
}

bool is_passing(Reason reason) {
  return reason == Reason::stopping || reason == Reason::too_slow || reason == Reason::unavailable;
}

Bytes encode(const Hello& hello) {
  const Join& join = hello.join;
  Bytes message = start(Message::hello);
  ByteWriter out{message};
  out.varint(hello.version);
  out.fixed(join.want);
  out.fixed(static_cast<std::uint8_t>(join.spectates * spectates | join.is_private * is_private |
                                      hello.is_passed_on * is_passed_on |
                                      hello.may_make_room * may_make_room));
  out.text(join.room);
  out.text(join.kind);
  write_list(out, join.options, write_option);
  out.text(join.name);
  out.text(join.token);
  return message;
}

Hello decode_hello(ByteView message) {
  ByteReader in = body_of(message, Message::hello, "a hello");
  if (const std::uint64_t spoken = in.varint(); spoken != version) return {.join = {}, .version = spoken};
  const auto want = in.fixed<Join::Want>();
  const auto flags = in.fixed<std::uint8_t>();
  if (want > Join::Want::resume || flags >= 2 * may_make_room)
    throw Error{Code::bad_data, "a hello asks for something that this version does not have"};
  Hello hello{{want, read_text(in), read_text(in), read_list(in, read_option), read_text(in), read_text(in),
               (flags & spectates) != 0, (flags & is_private) != 0},
              (flags & is_passed_on) != 0,
              (flags & may_make_room) != 0};
  require_end(in, "a hello");
  return hello;
}

Bytes encode(const Schema& schema) {
  Bytes bytes;
  ByteWriter out{bytes};
  out.fixed(schema.tick_rate);
  write_list(out, schema.components, write_sent_type);
  write_list(out, schema.resources, write_sent_type);
  write_list(out, schema.events, write_plain_type);
  write_list(out, schema.inputs, write_plain_type);
  for (const std::uint32_t shape : schema.input_shapes) out.fixed(shape);
  return bytes;
}

Schema decode_schema(ByteView bytes) {
  ByteReader in{bytes};
  Schema schema{in.fixed<double>(), read_list(in, read_sent_type), read_list(in, read_sent_type),
                read_list(in, read_plain_type), read_list(in, read_plain_type)};
  schema.input_shapes.resize(schema.inputs.size());
  for (std::uint32_t& shape : schema.input_shapes) shape = in.fixed<std::uint32_t>();
  require_end(in, "a welcome");
  if (!std::isfinite(schema.tick_rate) || schema.tick_rate <= 0)
    throw Error{Code::bad_data, std::format("a welcome has the tick rate {}", schema.tick_rate)};
  return schema;
}

Bytes encode(const Welcome& welcome) {
  const auto& [seating, schema] = welcome;
  Bytes message = start(Message::welcome);
  ByteWriter out{message};
  for (const std::string* text :
       {&seating.room, &seating.kind, &seating.player, &seating.session, &seating.guest_key})
    out.text(*text);
  out.fixed(seating.entity);
  out.varint(seating.last_input);
  out.varint(seating.input_window);
  out.varint(seating.input_rate);
  const Bytes rest = encode(schema);
  out.raw(rest.data(), rest.size());
  return message;
}

Welcome decode_welcome(ByteView message) {
  ByteReader in = body_of(message, Message::welcome, "a welcome");
  return {read_seating(in), decode_schema(in.raw(in.remaining()))};
}

Seating decode_seating(ByteView message) {
  ByteReader in = body_of(message, Message::welcome, "a welcome");
  return read_seating(in);
}

Bytes encode(const Input& input) {
  Bytes message = start(Message::input);
  ByteWriter out{message};
  out.varint(input.number);
  out.varint(input.seen_tick);
  out.text(input.type);
  out.fixed(input.shape);
  out.raw(input.value.data(), input.value.size());
  return message;
}

Input decode_input(ByteView message) {
  ByteReader in = body_of(message, Message::input, "an input");
  return {in.varint(), in.varint(), in.text(), in.fixed<std::uint32_t>(), in.raw(in.remaining())};
}

Bytes encode(const Goodbye& goodbye) {
  Bytes message = start(Message::goodbye);
  ByteWriter out{message};
  out.fixed(goodbye.reason);
  out.text(goodbye.text);
  return message;
}

Goodbye decode_goodbye(ByteView message) {
  ByteReader in = body_of(message, Message::goodbye, "a goodbye");
  return {in.fixed<Reason>(), read_text(in)};  // A later version may say more after these.
}

Bytes encode(const std::vector<RoomListing>& rooms) {
  Bytes message = start(Message::rooms);
  ByteWriter out{message};
  write_list(out, rooms, [](ByteWriter& to, const RoomListing& room) {
    to.text(room.name);
    to.text(room.kind);
    to.varint(room.players);
    to.varint(room.capacity);
    to.fixed(std::uint8_t{room.is_locked});
    write_list(to, room.options, write_option);
  });
  return message;
}

std::vector<RoomListing> decode_rooms(ByteView message) {
  ByteReader in = body_of(message, Message::rooms, "a list of rooms");
  std::vector<RoomListing> rooms = read_list(in, [](ByteReader& from) {
    return RoomListing{read_text(from), read_text(from), read_u32(from),
                       read_u32(from),  read_flag(from), read_list(from, read_option)};
  });
  require_end(in, "a list of rooms");
  return rooms;
}

Bytes encode_leave(std::uint64_t last_input) {
  Bytes message = start(Message::leave);
  ByteWriter{message}.varint(last_input);
  return message;
}

std::uint64_t decode_leave(ByteView message) {
  ByteReader in = body_of(message, Message::leave, "a leave");
  const std::uint64_t last_input = in.varint();
  require_end(in, "a leave");
  return last_input;
}

}  // namespace orrery::protocol

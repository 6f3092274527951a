#include <orrery/net/protocol.hpp>

#include <orrery/core/error.hpp>

namespace orrery::protocol {
namespace {

ByteReader body_of(ByteView message, Message kind, const std::string& name) {
  if (kind_of(message) != kind)
    throw Error{Code::bad_data, "another message came where a " + name + " was due"};
  return ByteReader{message.subspan(1)};
}

void require_end(const ByteReader& in, const std::string& name) {
  if (in.remaining() == 0) return;
  throw Error{Code::bad_data, "a " + name + " has " + std::to_string(in.remaining()) + " bytes too many"};
}

Bytes start(Message kind) { return {static_cast<std::byte>(kind)}; }

}  // namespace

Message kind_of(ByteView message) {
  if (message.empty()) throw Error{Code::bad_data, "a message is empty"};
  const auto kind = static_cast<Message>(message[0]);
  if (kind < Message::hello || kind > Message::delta) {
    throw Error{Code::bad_data, "no message starts with the byte " + std::to_string(static_cast<int>(kind))};
  }
  return kind;
}

Bytes encode(const Hello& hello) {
  Bytes message = start(Message::hello);
  ByteWriter out{message};
  out.varint(hello.version);
  out.text(hello.world);
  return message;
}

Hello decode_hello(ByteView message) {
  ByteReader in = body_of(message, Message::hello, "hello");
  Hello hello{in.varint(), {}};
  if (hello.version != version) return hello;
  hello.world = in.text();
  require_end(in, "hello");
  return hello;
}

Bytes encode(const Welcome& welcome) {
  Bytes message = start(Message::welcome);
  ByteWriter out{message};
  out.fixed(welcome.tick_rate);
  out.varint(welcome.components.size());
  for (const Type* type : welcome.components) write_type(out, *type);
  return message;
}

Welcome decode_welcome(ByteView message) {
  ByteReader in = body_of(message, Message::welcome, "welcome");
  Welcome welcome{in.fixed<double>(), {}};
  for (std::size_t left = in.count(); left > 0; --left) welcome.components.push_back(&read_type(in));
  require_end(in, "welcome");
  return welcome;
}

Bytes encode(const Goodbye& goodbye) {
  Bytes message = start(Message::goodbye);
  ByteWriter out{message};
  out.fixed(goodbye.reason);
  out.text(goodbye.text);
  return message;
}

Goodbye decode_goodbye(ByteView message) {
  ByteReader in = body_of(message, Message::goodbye, "goodbye");
  Goodbye goodbye{in.fixed<Reason>(), std::string{in.text()}};
  require_end(in, "goodbye");
  return goodbye;
}

}  // namespace orrery::protocol

#include "server/edge/connection.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "net/messages.hpp"

namespace orrery::server {
namespace {

using namespace std::chrono_literals;

constexpr auto dialling_time = 2s;
constexpr auto closing_time = 5s;
/// Between two warnings of a kind, so that a flood of them does not fill the log.
constexpr auto warning_interval = 1s;
/// An answer stays in memory for as long as its client takes to read it.
constexpr std::size_t most_answer_bytes = std::size_t{256} << 20U;
/// The system takes such an answer at once.
constexpr std::size_t small_answer_bytes = std::size_t{64} << 10U;

double in_seconds(std::chrono::milliseconds time) { return std::chrono::duration<double>{time}.count(); }

ByteView bytes_of(const std::string& text) { return std::as_bytes(std::span{text}); }

}  // namespace

bool is_due(Listener::Clock::time_point& next_warning) {
  const auto now = Listener::Clock::now();
  if (now < next_warning) return false;
  next_warning = now + warning_interval;
  return true;
}

Connection::Connection(Switchboard& board, std::shared_ptr<net::Link> link, std::string address)
    : board_(board), link_(std::move(link)), address_(std::move(address)) {}

void Connection::accept(Switchboard& board, std::shared_ptr<net::Link> link, std::string address) {
  const auto connection = std::make_shared<Connection>(board, std::move(link), std::move(address));
  connection->move_to(board.passing);
  connection->enter(State::asking, board.limits.handshake);
  connection->read_request();
}

std::shared_ptr<Connection> Connection::dial(Switchboard& board, std::shared_ptr<net::Link> link,
                                             std::string address) {
  auto connection = std::make_shared<Connection>(board, std::move(link), std::move(address));
  connection->move_to(board.dialled);
  connection->enter(State::dialling, dialling_time);
  Owner& owner = *connection;
  connection->channel_.emplace(connection->link_, owner, protocol::max_server_message_bytes);
  connection->channel_->request(connection->address_);
  return connection;
}

void Connection::enter(State state, Clock::duration time) {
  state_ = state;
  deadline_ = Clock::now() + time;
}

void Connection::move_to(Switchboard::Connections& list) {
  if (list_ != nullptr) {
    list.splice(list.end(), *list_, place_);
  } else {
    place_ = list.insert(list.end(), shared_from_this());
    link_->when_gone([self = shared_from_this()] { self->gone(); });
  }
  list_ = &list;
}

void Connection::guarded(const auto& call) {
  board_.called_handler = true;
  try {
    call();
  } catch (const std::exception& error) {
    board_.log.write(Level::error, "handler_failed", {{"address", address_}, {"text", error.what()}});
    if (state_ == State::asking) return answer({500, "The server failed at this. Its log says why.\n"}, {});
    if (state_ != State::closing) drop(error.what());
  }
}

void Connection::read_request() {
  if (state_ != State::asking) return;
  if (!reader_ && !link_->input().empty()) reader_.emplace(board_.limits.message_bytes);
  ByteView rest = link_->input();
  const std::optional<Asked> asked = reader_ ? reader_->read(rest) : std::nullopt;
  link_->consume(link_->input().size() - rest.size());
  if (!asked) {
    if (link_->input_ended()) return finish();
    return link_->read([self = shared_from_this()] { self->read_request(); });
  }
  reader_.reset();
  if (asked->refusal) {
    if (asked->refusal->status == 413 || asked->refusal->status == 431) ++board_.refused;
    return answer(*asked->refusal, *asked);
  }
  if (!asked->web_socket_key.empty()) return upgrade(*asked);
  guarded([&] { answer(board_.handlers.page(asked->request), *asked); });
}

void Connection::answer(const Page& page, const Asked& asked) {
  const ByteView body = asked.head_only ? ByteView{} : bytes_of(page.body);
  if (body.size() > small_answer_bytes && board_.answer_bytes >= most_answer_bytes) {
    ++board_.refused;
    Page busy{503,
              std::format("Downloads are at their limit of {} MiB. Ask again.\n", most_answer_bytes >> 20U)};
    busy.headers = {{"Retry-After", "1"}};
    return answer(busy, asked);
  }
  link_->write(bytes_of(head_of(page, asked.keep_alive)));
  link_->write(body);
  hold_answer(body.size());
  move_to(board_.passing);
  enter(State::answering, board_.limits.handshake);
  link_->when_written([self = shared_from_this(), again = asked.keep_alive] {
    self->hold_answer(0);
    if (self->state_ != State::answering) return;
    if (!again || self->link_->output_ended()) return self->finish();
    self->enter(State::asking, self->board_.limits.handshake);
    self->read_request();
  });
}

void Connection::hold_answer(std::size_t bytes) {
  board_.answer_bytes += bytes - std::exchange(answer_bytes_, bytes);
}

void Connection::upgrade(const Asked& asked) {
  Owner& owner = *this;
  channel_.emplace(link_, owner, board_.limits.message_bytes);
  channel_->accept(asked.web_socket_key);
  state_ = State::greeting;
  // A page cannot read an HTTP status here, so it is told inside the WebSocket.
  if (!board_.origins.allow(asked.origin, asked.host)) {
    refuse(protocol::Reason::unauthorised,
           std::format(
               "pages from {0} may not connect to this server. To allow them, start it with --origin {0}",
               std::string_view{asked.origin}.substr(0, 200)));
  } else if (board_.admitted.size() >= board_.limits.connections) {
    refuse(protocol::Reason::full,
           std::format("the server is at its limit of {} connections. Try again later",
                       board_.limits.connections));
  } else {
    move_to(board_.admitted);
  }
}

void Connection::refuse(protocol::Reason reason, const std::string& why, net::Channel::Closing code) {
  ++board_.refused;
  if (is_due(board_.next_warning)) {
    board_.log.write(Level::warning, "connection_refused",
                     {{"address", address_}, {"reason", to_string(reason)}, {"text", why}});
  }
  std::string text = why;
  // It may quote a header, and a client takes only UTF-8.
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  channel_->send(protocol::encode(protocol::Goodbye{reason, text}));
  channel_->close(code);
  finish();
}

/// Also tells the handlers, unless `close` has taken them away.
void Connection::finish() {
  if (state_ == State::closing || state_ == State::gone) return;
  if (!channel_) link_->finish();
  if (list_ == &board_.admitted) move_to(board_.passing);
  enter(State::closing, closing_time);
  const auto handlers = std::exchange(handlers_, nullptr);
  if (handlers && handlers->lost) guarded(handlers->lost);
}

void Connection::opened() {
  if (state_ == State::dialling) enter(State::open, board_.silence);
  channel_->read();
}

void Connection::received(ByteView message) {
  ++board_.messages;
  if (state_ == State::greeting) {
    enter(State::open, board_.silence);
    link_->read_frugally();
    guarded([&] { board_.handlers.greeted(shared_from_this(), message); });
  } else if (const auto handlers = handlers_; handlers && handlers->message) {
    guarded([&] { handlers->message(message); });
  }
  if (state_ == State::open && !dropped_) channel_->read();
}

void Connection::met_too_large() {
  if (list_ == &board_.dialled) return drop("a message was too large");
  if (state_ != State::greeting && state_ != State::open) return;
  refuse(protocol::Reason::bad_message,
         std::format("a message was over this server's limit of {} bytes", board_.limits.message_bytes),
         net::Channel::Closing::too_large);
}

void Connection::ended(const std::string& cause) {
  if (state_ == State::dialling && is_due(board_.next_dial_warning)) {
    board_.log.write(Level::warning, "dial_failed", {{"address", address_}, {"text", cause}});
  }
  link_->finish();
  finish();
}

void Connection::listen(Handlers handlers) {
  if (open()) handlers_ = std::make_shared<Handlers>(std::move(handlers));
}

void Connection::send(ByteView message) {
  if (open()) channel_->send(message);
}

void Connection::close() {
  const auto unwanted = std::exchange(handlers_, nullptr);
  if (!open()) return;
  channel_->close(net::Channel::Closing::normal);
  finish();
}

std::size_t Connection::waiting_bytes() const {
  return channel_ ? channel_->waiting_bytes() : link_->waiting_bytes();
}

void Connection::watch(Clock::time_point now) {
  if (state_ == State::open) {
    if (std::exchange(progress_, link_->bytes_read()) != link_->bytes_read()) {
      deadline_ = now + board_.silence;
      pinged_ = false;
      return;
    }
    link_->look_for_end();
    if (now >= deadline_ - board_.silence * 2 / 3 && !std::exchange(pinged_, true)) channel_->ping();
  } else if (state_ == State::answering &&
             std::exchange(progress_, link_->bytes_written()) != link_->bytes_written()) {
    deadline_ = now + board_.limits.handshake;
  }
  if (now >= deadline_) overdue();
}

void Connection::overdue() {
  const double seconds = in_seconds(board_.limits.handshake);
  if (state_ == State::greeting) {
    refuse(protocol::Reason::bad_message, std::format("no hello came within {} s of connecting", seconds));
  } else if (state_ == State::asking && reader_) {
    ++board_.refused;
    answer({408, std::format("The request was not complete within {} s.\n", seconds)}, {});
  } else {
    drop("it did not answer in time");
  }
}

void Connection::drop(const std::string& cause) {
  dropped_ = true;
  link_->drop(cause);
}

void Connection::gone() {
  finish();
  state_ = State::gone;
  list_->erase(place_);
}

void Connection::abandon() {
  state_ = State::gone;
  handlers_ = nullptr;
  drop("the server has stopped");
}

}  // namespace orrery::server

#include "server/premises.hpp"

#include "net/messages.hpp"
#include "server/rooms/lone_commons.hpp"

namespace orrery::server {

Premises::Premises(Host& served, const Game& first_game, const ServerOptions& given)
    : host(served),
      game(first_game),
      options(given),
      log(given.log),
      own_commons(make_lone_commons(served)),
      commons(own_commons.get()) {}

void Premises::dismiss(Caller& caller, const Goodbye& goodbye) {
  if (caller.relayed) caller.relayed->node->close();
  caller.relayed.reset();
  caller.way.reset();
  if (!caller.is_open()) return;
  send(caller, encode(goodbye));
  caller.peer->close();
  ++totals.goodbyes[goodbye.reason];
  if (goodbye.reason == Reason::stopping || goodbye.reason == Reason::left ||
      goodbye.reason == Reason::elsewhere)
    return;
  log.write(
      Level::warning, "goodbye",
      {{"address", caller.peer->address()}, {"reason", to_string(goodbye.reason)}, {"text", goodbye.text}});
}

}  // namespace orrery::server

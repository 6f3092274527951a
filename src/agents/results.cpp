#include "agents/results.hpp"

#include "agents/outside.hpp"

namespace orrery::agents {

void Results::bounce(const Cast& cast, const Delivery& delivery, SignalBounced::Reason reason) {
  const Letter& letter = *delivery.letter;
  const bool has_sender = letter.from || letter.world;
  const bool is_awaited = letter.purpose == Purpose::signal || letter.purpose == Purpose::request ||
                          (letter.purpose == Purpose::answer && letter.from) ||
                          (letter.purpose == Purpose::news && reason == SignalBounced::Reason::full);
  if (!is_awaited) return;

  const SignalBounced bounced{reason, delivery.to, letter.type_name()};
  const Recipient sender = letter.sender();
  if (!has_sender) return emit(bounced);
  if (letter.world) return emit(OutgoingSignal{{sender, pack(bounced)}});
  send(sender.entity,
       {.type = cast.signal_named(type_of<SignalBounced>().name),
        .number = sender.request,
        .purpose = sender.request != 0 ? Purpose::answer : Purpose::bounce},
       &bounced);
}

void Results::clear() {
  arena.clear();
  ledger.clear();
  sent.clear();
  held.clear();
  held_for_back_off = 0;
  orders.clear();
  alarms.clear();
  links.clear();
  packed_types.clear();
  recast = revised = false;
}

std::size_t Results::capacity() const {
  return arena.capacity() + ledger.capacity() + (sent.capacity() + held.capacity()) * sizeof(Delivery) +
         orders.capacity() * sizeof(Order);
}

}  // namespace orrery::agents

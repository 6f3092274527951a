/// A client whose room is on another node. This one is that node's client, and shows it the client's own
/// token.

#include <algorithm>

#include "net/messages.hpp"
#include "server/door/door.hpp"

namespace orrery::server {

void Door::relay(Caller& caller, store::NodeId node, const std::string& room) {
  if (caller.hello.is_passed_on)
    return premises_.dismiss(caller, {Reason::elsewhere, "the room '" + room + "' is on another node"});
  const std::vector<store::Node>& nodes = premises_.commons->nodes();
  const auto found = std::ranges::find(nodes, node, &store::Node::id);
  if (found == nodes.end() || found->contact.empty()) return try_again(caller, "the room's node has stopped");

  protocol::Hello hello{caller.hello.join, true, room.empty()};
  if (hello.join.want == Join::Want::any && !room.empty()) {
    hello.join.want = Join::Want::named;
    hello.join.room = room;
  }
  caller.way->trouble = "the room's node does not answer";
  caller.relayed = Caller::Relayed{listener_.dial(found->contact), room};
  caller.relayed->node->listen(
      {[this, &caller](ByteView message) { take_relayed(caller, message); },
       [this, &caller] { end_relay(caller, {Reason::stopping, "the room's node does not answer"}); }});
  caller.relayed->node->send(encode(hello));
}

void Door::take_relayed(Caller& caller, ByteView message) try {
  const protocol::Message kind = protocol::kind_of(message);
  if (kind == protocol::Message::goodbye) return end_relay(caller, protocol::decode_goodbye(message));
  if (kind == protocol::Message::welcome) caller.settle(protocol::decode_seating(message));
  if (kind == protocol::Message::baseline) caller.relayed->baseline_bytes = message.size();
  // Only the room's node could leave deltas out.
  if (caller.peer->waiting_bytes() > premises_.options.limits.queued_bytes + caller.relayed->baseline_bytes)
    return premises_.dismiss(caller, {Reason::too_slow, "this client has not read its updates in time"});
  premises_.send(caller, message);
} catch (const Error&) {
  premises_.dismiss(caller, {Reason::unavailable, "the room's node cannot be understood. Try again"});
}

void Door::end_relay(Caller& caller, const Goodbye& goodbye) {
  const Caller::Relayed relayed = *std::exchange(caller.relayed, std::nullopt);
  relayed.node->close();
  const bool has_moved = goodbye.reason == Reason::elsewhere || goodbye.reason == Reason::stopping;
  if (!caller.way) return has_moved ? set_out(caller) : premises_.dismiss(caller, goodbye);
  const bool is_rooms = goodbye.reason == Reason::full || goodbye.reason == Reason::unknown_room ||
                        goodbye.reason == Reason::room_failed;
  if (is_rooms && !relayed.room.empty()) caller.way->trouble.clear();
  // One who takes any room need not wait for this one's node.
  const bool has_choice = caller.hello.join.want == Join::Want::any && !relayed.room.empty();
  attempt(caller, [&] {
    if (has_choice && (is_rooms || has_moved)) return turn_away(caller, relayed.room, goodbye);
    has_moved ? try_again(caller, goodbye.text) : premises_.dismiss(caller, goodbye);
  });
}

}  // namespace orrery::server

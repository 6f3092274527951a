#include "net/feed/events.hpp"

#include <algorithm>

#include <orrery/host/players.hpp>
#include <orrery/host/views.hpp>

#include "core/schema/binary.hpp"
#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"
#include "net/feed/schema.hpp"

namespace orrery::protocol {
namespace {

Entity owner_of_event(const WorldView& world, const Type& type, const void* event) {
  if (&type == &type_of<InputRefused>())
    return find_player(world, static_cast<const InputRefused*>(event)->player);
  for (const Field& field : type.fields) {
    if (field.type->kind == Kind::entity)
      return owner_of(world, *reinterpret_cast<const Entity*>(detail::offset_by(event, field.offset)));
  }
  return {};
}

}  // namespace

void each_event(const WorldView& world, std::span<const Type* const> sent,
                FunctionRef<void(ByteView event, const std::vector<Entity>* players)> visit) {
  Bytes bytes;
  ByteWriter out{bytes};
  const auto begin = [&](const std::string& type) {
    const auto place = std::ranges::find(sent, type, &Type::name);
    if (place == sent.end()) return false;
    bytes.clear();
    out.varint(static_cast<std::uint64_t>(place - sent.begin()));
    return true;
  };
  for (const detail::Cell& cell : detail::cells_of(detail::Internals::state(world))) {
    if (cell.kind != detail::CellKind::events) continue;
    const detail::ValueList& events = cell.values->list;
    for (std::size_t at = 0; at < events.size(); ++at) {
      if (cell.type == &type_of<ToPlayers>()) {
        const auto& told = *static_cast<const ToPlayers*>(events.at(at));
        if (!begin(told.type)) continue;
        out.raw(told.body.data(), told.body.size());
        visit(bytes, &told.players);
        continue;
      }
      if (!begin(cell.type->name)) break;
      write_value(out, *cell.type, events.at(at));
      if (!is_for_owner(world.game(), *cell.type)) {
        visit(bytes, nullptr);
        continue;
      }
      const std::vector owner{owner_of_event(world, *cell.type, events.at(at))};
      visit(bytes, &owner);
    }
  }
}

}  // namespace orrery::protocol

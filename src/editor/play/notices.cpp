#include "editor/play/notices.hpp"

#include <algorithm>

#include <orrery/agents/agents.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/players.hpp>

#include "core/schema/binary.hpp"
#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"
#include "editor/play/wording.hpp"

namespace orrery::editor {
namespace {

constexpr double recent_seconds = 6;

/// Asking would declare the type in a game that has no use for it.
template <class T>
std::span<const T> events_of(const WorldView& world) {
  return world.game().knows(type_of<T>()) ? world.events<T>() : std::span<const T>{};
}

bool reaches_players(const Game& game, const Type& type) {
  const TypeNotes* notes = notes_of(game, type);
  return notes && notes->seen_by != SeenBy::server;
}

Notice notice_of(const WorldView& world, const WorldView& earlier, const Type& type, const void* event) {
  const std::string fields = fields_in_words(world, earlier, type, event);
  return {fields.empty() ? type.name : type.name + ": " + fields};
}

}  // namespace

std::vector<Notice> agent_failures_in(const WorldView& world) {
  std::vector<Notice> notices;
  for (const AgentFailed& failure : events_of<AgentFailed>(world)) {
    if (notices.size() < NoticeLog::most) notices.push_back({to_string(failure), true});
  }
  return notices;
}

std::vector<Notice> told_to(const WorldView& world, const WorldView& earlier, std::string_view player) {
  const Game game = world.game();
  std::vector<Notice> notices;
  for (const detail::Cell& cell : detail::cells_of(detail::Internals::state(world))) {
    if (cell.kind != detail::CellKind::events || !cell.values || !reaches_players(game, *cell.type)) continue;
    if (cell.type->name == type_of<InputRefused>().name) continue;
    for (std::size_t at = 0; at < std::min(cell.values->list.size(), NoticeLog::most); ++at)
      notices.push_back(notice_of(world, earlier, *cell.type, cell.values->list.at(at)));
  }
  for (const ToPlayers& told : events_of<ToPlayers>(world)) {
    if (std::ranges::count(told.players, find_player(world, player)) == 0) continue;
    Value event{game.type(told.type)};
    if (!reaches_players(game, event.type())) continue;
    ByteReader body{std::as_bytes(std::span{told.body})};
    read_value(body, event.type(), event.data());
    notices.push_back(notice_of(world, earlier, event.type(), event.data()));
  }
  for (const InputRefused& refusal : events_of<InputRefused>(world)) {
    if (refusal.player == player) notices.push_back({refusal.reason, true});
  }
  return notices;
}

std::vector<Notice> NoticeLog::recent(const WorldView& world, std::size_t count) const {
  std::vector<Notice> found;
  for (const Notice& notice : notices_) {
    if (notice.tick > world.tick()) break;
    if (static_cast<double>(world.tick() - notice.tick) > recent_seconds * world.tick_rate()) continue;
    if (found.size() == count) found.erase(found.begin());
    found.push_back(notice);
  }
  return found;
}

void NoticeLog::record(std::uint64_t tick, std::vector<Notice> notices) {
  while (!notices_.empty() && notices_.back().tick >= tick) notices_.pop_back();
  for (Notice& notice : notices) {
    std::erase_if(notices_, [&](const Notice& earlier) { return earlier.text == notice.text; });
    if (notices_.size() == most) notices_.pop_front();
    notice.tick = tick;
    notices_.push_back(std::move(notice));
  }
}

}  // namespace orrery::editor

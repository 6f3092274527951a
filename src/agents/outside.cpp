/// What code that is no agent does with agents: signals, slow work and transfer.

#include <cmath>

#include <orrery/core/emit.hpp>

#include "agents/mail.hpp"
#include "agents/outside.hpp"
#include "agents/packing.hpp"
#include "agents/work_key.hpp"

namespace orrery {

using namespace agents;

namespace {

std::shared_ptr<const Cast> cast_of(const Game& game) {
  if (auto cast = game.service<Cast>()) return cast;
  throw Error{Code::misuse, "this game has no agents; declare one with entity_agent or system_agent"};
}

/// Moves an agent's times from one world's clock to another's.
void rebase(World& to, Entity agent, const World& from) {
  const double scale = to.tick_rate() / from.tick_rate();
  const auto span = [&](std::uint64_t ticks) {
    return static_cast<std::uint64_t>(
        std::clamp(std::round(static_cast<double>(ticks) * scale), 1.0, 0x1p52));
  };
  const auto move = [&](std::uint64_t& tick) {
    if (tick != 0) tick = to.tick() + span(tick - std::min(tick, from.tick()));
  };
  if (to.has<AgentTimers>(agent)) {
    to.patch(agent, [&](AgentTimers& all) {
      for (Timer& timer : all.timers) {
        move(timer.due = timer.next(from.tick() + 1));
        if (timer.period != 0) timer.period = span(timer.period);
      }
    });
  }
  if (to.has<AgentAgenda>(agent)) {
    to.patch(agent, [&](AgentAgenda& agenda) {
      for (AgentAgenda::Awaited& awaited : agenda.awaited) {
        move(awaited.due);
        // The key that the work is given must stay as it was.
        if (awaited.work_key != 0)
          awaited.work_key = key_in_world(key_in_world(awaited.work_key, from.name()), to.name());
      }
    });
  }
  if (to.has<AgentPlan>(agent)) {
    to.patch(agent, [&](AgentPlan& plan) {
      move(plan.wake);
      plan.spent_at = 0;
    });
  }
  if (to.has<AgentFaults>(agent)) {
    to.patch(agent, [&](AgentFaults& faults) {
      move(faults.calm_at);
      move(faults.resume_at);
    });
  }
}

}  // namespace

void send(World& world, const Recipient& to, ValueView signal) {
  const auto cast = cast_of(world.game());
  if (!to.world.empty()) {
    cast->require_outgoing(to);
  } else if (!to.agent.empty()) {
    cast->system_agent_named(to.agent);
  }
  emit(world, Signal{to, pack(signal)});
}

Entity system_agent_in(const WorldView& world, std::string_view name) {
  const auto cast = cast_of(world.game());
  return find_system_agent(world, *cast, cast->system_agent_named(name).name());
}

void allow_outgoing_signals(Game& game) { open_cast(game).has_outgoing = true; }

void add_work(Game& game, const Type& request, std::function<Value(const void*, const WorkContext&)> run) {
  const Type& own = game.declare(request);
  if (!run || !open_cast(game).work.emplace(&own, std::move(run)).second)
    throw Error{Code::invalid_argument, "the slow work " + own.name + " needs exactly one function"};
  if (!notes_of(game, own)) annotate(game, own, {Role::signal});
}

std::vector<WorkOrder> pending_work(const WorldView& world) {
  std::vector<WorkOrder> orders;
  if (!world.game().service<Cast>()) return orders;
  world.each([&](Entity agent, const AgentAgenda& agenda) {
    for (const AgentAgenda::Awaited& awaited : agenda.awaited) {
      if (awaited.work_key != 0)
        orders.push_back({{.entity = agent, .request = awaited.number}, awaited.work_key, awaited.content});
    }
  });
  return orders;
}

Signal do_work(const Game& game, const WorkOrder& order, const std::stop_token& stop) {
  std::string error = "the game has no slow work for this " + order.request.type;
  try {
    for (const auto cast = cast_of(game); const auto& [type, run] : cast->work) {
      if (const std::optional<Value> request = order.request.read(*type))
        return {order.agent, pack(run(request->data(), {order.key, stop}))};
    }
  } catch (const std::exception& thrown) {
    error = thrown.what();
  } catch (...) {
    error = "it threw something that is not a std::exception";
  }
  return {order.agent, pack(WorkFailed{std::move(error)})};
}

void carry_signals(World& from, std::span<const Entity> originals, World& to, std::span<const Handle> copies,
                   bool moved) {
  const auto cast = from.game().service<Cast>();
  const auto new_cast = to.game().service<Cast>();
  if (!cast || !new_cast) return;
  std::unordered_map<Entity, Entity> newcomers;
  for (std::size_t at = 0; at < originals.size(); ++at) {
    newcomers[originals[at]] = copies[at];
    rebase(to, copies[at], from);
  }
  const auto remap = [&](Entity& entity) {
    const auto found = newcomers.find(entity);
    if (found != newcomers.end() || &from != &to)
      entity = found != newcomers.end() ? found->second : Entity{};
  };
  if (const auto* directory = from.try_resource<AgentDirectory>()) {
    for (const auto& stored : std::vector{directory->types}) store_type(to, described_type(stored));
  }

  Results old_mail;
  Results new_mail;
  read_mail(from, *cast, old_mail);
  read_mail(to, *new_cast, new_mail);
  const std::size_t before = new_mail.sent.size();
  for (Delivery delivery : old_mail.sent) {
    if (!newcomers.contains(delivery.to)) continue;
    Letter head = *delivery.letter;
    remap(delivery.to);
    if (!head.world) remap(head.from);
    new_mail.send(delivery.to, head, delivery.letter->content());
    visit_entities(*head.type, new_mail.sent.back().letter->content(), remap);
  }
  if (new_mail.sent.size() > before) {
    write_mail(to, new_mail.sent);
    std::erase_if(old_mail.sent, [&](const Delivery& delivery) { return newcomers.contains(delivery.to); });
    if (moved) write_mail(from, old_mail.sent);
  }

  std::vector<Signal> staying;
  std::vector<Signal> going;
  for (const Signal& signal : waiting_signals(from)) {
    const bool goes = signal.to.world.empty() && newcomers.contains(signal.to.entity);
    (goes ? going : staying).push_back(signal);
  }
  if (moved && !going.empty()) replace_waiting_signals(from, staying);
  for (Signal& signal : going) {
    const Recipient sender = signal.from;
    visit_entities(type_of<Signal>(), &signal, remap);
    if (!sender.world.empty()) signal.from = sender;
    emit(to, signal);
  }
}

}  // namespace orrery

#include "passes.hpp"

#include <algorithm>
#include <utility>

#include "parameters.hpp"

namespace orrery::render {

void Passes::add(PassId id, ComputePass pass) {
  auto pipeline = compiler_.compile(pass);
  if (passes_.empty()) last_run_.reset();
  passes_.push_back({id, std::move(pass), std::move(pipeline)});
}

void Passes::remove(PassId id) {
  std::erase_if(passes_, [id](const Pass& pass) { return pass.id == id; });
}

void Passes::adopt(const Game& game, const std::string& world, Faults& faults) {
  std::erase_if(passes_, [](const Pass& pass) { return !pass.id; });
  last_run_.reset();
  const auto of_game = game.service<GamePasses>();
  if (!of_game) return;
  std::ptrdiff_t adopted = 0;
  for (const ComputePass& pass : of_game->passes) {
    faults.attempt(world, [&] {
      passes_.insert(passes_.begin() + adopted, Pass{std::nullopt, pass, compiler_.compile(pass)});
      ++adopted;
    });
  }
}

bool Passes::send_parameters(Pass& pass, const Follower& follower) {
  const Bytes sent = std::exchange(pass.parameters, {});
  const ComputePass& definition = pass.definition;
  Bytes packed(sizeof(std::uint32_t));
  if (definition.parameters) {
    const Value value = definition.parameters(follower.seen());
    if (value.type().shape != definition.parameter_type->shape) {
      throw Error{Code::type_conflict, definition.name + " was given " + describe(value.type()) +
                                           " in place of " + describe(*definition.parameter_type)};
    }
    packed = pack_parameters(value, [&](Entity entity) { return follower.row_of(entity).value_or(~0U); });
  }
  const bool differ = packed != sent;
  if (differ) pass.buffer.send(gpu_, std::span{std::as_const(packed)});
  pass.parameters = std::move(packed);
  return differ;
}

std::size_t Passes::run(FunctionRef<WGPUCommandEncoder()> encoder, const Follower& follower, Moment now,
                        const std::string& world, Faults& faults) {
  const InstanceBuffer::Range& range = follower.range();
  if (passes_.empty()) return 0;
  const std::optional<Moment> before = std::exchange(last_run_, now);
  if (range.size() == 0) return 0;
  bool is_due = before != now;
  for (Pass& pass : passes_) faults.attempt(world, [&] { is_due |= send_parameters(pass, follower); });
  if (!is_due) return 0;

  const Snapshot& seen = follower.seen();
  const double ticks = before ? std::max(now.ticks - before->ticks, 0.0) : 0;
  const FrameRecord record{static_cast<float>(ticks / seen.tick_rate()),
                           static_cast<float>(now.ticks / seen.tick_rate()),
                           static_cast<std::uint32_t>(seen.tick())};
  const WGPUBindGroupEntry frame = frame_.send(gpu_, std::span{&record, 1});
  std::size_t ran = 0;
  for (Pass& pass : passes_) {
    if (pass.parameters.empty()) continue;
    gpu_.dispatch(encoder(), *pass.pipeline, Gpu::workgroups_for(range.size()),
                  {range.binding(), frame, pass.buffer.reserve(gpu_, pass.parameters.size())});
    ++ran;
  }
  return ran;
}

}  // namespace orrery::render

#include "store/format/steps.hpp"

#include <format>

#include "core/delta/codec.hpp"
#include "core/schema/binary.hpp"
#include "core/world/internals.hpp"

namespace orrery::store {
namespace {

using detail::Internals;

std::vector<Value> read_values(ByteReader& in, const Game& stored, const Game* into) {
  std::vector<Value> values;
  for (std::size_t left = in.count(); left > 0; --left) {
    const Type& type = stored.type(in.text());
    Value& value = values.emplace_back(into ? Internals::rules(*into)->registry.adopt(type) : type);
    read_value(in, value.type(), value.data());
  }
  return values;
}

void read_whole(ByteReader& in, Head& head, RuleBook& book) {
  const EpochMark epoch{in.varint(), in.fixed<Epoch::Cause>(), in.fixed<std::uint64_t>()};
  if (epoch.cause > Epoch::Cause::failure)
    throw Error{Code::bad_data, "one of its epochs has an unknown cause"};
  head.state = Snapshot::decode(book.game(epoch.rules), read_counted(in));
  head.epoch = epoch;
  head.exact = true;
  head.logged_hash = head.state.hash();
}

}  // namespace

void write_run(ByteWriter& out, const Run& run) {
  out.varint(run.world);
  out.varint(run.first_step);
  write_counted(out, run.steps);
}

std::vector<Run> runs_in(ByteView plain) {
  std::vector<Run> runs;
  for (ByteReader in{plain}; in.remaining() > 0;)
    runs.push_back({in.varint(), in.varint(), read_counted(in)});
  return runs;
}

void each_step(const Run& run, std::uint64_t time, FunctionRef<void(const Step&)> visit) {
  std::uint64_t number = run.first_step;
  for (ByteReader in{run.steps}; in.remaining() > 0;)
    visit({in.fixed<StepKind>(), number++, time, read_counted(in)});
}

void write_whole(ByteWriter& out, const EpochMark& epoch, const Snapshot& exact) {
  out.varint(epoch.number);
  out.fixed(epoch.cause);
  out.fixed(epoch.rules);
  write_counted(out, exact.encode());
}

void write_value_of(ByteWriter& out, const Type& type, const void* value) {
  out.text(type.name);
  write_value(out, type, value);
}

Bytes encode_waiting(const std::vector<Value>& inputs, const std::vector<detail::Alarm>& alarms) {
  Bytes bytes;
  if (inputs.empty() && alarms.empty()) return bytes;
  ByteWriter out{bytes};
  out.varint(inputs.size());
  for (const Value& input : inputs) write_value_of(out, input.type(), input.data());
  out.varint(alarms.size());
  for (const detail::Alarm& alarm : alarms) {
    out.varint(stamp_of(alarm.time));
    write_value(out, type_of<Message>(), &alarm.message);
  }
  return bytes;
}

detail::Waiting decode_waiting(ByteView bytes, const Game& stored, const Game* into) {
  if (bytes.empty()) return {};
  ByteReader in{bytes};
  detail::Waiting waiting{read_values(in, stored, into), {}};
  for (std::size_t left = in.count(); left > 0; --left) {
    detail::Alarm& alarm = waiting.alarms.emplace_back(time_of(in.varint()));
    read_value(in, type_of<Message>(), &alarm.message);
  }
  return waiting;
}

LoggedTick read_tick(const Step& step, const Game& stored, const Game* into) {
  ByteReader in{step.body};
  return {in.varint(), read_values(in, stored, into), read_values(in, stored, into)};
}

Snapshot state_after(const Step& step, const Snapshot& base) {
  ByteReader in{step.body};
  in.fixed<std::uint64_t>();
  const Tick tick{base.tick() + in.varint(), base.seed() ^ in.varint()};
  detail::StateRef state = decode_state(in, Internals::rules(base)->registry, Internals::state(base));
  return Internals::make_snapshot(base.game(), std::move(state), Internals::lineage(base), tick, nullptr);
}

Head Head::of(const SnapshotRow& row, RuleBook& book) {
  if (!row.intact)
    throw Error{Code::bad_data, std::format("its snapshot at tick {} has a wrong checksum", row.tick)};
  const Bytes plain = decompress(row.data);
  ByteReader in{plain};
  Head head;
  head.step = row.step;
  read_whole(in, head, book);
  const ByteView waiting = read_counted(in);
  head.waiting.assign(waiting.begin(), waiting.end());
  return head;
}

void Head::take(const Step& next, RuleBook& book) {
  if (next.number != step + 1 || (step == 0 && next.kind != StepKind::epoch))
    throw Error{Code::bad_data, std::format("its log has a gap after tick {}", state.tick())};
  if (next.kind > StepKind::waiting)
    throw Error{Code::bad_data,
                std::format("its log has an unknown kind of step after tick {}", state.tick())};
  ByteReader in{next.body};
  if (next.kind == StepKind::epoch) {
    read_whole(in, *this, book);
  } else if (next.kind == StepKind::rules) {
    epoch.rules = in.fixed<std::uint64_t>();
    state = Snapshot::decode(book.game(epoch.rules), state.encode());
  } else if (next.kind == StepKind::waiting) {
    waiting.assign(next.body.begin(), next.body.end());
  } else if (next.kind != StepKind::tick) {
    logged_hash = in.fixed<std::uint64_t>();
    state = state_after(next, state);
    exact = false;
  }
  step = next.number;
}

void Head::require_logged_hash() const {
  if (state.hash() != logged_hash)
    throw Error{Code::bad_data, std::format("its log does not lead to the hash of tick {}", state.tick())};
}

}  // namespace orrery::store

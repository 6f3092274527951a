/// What goes around an encoded state: its kind and version, the hashes, and a checksum.

#include "core/delta/codec.hpp"
#include "core/schema/binary.hpp"
#include "core/tick/tick_limit.hpp"
#include "core/world/internals.hpp"

namespace orrery {

using namespace detail;

namespace {

constexpr std::uint8_t format_version = 1;
static_assert(WorldView::hash_version == 1,
              "An envelope holds hashes, so a new hash is a new format_version");
constexpr std::size_t usual_size = 256;

struct Envelope {
  char mark;
  const char* name;
};
constexpr Envelope snapshot_envelope{'S', "snapshot"};
constexpr Envelope delta_envelope{'D', "delta"};

void write_heading(ByteWriter& out, const Envelope& envelope) {
  out.fixed('O');
  out.fixed(envelope.mark);
  out.fixed(format_version);
}

void write_world(ByteWriter& out, const Snapshot& before, const Snapshot& after) {
  out.fixed(after.hash());
  out.varint(after.tick());
  out.varint(after.seed() ^ before.seed());
  const Game game = (Internals::rules(after) ? after : before).game();
  encode_state(out, Internals::rules(game)->registry, Internals::state(before), Internals::state(after));
}

void seal(Bytes& bytes) { ByteWriter{bytes}.fixed(hash_bytes(bytes)); }

/// Returns a reader of what lies between the heading and the checksum.
ByteReader unseal(ByteView bytes, const Envelope& envelope) {
  const std::string name = envelope.name;
  constexpr std::size_t checksum_size = sizeof(std::uint64_t);
  ByteReader in{bytes.first(bytes.size() - std::min(bytes.size(), checksum_size))};
  if (in.remaining() < 3 || in.fixed<char>() != 'O' || in.fixed<char>() != envelope.mark) {
    throw Error{Code::bad_data, "these bytes are not an Orrery " + name};
  }
  const auto version = in.fixed<std::uint8_t>();
  if (ByteReader{bytes.last(checksum_size)}.fixed<std::uint64_t>() !=
      hash_bytes(bytes.first(bytes.size() - checksum_size))) {
    throw Error{Code::bad_data,
                "the " + name + " is cut or damaged, since its checksum is wrong; use another copy"};
  }
  if (version != format_version) {
    throw Error{Code::unsupported, "the " + name + " has format " + std::to_string(version) +
                                       ", and this build reads " + std::to_string(format_version) +
                                       "; use a newer Orrery"};
  }
  return in;
}

std::shared_ptr<const SavedSideStates> read_side_states(ByteReader& in) {
  std::size_t left = in.count();
  if (left == 0) return nullptr;
  auto saved = std::make_shared<SavedSideStates>();
  for (; left > 0; --left) {
    const std::string name{in.text()};
    const ByteView bytes = in.raw(in.count());
    saved->by_name[name] = std::make_shared<const Bytes>(bytes.begin(), bytes.end());
  }
  return saved;
}

void require_possible_clock(const Snapshot& world) {
  if (world.tick() >= tick_limit) throw_damaged_state("its tick is out of range");
  try {
    require_tick_rate(world.tick_rate());
  } catch (const Error& error) {
    throw_damaged_state(error.what());
  }
}

Snapshot read_world(ByteReader& in, const Game& game, const Snapshot& before, bool has_side_states) {
  const auto hash = in.fixed<std::uint64_t>();
  const Tick tick{in.varint(), in.varint() ^ before.seed()};
  StateRef state = decode_state(in, Internals::rules(game)->registry, Internals::state(before));
  const std::uint64_t lineage = Internals::lineage(before);
  Snapshot after = Internals::make_snapshot(game, std::move(state), lineage != 0 ? lineage : unique_number(),
                                            tick, has_side_states ? read_side_states(in) : nullptr);
  if (in.remaining() > 0) throw_damaged_state("it goes on past its end");
  if (after.hash() != hash) throw_damaged_state("it does not have the hash that it names");
  require_possible_clock(after);
  return after;
}

}  // namespace

Bytes Snapshot::encode() const {
  Bytes bytes;
  bytes.reserve(usual_size);
  ByteWriter out{bytes};
  write_heading(out, snapshot_envelope);
  write_world(out, {}, *this);
  out.varint(side_states_ ? side_states_->by_name.size() : 0);
  if (side_states_) {
    for (const auto& [name, saved] : side_states_->by_name) {
      out.text(name);
      out.varint(saved->size());
      out.raw(saved->data(), saved->size());
    }
  }
  seal(bytes);
  return bytes;
}

Snapshot Snapshot::decode(const Game& game, ByteView bytes) {
  ByteReader in = unseal(bytes, snapshot_envelope);
  return read_world(in, game, {}, true);
}

Bytes Delta::encode() const {
  Bytes bytes;
  bytes.reserve(usual_size);
  ByteWriter out{bytes};
  write_heading(out, delta_envelope);
  out.fixed(before_.hash());
  write_world(out, before_, after_);
  seal(bytes);
  return bytes;
}

Delta Delta::decode(const Snapshot& base, ByteView bytes) {
  if (!Internals::rules(base)) {
    throw Error{Code::invalid_argument,
                "Snapshot{} has no game to decode a delta for; use a snapshot of an empty world"};
  }
  ByteReader in = unseal(bytes, delta_envelope);
  if (in.fixed<std::uint64_t>() != base.hash()) {
    throw Error{Code::wrong_base, "the delta was made from another state than this one at tick " +
                                      std::to_string(base.tick()) + "; decode it on its own base"};
  }
  return {base, read_world(in, base.game(), base, false)};
}

}  // namespace orrery

#include "agents/mail.hpp"

#include "agents/packing.hpp"
#include "core/schema/binary.hpp"
#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"

namespace orrery::agents {

using namespace detail;

namespace {

/// A letter is this, its number if it has one, its sender's world if that is another, and its content.
struct Head {
  Entity to;
  Entity from;
  std::uint16_t type;  ///< In `AgentDirectory::types`.
  Purpose purpose;
  std::uint8_t has_world;
};

bool has_number(Purpose purpose) { return purpose == Purpose::request || purpose == Purpose::answer; }
bool is_plain_bytes(const Type& type) { return type.packed && !type.has_bools; }

CellKey inbox_key(const WorldView& world) {
  return {CellKind::inbox, &Internals::rules(world)->registry.resolve(type_of<Signal>()), system_name};
}

struct Reading {
  const Type* stored = nullptr;
  const Type* wanted = nullptr;  ///< The same, unless the game's type has changed.
};

Reading reading_of(const Cast& cast, const AgentDirectory::StoredType& stored) {
  const Type* wanted = cast.signal_named(stored.name);
  if (wanted && wanted->shape == stored.shape) return {wanted, wanted};
  const Type* described = &described_type(stored);
  return {described, wanted ? wanted : described};
}

/// Appends with less ado than a `ByteWriter`.
class Buffer {
 public:
  explicit Buffer(std::size_t expected) : bytes_(expected) {}

  void append(const void* data, std::size_t size) {
    if (used_ + size > bytes_.size()) bytes_.resize(2 * (used_ + size));
    copy_small(reinterpret_cast<std::byte*>(bytes_.data() + used_), static_cast<const std::byte*>(data),
               size);
    used_ += size;
  }
  std::vector<std::uint8_t> take() {
    bytes_.resize(used_);
    return std::move(bytes_);
  }

 private:
  std::vector<std::uint8_t> bytes_;
  std::size_t used_ = 0;
};

}  // namespace

void read_mail(const WorldView& world, const Cast& cast, Results& out) {
  const auto* mail = world.try_resource<AgentMail>();
  if (!mail) return;
  const std::vector<AgentDirectory::StoredType>& types = world.resource<AgentDirectory>().types;
  std::vector<Reading> readings(types.size());
  std::string sender_world;
  for (ByteReader in{std::as_bytes(std::span{mail->bytes})}; in.remaining() > 0;) {
    const auto head = in.fixed<Head>();
    if (head.type >= types.size() || head.purpose >= Purpose::alarm || head.has_world > 1)
      throw Error{Code::bad_data, "the agents' mail is damaged; remove the resource AgentMail"};
    Reading& reading = readings[head.type];
    if (!reading.stored) reading = reading_of(cast, types[head.type]);

    Letter letter{.type = reading.stored, .from = head.from, .purpose = head.purpose};
    if (has_number(head.purpose)) letter.number = in.varint();
    if (head.has_world) letter.world = &(sender_world = in.text());
    if (reading.stored == reading.wanted && is_plain_bytes(*letter.type)) {
      out.send(head.to, letter, in.raw(letter.type->size).data());
      continue;
    }
    Value content{*reading.stored};
    read_value(in, content.type(), content.data());
    try {
      if (reading.stored != reading.wanted) content = migrated(world, content, *reading.wanted);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): no handler takes the old type, so it bounces.
    }
    letter.type = &content.type();
    out.send(head.to, letter, content.data());
  }
}

void write_mail(World& world, std::span<const Delivery> deliveries) {
  constexpr std::size_t prefetch_distance = 8;
  Buffer buffer{deliveries.size() * (sizeof(Head) + 8)};
  const Type* last_type = nullptr;
  std::uint32_t last_place = 0;
  Bytes rest;
  for (std::size_t at = 0; at < deliveries.size(); ++at) {
    __builtin_prefetch(deliveries[std::min(at + prefetch_distance, deliveries.size() - 1)].letter);
    const Letter& letter = *deliveries[at].letter;
    if (letter.purpose >= Purpose::alarm) continue;
    if (std::exchange(last_type, letter.type) != letter.type) last_place = store_type(world, *letter.type);
    if (last_place > UINT16_MAX) throw Error{Code::limit, "a world keeps at most 65,536 types of signal"};
    const Head head{deliveries[at].to, letter.from, static_cast<std::uint16_t>(last_place), letter.purpose,
                    letter.world != nullptr};
    buffer.append(&head, sizeof head);
    if (!has_number(letter.purpose) && !letter.world && letter.type->packed) {
      buffer.append(letter.content(), letter.type->size);
      continue;
    }
    rest.clear();
    ByteWriter out{rest};
    if (has_number(letter.purpose)) out.varint(letter.number);
    if (letter.world) out.text(*letter.world);
    write_value(out, *letter.type, letter.content());
    if (!rest.empty()) buffer.append(rest.data(), rest.size());
  }

  // Removing it first saves the copy of the old one that a write would make.
  if (world.try_resource<AgentMail>()) world.remove_resource<AgentMail>();
  if (!last_type) return;
  world.set_resource(AgentMail{});
  world.patch_resource([&](AgentMail& mail) { mail.bytes = buffer.take(); });
}

void replace_waiting_signals(World& world, std::span<const Signal> signals) {
  State& state = *Internals::writable_state(world);
  const CellKey key = inbox_key(world);
  erase_cell(state, key);
  if (signals.empty()) return;
  Ref<SharedValues> values = make_values(*key.type);
  values->list.append(signals.data(), signals.size());
  writable_cell(state, key).values = std::move(values);
}

std::span<const Signal> waiting_signals(const WorldView& world) {
  const Cell* cell = find_cell(Internals::state(world), inbox_key(world));
  if (!cell) return {};
  return {static_cast<const Signal*>(cell->values->list.at(0)), cell->values->list.size()};
}

}  // namespace orrery::agents

#include "agents/packing.hpp"

#include <algorithm>

#include <orrery/core/migrate.hpp>

#include "core/schema/binary.hpp"

namespace orrery {
namespace {

std::vector<std::uint8_t> as_numbers(const Bytes& bytes) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return {first, first + bytes.size()};
}

}  // namespace

Packed pack(ValueView value) {
  Packed packed{value.type->name, value.type->shape, {}, {}};
  std::optional<Value> without_references;
  if (value.type->has_entities) {
    value.data = without_references.emplace(*value.type, value.data).data();
    visit_entities(*value.type, without_references->data(),
                   [&](Entity& entity) { packed.references.push_back(std::exchange(entity, {})); });
  }
  Bytes bytes;
  ByteWriter out{bytes};
  write_value(out, *value.type, value.data);
  packed.body = as_numbers(bytes);
  return packed;
}

std::optional<Value> Packed::read(const Type& wanted) const {
  if (wanted.name != type || wanted.shape != shape) return std::nullopt;
  Value value{wanted};
  ByteReader in{std::as_bytes(std::span{body})};
  read_value(in, wanted, value.data());
  std::size_t next = 0;
  visit_entities(wanted, value.data(),
                 [&](Entity& entity) { entity = next < references.size() ? references[next++] : Entity{}; });
  return value;
}

namespace agents {
namespace {

const AgentDirectory::StoredType* find_stored(const WorldView& world, std::string_view name,
                                              std::uint64_t shape) {
  const auto* directory = world.try_resource<AgentDirectory>();
  if (!directory) return nullptr;
  const auto found = std::ranges::find_if(
      directory->types, [&](const auto& stored) { return stored.shape == shape && stored.name == name; });
  return found == directory->types.end() ? nullptr : &*found;
}

}  // namespace

std::uint32_t store_type(World& world, const Type& type) {
  if (const auto* stored = find_stored(world, type.name, type.shape))
    return stored - world.resource<AgentDirectory>().types.data();
  Bytes description;
  ByteWriter out{description};
  write_type(out, type);
  if (!world.try_resource<AgentDirectory>()) world.set_resource(AgentDirectory{});
  world.patch_resource([&](AgentDirectory& directory) {
    directory.types.push_back({type.name, type.shape, as_numbers(description)});
  });
  return world.resource<AgentDirectory>().types.size() - 1;
}

const Type& described_type(const AgentDirectory::StoredType& stored) {
  ByteReader in{std::as_bytes(std::span{stored.description})};
  const Type& type = read_type(in);
  if (type.name == stored.name && type.shape == stored.shape) return type;
  throw Error{Code::bad_data, "the agents' description of " + stored.name + " is damaged; use another copy"};
}

Value migrated(const WorldView& world, const Value& old, const Type& wanted) {
  return Migration{world.game(), DataLoss::allow}.convert(old, wanted);
}

Value unpack(const WorldView& world, const Packed& packed, const Type& wanted) {
  if (std::optional<Value> value = packed.read(wanted)) return *std::move(value);
  if (const auto* stored = find_stored(world, packed.type, packed.shape))
    return migrated(world, packed.read(described_type(*stored)).value(), wanted);
  throw Error{Code::type_conflict, "the " + packed.type + " that was kept has other fields than " +
                                       describe(wanted) + "; give both games the same fields"};
}

std::string content_text(const WorldView& world, const Packed& packed) {
  const auto* stored = find_stored(world, packed.type, packed.shape);
  const Type* type = stored ? &described_type(*stored) : find_type(world, packed.type);
  const std::optional<Value> value = type ? packed.read(*type) : std::nullopt;
  return value ? to_json(*type, value->data()) : "";
}

const Type* find_type(const WorldView& world, std::string_view name) {
  const std::vector<const Type*> types = world.game().types();
  const auto found = std::ranges::find(types, name, &Type::name);
  return found == types.end() ? nullptr : *found;
}

}  // namespace agents
}  // namespace orrery

#include <orrery/net/mirror.hpp>

#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <orrery/core/error.hpp>

#include "net/id_map.hpp"
#include "net/references.hpp"
#include "net/rows.hpp"

namespace orrery {
namespace {

using protocol::Change;

const Type* choose_type(const Type* sent, std::span<const Type* const> known) {
  const auto same_name = std::ranges::find(known, sent->name, &Type::name);
  if (same_name == known.end()) return sent;
  if ((*same_name)->shape != sent->shape) {
    throw Error{Code::type_conflict, "the server sends " + describe(*sent) + ", but this client has " +
                                         describe(**same_name) + ". Build both from the same game"};
  }
  return *same_name;
}

bool has_references(const Type& type) { return type.has_entities && protocol::has_value(type); }

[[noreturn]] void refuse(const std::string& what) { throw Error{Code::bad_data, what}; }

}  // namespace

class Mirror::State {
 public:
  State(const protocol::Welcome& welcome, std::span<const Type* const> known) {
    for (const Type* sent : welcome.components) {
      const Type* type = &world.game().declare(*choose_type(sent, known));
      if (std::ranges::count(components_, type) > 0)
        refuse("the server's welcome lists " + type->name + " twice");
      components_.push_back(type);
    }
  }

  void apply(ByteView update) {
    if (broken_) throw Error{Code::misuse, "this mirror refused an earlier update. Join the world again"};
    const Snapshot last_good = world.light_snapshot();
    try {
      read_update(update);
      ids.keep_changes();
    } catch (const Error& error) {
      broken_ = true;
      world.restore(last_good);
      ids.undo_changes();
      throw Error{Code::bad_data, "the mirror cannot take the update after tick " + std::to_string(tick) +
                                      ": " + error.what() + ". Join the world again"};
    }
  }

  World world{Game{}};
  IdMap ids;
  std::uint64_t tick = 0;
  std::uint64_t hash = 0;

 private:
  void read_update(ByteView update) {
    const protocol::Message kind = protocol::kind_of(update);
    if (kind == protocol::Message::baseline) {
      remove_every_component();
      started_ = true;
    } else if (kind != protocol::Message::delta) {
      refuse("it is neither a baseline nor a delta");
    } else if (!started_) {
      refuse("a delta came before any baseline");
    }

    ByteReader in{update.subspan(1)};
    const std::uint64_t new_tick = in.varint();
    const auto new_hash = in.fixed<std::uint64_t>();
    while (in.remaining() > 0) read_block(in);
    references_.resolve(world, ids);
    // Only now, so that an entity which swaps one component for another keeps its id.
    for (const IdPair& entity : stripped_) {
      if (world.alive(entity.local) && world.types_of(entity.local).empty()) despawn(entity);
    }
    stripped_.clear();
    references_.resolve(world, ids);  // Nulls the references to those.

    if (plain_hash_ + references_.hash() != new_hash) {
      refuse("its hash differs from the server's at tick " + std::to_string(new_tick));
    }
    tick = new_tick;
    hash = new_hash;
  }

  void read_block(ByteReader& in) {
    const std::uint64_t header = in.varint();
    const std::uint64_t component = header / protocol::change_kinds;
    const auto change = static_cast<Change>(header % protocol::change_kinds);
    if (component >= components_.size()) refuse("it names a component that the welcome did not");

    std::uint32_t index = 0;
    std::uint64_t mask = 0;
    for (std::size_t rows = in.count(); rows > 0; --rows) {
      std::uint64_t step = in.varint();
      if (change == Change::edit) {
        if (step & 1U) mask = in.varint();
        step >>= 1U;
      }
      index = protocol::take_step(index, step);
      switch (change) {
        case Change::remove:
          remove(holder(index, component), component);
          break;
        case Change::add:
          read_addition(in, index, component);
          break;
        case Change::edit:
          read_edit(in, holder(index, component), component, mask);
          break;
      }
    }
  }

  void read_addition(ByteReader& in, std::uint32_t index, std::size_t component) {
    const std::uint64_t generation = in.varint();
    if (generation == 0 || generation > std::numeric_limits<std::uint32_t>::max()) {
      refuse("it adds to an entity with an impossible id");
    }
    const Entity server{index, static_cast<std::uint32_t>(generation)};
    IdPair entity = ids.at_server_index(index);
    if (entity.server != server) {
      if (entity.server) {
        if (!world.types_of(entity.local).empty()) refuse("it reuses the id of an entity that is in view");
        despawn(entity);
      }
      entity = {server, world.spawn()};
      ids.add(entity);
      references_.target_came_or_went(server);
    }

    Value value{*components_[component]};
    if (protocol::has_value(value.type())) read_value(in, value.type(), value.data());
    write(entity, component, std::move(value));
  }

  void read_edit(ByteReader& in, IdPair entity, std::size_t component, std::uint64_t mask) {
    const Type& type = *components_[component];
    if (!protocol::has_value(type)) refuse("it edits " + type.name + ", which has no value");
    Value value = has_references(type) ? references_.sent({entity.server, component})
                                       : Value{type, world.get(entity.local, type)};
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      if ((mask & protocol::field_bit(i)) == 0) continue;
      read_value(in, *type.fields[i].type, static_cast<std::byte*>(value.data()) + type.fields[i].offset);
    }
    write(entity, component, std::move(value));
  }

  IdPair holder(std::uint32_t index, std::size_t component) const {
    const IdPair entity = ids.at_server_index(index);
    if (!entity.local || !world.try_get(entity.local, *components_[component])) {
      refuse("it changes a " + components_[component]->name + " that the mirror does not hold");
    }
    return entity;
  }

  void write(IdPair entity, std::size_t component, Value value) {
    if (has_references(value.type())) {
      references_.set({entity.server, component}, std::move(value));
      return;
    }
    plain_hash_ -= held_hash(entity, component);
    world.set(entity.local, std::move(value));
    plain_hash_ += held_hash(entity, component);
  }

  void remove(IdPair entity, std::size_t component) {
    const Type& type = *components_[component];
    if (has_references(type)) {
      references_.erase({entity.server, component});
    } else {
      plain_hash_ -= held_hash(entity, component);
    }
    world.remove(entity.local, type);
    stripped_.push_back(entity);
  }

  void remove_every_component() {
    for (const IdPair& entity : ids.all()) {
      if (!entity.local) continue;
      for (std::size_t component = 0; component < components_.size(); ++component) remove(entity, component);
    }
  }

  void despawn(IdPair entity) {
    world.despawn(entity.local);
    ids.remove(entity);
    references_.target_came_or_went(entity.server);
  }

  /// Of the row as the world holds it, or 0 where it holds none.
  std::uint64_t held_hash(IdPair entity, std::size_t component) {
    const Type& type = *components_[component];
    const void* value = world.try_get(entity.local, type);
    return value ? row_hash_(entity.server, component, type, value) : 0;
  }

  std::vector<const Type*> components_;
  References references_;
  std::vector<IdPair> stripped_;  ///< Lost a component in this update.
  protocol::RowHasher row_hash_;
  std::uint64_t plain_hash_ = 0;  ///< Of the rows without references.
  bool started_ = false;
  bool broken_ = false;
};

Mirror::Mirror(const protocol::Welcome& welcome, std::span<const Type* const> known)
    : state_(std::make_unique<State>(welcome, known)) {}
Mirror::Mirror(Mirror&&) noexcept = default;
Mirror& Mirror::operator=(Mirror&&) noexcept = default;
Mirror::~Mirror() = default;

void Mirror::apply(ByteView update) { state_->apply(update); }
const World& Mirror::world() const { return state_->world; }
std::uint64_t Mirror::tick() const { return state_->tick; }
std::uint64_t Mirror::hash() const { return state_->hash; }
Entity Mirror::local_id(Entity server) const { return state_->ids.local(server); }
Entity Mirror::server_id(Entity local) const { return state_->ids.server(local); }

}  // namespace orrery

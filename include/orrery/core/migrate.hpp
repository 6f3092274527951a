#pragma once

/// Takes values and whole worlds from the types of one game to those of another. Fields and types are matched
/// by name, or by the `was` of their notes, and enumerators by name.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <orrery/core/value_view.hpp>
#include <orrery/core/world.hpp>

namespace orrery {

struct MigrationChange {
  enum class Kind : std::uint8_t { added, renamed, retyped, dropped, converted };

  friend bool operator==(const MigrationChange&, const MigrationChange&) = default;

  Kind kind = Kind::added;
  std::string subject;      ///< "Health" or "Health.hp", by its new name if it has one.
  std::string detail = {};  ///< The former name, "u16 to u32", or the name of a step.
};

/// For people: "Health.points was renamed from hp".
std::string to_string(const MigrationChange& change);

/// What to do with data for which the new game has no place.
enum class DataLoss : std::uint8_t {
  refuse,  ///< Throws `Code::type_conflict`, and names it.
  allow,   ///< Leaves it out, and reports it as `dropped`.
};

/// A value as an earlier version of the game had it.
class OldValue : public ValueView {
 public:
  using ValueView::ValueView;

  /// One field, in any type that it fits. Throws `Code::not_found` or `Code::type_conflict`.
  template <class T>
  T get(std::string_view field) const {
    T value{};
    read(field, type_of<T>(), &value);
    return value;
  }

 private:
  void read(std::string_view field, const Type& wanted, void* value) const;
};

/// A change of a game that names and types do not show. It is made once, in each world that comes from a
/// version of the game that had no step of its name.
struct MigrationStep {
  std::string name;
  /// Types and fields, by their old names, that are not carried over: "Poison", "Speed.label". Losing these
  /// is allowed, and a field that is still there starts at its default.
  std::vector<std::string> drops = {};
  /// A component or a resource, by its old name.
  std::string from = {};
  /// Is called once the rest has migrated: for each entity that had `from`, or with none for a resource.
  std::function<void(World&, Entity, const OldValue&)> convert = {};
};

/// Steps run in the order of adding. Throws `Code::invalid_argument`.
void add_migration(Game& game, MigrationStep step);
std::vector<MigrationStep> migrations_of(const Game& game);

/// One move to a new game, for any number of values and worlds, from one thread. It runs no game code but the
/// game's steps, and changes nothing that it is given. A value that does not fit its new type or range is an
/// `Error` that names it: no number is ever wrapped, cut or clamped, and only a float is rounded.
class Migration {
 public:
  explicit Migration(const Game& to, DataLoss loss = DataLoss::refuse);
  ~Migration();
  Migration(const Migration&) = delete;
  Migration& operator=(const Migration&) = delete;

  /// The new game's type for an old one. A C++ type that it has not met stays itself, since those register on
  /// first use. Null if it has none.
  const Type* successor(const Type& old);

  /// Added fields take their defaults.
  Value convert(ValueView old, const Type& wanted);

  /// Keeps ids, the free list, the tick, the seed, the lineage, resources and waiting events. A system that
  /// is gone loses its events and its switch, which is reported and never refused. A new type that is noted
  /// as a resource starts with its defaults, as do new parameters. If no type has changed, the hash stays,
  /// and so do the side states; otherwise those start cold.
  Snapshot convert(const Snapshot& old);
  /// A world to take this one's place, with its name and its services.
  World convert(const World& old);

  /// What the conversions so far have met, each thing once.
  const std::vector<MigrationChange>& changes() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace orrery

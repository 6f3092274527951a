#pragma once

/// Takes values and whole worlds from the types of one game to those of another. Fields and types are matched
/// by name, or by the `was` of their notes, and enumerators by name.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <orrery/core/value_view.hpp>
#include <orrery/core/world.hpp>

namespace orrery {

struct MigrationChange {
  enum class Kind : std::uint8_t { added, renamed, retyped, dropped };

  friend bool operator==(const MigrationChange&, const MigrationChange&) = default;

  Kind kind = Kind::added;
  std::string subject;      ///< "Health" or "Health.hp", by its new name if it has one.
  std::string detail = {};  ///< The former name, or "u16 to u32".
};

/// For people: "Health.points was renamed from hp".
std::string to_string(const MigrationChange& change);

/// What to do with data for which the new game has no place.
enum class DataLoss : std::uint8_t {
  refuse,  ///< Throws `Code::type_conflict`, and names it.
  allow,   ///< Leaves it out, and reports it as `dropped`.
};

/// One move to a new game, for any number of values and worlds, from one thread. It runs no game code and
/// changes nothing that it is given. A value that does not fit its new type or range is an `Error` that names
/// it: no number is ever wrapped, cut or clamped, and only a float is rounded.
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

#pragma once

#include <map>
#include <set>
#include <utility>

#include <orrery/core/migrate.hpp>
#include <orrery/core/notes.hpp>

namespace orrery::detail {

/// Converts single values, and keeps the list of changes.
class Converter {
 public:
  Converter(Game to, DataLoss loss) : game_(std::move(to)), loss_(loss) {}

  /// Overwrites `to`, which holds its type's default.
  void assign(const Type& from_type, const void* from, const Type& to_type, void* to);
  /// `subject` is the field that holds the value.
  void assign(const Type& from_type, const void* from, const Type& to_type, void* to,
              const std::string& subject);
  /// Whether a value of the one can be copied as the other, and keeps its meaning.
  bool alike(const Type& from, const Type& to);
  /// Whether the new game limits any number in this type.
  bool has_ranges(const Type& type);

  /// From now on these types and fields, by their old names, are left behind. False if nothing changes.
  bool set_drops(std::set<std::string> drops);
  bool drops(const std::string& old_name) const { return drops_.contains(old_name); }

  void note(MigrationChange change);
  /// Notes it, or throws if no data may be lost.
  void lose(const std::string& subject);
  const std::vector<MigrationChange>& changes() const { return changes_; }

 private:
  using Pair = std::pair<const Type*, const Type*>;
  struct Move {
    const Field* from;
    const Field* to;
    std::string subject;
  };

  void assign_elements(const Type& from_type, const void* from, const Type& to_type, void* to,
                       const std::string& subject);
  const std::vector<Move>& moves_between(const Type& from, const Type& to);

  Game game_;
  DataLoss loss_;
  std::set<std::string> drops_;
  std::vector<MigrationChange> changes_;
  std::map<Pair, std::vector<Move>> moves_;
  std::map<Pair, bool> alike_;
  std::map<const Type*, bool> has_ranges_;
};

}  // namespace orrery::detail

#include <orrery/host/fingerprint.hpp>

#include <orrery/core/migrate.hpp>
#include <orrery/core/notes.hpp>

#include "core/schema/binary.hpp"
#include "core/world/internals.hpp"

namespace orrery {
namespace {

/// A service of the game.
struct AddedFingerprint {
  std::uint64_t hash = 0;
};

}  // namespace

void add_to_fingerprint(Game& game, std::string_view text) {
  if (!game.service<AddedFingerprint>()) game.provide(std::make_shared<AddedFingerprint>());
  std::uint64_t& hash = game.service<AddedFingerprint>()->hash;
  hash = hash_text(text, hash);
}

std::uint64_t fingerprint_of(const Game& game) {
  const auto added = game.service<AddedFingerprint>();
  std::uint64_t hash = added ? added->hash : 0;
  detail::Rules& rules = *detail::Internals::rules(game);
  rules.freeze();
  for (const detail::System* system : rules.schedule().order) hash = hash_text(system->name, hash);
  for (const MigrationStep& step : migrations_of(game)) hash = hash_text(step.name, hash);
  for (const Type* type : game.types()) {
    const TypeNotes* notes = notes_of(game, *type);
    if (notes && !(notes->was.empty() && notes->sql_table.empty()))
      hash = hash_text(type->name + '\n' + notes->was + '\n' + notes->sql_table, hash);
  }
  return hash;
}

}  // namespace orrery

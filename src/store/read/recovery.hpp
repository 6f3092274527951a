#pragma once

#include "store/read/history.hpp"

namespace orrery::store {

struct Recovered {
  Head head;
  std::vector<std::string> warnings = {};  ///< Damage that was got round without loss.
};

/// The world as it was last committed. It runs no game code. Throws `Code::bad_data` if damage hides that.
Recovered recover(Catalog& catalog, RuleBook& book, const WorldRow& world);

/// The same for all of these whose log goes on past their newest snapshot, reading each log row once. It
/// gives them by their ids, and leaves out those for which `recover` throws.
std::map<std::uint64_t, Recovered> recover_unfinished(Catalog& catalog, RuleBook& book,
                                                      std::span<const WorldRow> worlds);

}  // namespace orrery::store

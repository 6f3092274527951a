#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/game.hpp>

namespace orrery::script {

/// The types that a game's system agents claim, which no other rule may write.
class Claims {
 public:
  Claims() = default;
  explicit Claims(const Game& game);

  /// Throws, naming the owner, if the type is claimed. `writer` reads on to "cannot write it".
  void require_free(const Type& own, std::string_view writer) const {
    for (const Claim& claim : claims_) {
      if (claim.type == &own) refuse(claim, writer);
    }
  }

 private:
  struct Claim {
    const Type* type;
    std::string agent;
  };

  [[noreturn]] static void refuse(const Claim& claim, std::string_view writer);

  std::vector<Claim> claims_;
};

}  // namespace orrery::script

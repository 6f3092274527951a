#pragma once

#include <list>
#include <set>

#include "store/format/mail.hpp"

namespace orrery::store {

class Parts;

/// Turns missives into mail, and hands mail to the worlds of this host, which it loads for that.
class Postman {
 public:
  explicit Postman(Parts& parts) : parts_(parts) {}

  /// Names the rules of its sender, and sees that the next commit holds them.
  Bytes seal(Missive missive);

  /// A round is mail that came together. It all fits into a queue that had any room, since it may have piled
  /// up during a takeover.
  void begin_round();
  /// The row is consumed with the next commit. False if it must be offered again.
  bool deliver(const MailRow& row);
  /// Whether the world could not be loaded just now. It then gets no more mail in this round.
  bool is_stalled(const std::string& world) const { return stalled_.contains(world); }

 private:
  struct Described {
    Game game;
    std::size_t types = 0;
    std::uint64_t id = 0;
  };

  std::uint64_t rules_of(const Game& game);
  const Game& stored_game(std::uint64_t rules);
  /// A null world is none, or one that cannot be loaded.
  void take_message(const std::string& name, detail::Hosted* world, Missive missive);
  void take_parcel(detail::Hosted* world, Missive parcel);
  void take_return(detail::Hosted* world, const Missive& parcel);
  void unpack(detail::Hosted& world, const Missive& parcel);

  Parts& parts_;
  std::list<Described> described_;
  std::map<std::uint64_t, Game> stored_games_;
  std::map<std::string, bool> had_room_;
  std::set<std::string> stalled_;
  std::set<std::uint64_t> reported_;  ///< The ids of mail that is stuck.
};

}  // namespace orrery::store

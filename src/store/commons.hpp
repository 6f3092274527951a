#pragma once

/// What the nodes of a server share through their store. A store that one process has alone is one node.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/bytes.hpp>

namespace orrery {
class Store;
}

namespace orrery::store {

using NodeId = std::uint64_t;

struct Node {
  NodeId id = 0;
  std::string contact;     ///< How the others reach it. Empty until it has said.
  std::uint64_t load = 0;  ///< As it last said.
};

/// A server's note about a world, for all nodes to read.
struct Card {
  std::string text;
  NodeId node = 0;  ///< The one that has the world, or 0.
};

struct PlayerRecord {
  std::string id;
  std::string room = {};     ///< The world that holds the profile, or empty.
  std::string session = {};  ///< A digest of the session's token.
  Bytes profile = {};        ///< As it was when it was last given back.
};

struct Place {
  enum class Where : std::uint8_t {
    nowhere,
    here,       ///< `Host::load` gives it. It stays this node's for a few seconds, loaded or not.
    elsewhere,  ///< With `node`, which may have died and not yet been replaced.
  };
  Where where = Where::nowhere;
  NodeId node = 0;
};

/// For the host's thread, between ticks, and also for an `Onlooker`. No call waits for a shared database.
/// Each `done` is called once, by a later `poll`, unless the store closes first; while the database fails it
/// waits. What is asked sees all that this node has set before, committed or not.
class Commons {
 public:
  virtual ~Commons() = default;

  /// Does what `Store::poll` does, and calls each `done` that is ready. Not for an `Onlooker`.
  virtual void poll() = 0;
  /// `wake` is called, on any thread, when `poll` has work or a commit has become durable. Empty ends that.
  virtual void on_news(std::function<void()> wake) = 0;

  /// A number for all that has happened so far. It becomes durable even if nothing more happens.
  virtual std::uint64_t mark() = 0;
  virtual bool is_durable(std::uint64_t mark) const = 0;

  virtual NodeId self() const = 0;
  /// Those that live and are not leaving, this one too, as of at most half a second ago.
  virtual const std::vector<Node>& nodes() const = 0;
  /// A node that had the same contact is this one's forerunner, and is replaced at once.
  virtual void set_contact(std::string contact) = 0;
  virtual void set_load(std::uint64_t load) = 0;

  /// A world that no node has becomes this one's.
  virtual void locate(const std::string& world, std::function<void(Place)> done) = 0;
  /// True if no world has the name, and for a few seconds only this node can add one that does.
  virtual void reserve(const std::string& world, std::function<void(bool)> done) = 0;
  /// These three are for a world that is loaded here, and go with the next commit.
  virtual void set_card(const std::string& world, std::string text) = 0;
  virtual void unload(const std::string& world) = 0;
  /// With its history and its card. The players that it holds are given back.
  virtual void erase(const std::string& world) = 0;
  /// Of all worlds that have one, by name: this node's as they are now, the others' as of half a second ago.
  virtual const std::map<std::string, Card, std::less<>>& cards() const = 0;

  /// An unknown player has an empty record. An id of over 1,024 bytes throws `Code::invalid_argument`.
  virtual void find_player(const std::string& id, std::function<void(PlayerRecord)> done) = 0;
  /// Gives the player to `room`, which is loaded here, with this session, unless another room holds it.
  /// `done` gets the record as it then is. No other node can take it meanwhile.
  virtual void claim_player(const std::string& id, const std::string& room, const std::string& session,
                            std::function<void(PlayerRecord)> done) = 0;
  /// These two go with the next commit, and do nothing unless `from` holds the player. `to` may be on any
  /// node.
  virtual void move_player(const std::string& id, const std::string& from, const std::string& to) = 0;
  /// It ends the session. With no profile, the stored one stays.
  virtual void release_player(const std::string& id, const std::string& from,
                              std::optional<Bytes> profile) = 0;
  /// Asks the node that has `room` to let the player go. It may be lost or repeated. If there is no such
  /// room, the player is given back.
  virtual void ask_to_release(const std::string& id, const std::string& room) = 0;
  /// `poll` calls it, once the room is loaded and all earlier mail for it has been delivered.
  virtual void on_release_asked(
      std::function<void(const std::string& id, const std::string& room)> asked) = 0;
};

/// Good until the store closes.
Commons& commons_of(Store& store);

}  // namespace orrery::store

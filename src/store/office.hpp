#pragma once

#include <deque>

#include "store/format/ledger.hpp"
#include "store/postman.hpp"

namespace orrery::store {

class Parts;

/// A store's dealings with its server and with other nodes. This much is the same for a lone writer and a
/// node.
class Office : public Commons {
 public:
  void poll() override;
  void on_news(std::function<void()> wake) override;
  std::uint64_t mark() override;
  bool is_durable(std::uint64_t mark) const override;

  const std::vector<Node>& nodes() const override { return nodes_; }
  void set_card(const std::string& world, std::string text) override;
  void unload(const std::string& world) override;
  void erase(const std::string& world) override;
  const Cards& cards() const override { return cards_; }

  void move_player(const std::string& id, const std::string& from, const std::string& to) override;
  void release_player(const std::string& id, const std::string& from, std::optional<Bytes> profile) override;
  void on_release_asked(std::function<void(const std::string&, const std::string&)> asked) override;

  // For the rest of the store

  /// Takes in what has come. True if a world may have to be woken.
  virtual bool catch_up() = 0;
  virtual bool has_news() const = 0;
  /// The batch is about to be handed over.
  virtual void before_commit() = 0;
  virtual void erased(const std::string& world);

  /// Waits for the database. True if no other node has the name: a world that has it is then in the
  /// directory. With `is_new`, one may be added if none is.
  virtual bool obtain(const std::string& world, bool is_new) = 0;
  /// As `detail::Keeper`'s.
  virtual bool is_near(const std::string& world) = 0;
  virtual void post(const std::string& world, Missive missive) = 0;
  virtual void spread(const Message& message) = 0;
  /// For a room that no other node has.
  void pass_on_release(const std::string& id, const std::string& room);

 protected:
  explicit Office(Parts& parts) : parts_(parts) {}

  /// With the next commit.
  virtual void change(const PlayerChange& change);
  /// For the next `poll`.
  void later(std::function<void()> call);
  void call_ready();
  static void require_player_id(const std::string& id);

  Parts& parts_;
  Postman postman_{parts_};
  std::vector<Node> nodes_;
  Cards cards_;

 private:
  std::deque<std::function<void()>> ready_;
  std::function<void(const std::string&, const std::string&)> release_asked_;
};

/// Inside a transaction.
std::unique_ptr<Office> lone_office(Parts& parts, Catalog& catalog);

}  // namespace orrery::store

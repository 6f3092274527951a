#pragma once

#include "store/node/liaison.hpp"
#include "store/office.hpp"

namespace orrery::store {

/// The commons of a node. The directory has only the worlds that the node holds.
class NodeOffice final : public Office {
 public:
  /// Inside a transaction.
  NodeOffice(Parts& parts, Catalog& catalog, Lease& lease, const std::string& location);

  // The server's questions: node_questions.cpp

  void poll() override;
  NodeId self() const override { return lease_.node(); }
  void set_contact(std::string contact) override;
  void set_load(std::uint64_t load) override;
  void locate(const std::string& world, std::function<void(Place)> done) override;
  void reserve(const std::string& world, std::function<void(bool)> done) override;
  void set_card(const std::string& world, std::string text) override;
  void find_player(const std::string& id, std::function<void(PlayerRecord)> done) override;
  void claim_player(const std::string& id, const std::string& room, const std::string& session,
                    std::function<void(PlayerRecord)> done) override;
  void ask_to_release(const std::string& id, const std::string& room) override;
  bool obtain(const std::string& world, bool is_new) override;

  // Claims and mail: node_office.cpp

  bool catch_up() override;
  bool has_news() const override { return liaison_.has_news(); }
  void before_commit() override;
  void erased(const std::string& world) override;
  bool is_near(const std::string& world) override;
  void post(const std::string& world, Missive missive) override;
  void spread(const Message& message) override;

 private:
  template <class T>
  using ByCommit = std::deque<std::pair<std::uint64_t, T>>;

  /// A claim that the host has taken, and what the database has been told of it.
  struct Hold {
    Host::Clock::time_point until;  ///< It is given up then, unless its world is loaded.
    bool is_loaded = false;
    std::optional<std::vector<std::string>> topics = {};
  };

  /// A world that this node has just taken may have earlier mail from it on the way. Until that has come, all
  /// that is for the world is posted too, and also kept here, or a steady sender would never catch up.
  struct Backlog {
    std::uint64_t commit = 0;  ///< The last that may hold such mail.
    std::vector<MailRow> since = {};
  };

  /// Keeps it a few seconds more. False if it is not held.
  bool keep(const std::string& world);
  void take(News news);
  void take(Offer& offer);
  void take_mail(const News& news);
  bool deliver(const MailRow& row);
  MailRow new_mail(const std::string& world, Missive missive);
  /// Tells the database what has changed. False if the claim can end.
  bool update(const std::string& world, Hold& hold, Host::Clock::time_point now);
  void note_card(const std::string& world);

  void change(const PlayerChange& change) override;
  /// `done` is called as the news is taken.
  void ask(Question question, std::function<void(Answer)> done);
  void ask_about(const std::string& world, Question::Kind kind, std::function<void(NodeId)> done);
  void ask_about(PlayerChange claim, std::function<void(PlayerRecord)> done);
  void show_own_node();

  Lease& lease_;
  Node own_;
  std::map<std::string, Hold> held_;
  std::map<std::string, Backlog> backlogs_;
  std::uint64_t last_mail_id_;
  std::uint64_t posted_in_ = 0;
  Known known_;
  std::map<std::pair<std::string, std::uint64_t>, std::uint64_t> consumed_;  ///< By world and id, its commit.

  ByCommit<std::string> given_up_;
  ByCommit<std::string> changed_players_;  ///< An empty id stands for all.
  ByCommit<std::string> changed_cards_;
  std::optional<Cards> next_cards_;
  bool is_relisted_ = false;  ///< The next commit changes a card, or which node has one.
  std::map<std::uint64_t, std::function<void(Answer)>> waiting_;
  std::uint64_t asked_ = 0;

  Liaison liaison_;
};

}  // namespace orrery::store

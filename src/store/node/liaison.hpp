#pragma once

#include <condition_variable>

#include "store/format/mail.hpp"
#include "store/node/claims.hpp"
#include "store/node/lease.hpp"
#include "store/write/writer.hpp"

namespace orrery::store {

struct Question {
  enum class Kind : std::uint8_t { locate, reserve, player };

  Kind kind = Kind::locate;
  std::string world = {};
  PlayerChange claim = {};  ///< For no room, if it only asks.
  std::uint64_t after = 0;  ///< It waits until this commit is durable.
  std::uint64_t number = 0;
};

struct Answer {
  std::uint64_t number = 0;
  NodeId node = 0;  ///< That has the name's claim.
  PlayerRecord player = {};
};

/// What the database held for a node at one moment. An offer or a piece of mail comes again and again, until
/// a commit has dealt with it.
struct News {
  std::uint64_t durable = 0;  ///< It shows at least this commit of the node's own.
  std::vector<Answer> answers = {};
  std::vector<Offer> offers = {};
  std::vector<MailRow> mail = {};
  std::vector<Node> nodes = {};
  std::optional<Cards> cards = {};  ///< Only if they may have changed.
};

/// What the host has dealt with, each with its commit, and need not be given again.
struct Known {
  std::deque<std::pair<std::uint64_t, std::string>> offers;
  std::deque<std::pair<std::uint64_t, std::uint64_t>> places;
};

/// The thread that does a node's reading and asking, so that its host never waits. It gathers the next news
/// only once the host has dealt with the last.
class Liaison {
 public:
  using Clock = std::chrono::steady_clock;

  /// `alert` is called on its thread, for news of worlds or mail.
  Liaison(const std::string& location, Lease& lease, Writer& writer, std::function<void()> alert);
  ~Liaison();
  Liaison(const Liaison&) = delete;
  Liaison& operator=(const Liaison&) = delete;

  void ask(Question question);
  bool has_news() const { return has_news_; }
  std::optional<News> take(Clock::duration wait = {});
  /// Worlds that must wake by `time` are claimed.
  void go_on(Known known, std::uint64_t time);
  /// Why it last failed.
  std::string trouble() const;

 private:
  void serve();
  bool has_ready_question() const;
  void answer_questions(std::uint64_t durable);
  Answer answer(const Question& question);
  /// False if it found chores instead.
  bool look(News& news, const Known& known, std::optional<std::uint64_t> time);
  void gather(Known known, std::uint64_t time);

  Lease& lease_;
  Writer& writer_;
  std::function<void()> alert_;
  Catalog catalog_;
  RuleBook book_{catalog_};
  std::vector<Answer> answers_;
  std::vector<std::uint64_t> cards_version_;
  Clock::time_point cards_due_;

  mutable std::mutex mutex_;
  std::condition_variable news_came_;
  std::vector<Question> questions_;
  std::optional<std::pair<Known, std::uint64_t>> go_ahead_;
  std::optional<News> news_;
  std::string trouble_;
  std::atomic<bool> has_news_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace orrery::store

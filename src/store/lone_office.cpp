/// The commons of a store that one process has alone.

#include "host/raised.hpp"
#include "store/parts.hpp"

namespace orrery::store {
namespace {

constexpr NodeId only_node = 1;
constexpr std::chrono::seconds between_tries{1};

class LoneOffice final : public Office {
 public:
  LoneOffice(Parts& parts, Catalog& catalog) : Office(parts) {
    nodes_ = {{only_node, {}}};
    cards_ = read_cards(catalog, only_node);
    mail_ = read_all_mail(catalog);
    for (const MailRow& row : mail_) last_mail_ = {std::max(last_mail_.first, row.id), row.place};
  }

  void poll() override {
    Office::poll();
    answer_questions();
  }

  NodeId self() const override { return only_node; }
  void set_contact(std::string contact) override { nodes_[0].contact = std::move(contact); }
  void set_load(std::uint64_t load) override { nodes_[0].load = load; }

  void locate(const std::string& world, std::function<void(Place)> done) override {
    later([this, world, done = std::move(done)] {
      done(exists(world) ? Place{Place::Where::here, only_node} : Place{});
    });
  }

  void reserve(const std::string& world, std::function<void(bool)> done) override {
    later([this, world, done = std::move(done)] { done(is_storable(world) && !exists(world)); });
  }

  void find_player(const std::string& id, std::function<void(PlayerRecord)> done) override {
    ask({{.id = id}, std::move(done)});
  }

  void claim_player(const std::string& id, const std::string& room, const std::string& session,
                    std::function<void(PlayerRecord)> done) override {
    ask({{.id = id, .to = room, .session = session}, std::move(done)});
  }

  void ask_to_release(const std::string& id, const std::string& room) override {
    later([this, id, room] { pass_on_release(id, room); });
  }

  void before_commit() override {
    forget_up_to(changes_, parts_.writer().durable());
    if (!questions_.empty()) parts_.writer().tell_news();
  }

  void erased(const std::string& world) override {
    Office::erased(world);
    parts_.batch().writes.emplace_back("UPDATE orrery_store SET next_world = $1", parts_.directory.next_id());
  }

  /// Delivers the mail that nodes left.
  bool catch_up() override {
    if (mail_.empty() || is_delivering_ || parts_.now() < mail_due_) return false;
    const detail::Raised raised{is_delivering_};
    postman_.begin_round();
    std::vector<MailRow> waiting;
    while (!mail_.empty()) {
      for (MailRow& row : std::exchange(mail_, {})) {
        if (!postman_.deliver(row)) waiting.push_back(std::move(row));
      }
    }
    mail_ = std::move(waiting);
    mail_due_ = parts_.now() + between_tries;
    return false;
  }

  bool has_news() const override { return false; }
  bool obtain(const std::string&, bool) override { return true; }

  bool is_near(const std::string&) override {
    if (mail_due_ == Host::Clock::time_point::min()) catch_up();  // Nothing may overtake it.
    return true;
  }

  /// Only for what such mail gives rise to.
  void post(const std::string& world, Missive missive) override {
    mail_.push_back({world, ++last_mail_.first, postman_.seal(std::move(missive)), ++last_mail_.second});
    parts_.batch().writes.push_back(mail_posted(mail_.back()));
  }

  void spread(const Message&) override { is_near({}); }

 private:
  struct Question {
    PlayerChange claim;  ///< For no room, if it only asks.
    std::function<void(PlayerRecord)> done;
  };

  bool exists(const std::string& world) const { return parts_.directory.find(world) || parts_.find(world); }

  void change(const PlayerChange& change) override {
    Office::change(change);
    changes_.emplace_back(parts_.writer().next_commit(), change);
  }

  void ask(Question question) {
    require_player_id(question.claim.id);
    questions_.push_back(std::move(question));
    parts_.writer().tell_news();
  }

  /// Nothing while the database fails.
  std::optional<PlayerRecord> record_of(const std::string& id) try {
    if (!parts_.writer().trouble().empty()) return std::nullopt;
    return parts_.read([&](Catalog& catalog, RuleBook&) {
      PlayerRecord record = read_player(catalog, id);
      const std::uint64_t seen = catalog.last_commit().number;
      for (const auto& [commit, change] : changes_) {
        if (commit > seen) change.apply(record);
      }
      return record;
    });
  } catch (const Error&) {
    // The writer meets the same failure, reports it, and finds out when it is over.
    parts_.batch().writes.emplace_back("SELECT 1 FROM orrery_players LIMIT 1");
    return std::nullopt;
  }

  void answer_questions() {
    for (std::size_t left = questions_.size(); left > 0 && !questions_.empty(); --left) {
      std::optional<PlayerRecord> record = record_of(questions_.front().claim.id);
      if (!record) return;
      const Question question = std::move(questions_.front());
      questions_.pop_front();
      if (parts_.directory.find(question.claim.to)) {
        change(question.claim);
        question.claim.apply(*record);
      }
      question.done(*std::move(record));
    }
  }

  std::deque<std::pair<std::uint64_t, PlayerChange>> changes_;  ///< Those that may not be durable.
  std::deque<Question> questions_;
  std::vector<MailRow> mail_;
  std::pair<std::uint64_t, std::uint64_t> last_mail_;  ///< The highest id and place.
  Host::Clock::time_point mail_due_ = Host::Clock::time_point::min();
  bool is_delivering_ = false;
};

}  // namespace

std::unique_ptr<Office> lone_office(Parts& parts, Catalog& catalog) {
  return std::make_unique<LoneOffice>(parts, catalog);
}

}  // namespace orrery::store

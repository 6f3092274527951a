#include "store/node/liaison.hpp"

#include <algorithm>
#include <set>

namespace orrery::store {
namespace {

using namespace std::chrono_literals;

/// It looks this often even if nothing notifies it.
constexpr auto between_looks = 250ms;
constexpr auto after_a_failure = 50ms;

}  // namespace

Liaison::Liaison(const std::string& location, Lease& lease, Writer& writer, std::function<void()> alert)
    : lease_(lease), writer_(writer), alert_(std::move(alert)), catalog_(location, Access::share) {
  lease.adopt(catalog_.connection());
  // A row that a frozen node has locked must not hold up all mail. And no query is worth compiling.
  catalog_.connection().set_up_with("SET lock_timeout = 200");
  catalog_.connection().set_up_with("SET jit = off");
  listen_to_nodes(catalog_);
  thread_ = std::thread{[this] { serve(); }};
}

Liaison::~Liaison() {
  stopping_ = true;
  lease_.bell().ring();
  thread_.join();
}

void Liaison::ask(Question question) {
  const std::scoped_lock lock{mutex_};
  questions_.push_back(std::move(question));
  lease_.bell().ring();
}

std::optional<News> Liaison::take(Clock::duration wait) {
  std::unique_lock lock{mutex_};
  news_came_.wait_for(lock, wait, [&] { return news_.has_value(); });
  has_news_ = false;
  return std::exchange(news_, {});
}

void Liaison::go_on(Known known, std::uint64_t time) {
  const std::scoped_lock lock{mutex_};
  go_ahead_.emplace(std::move(known), time);
  lease_.bell().ring();
}

std::string Liaison::trouble() const {
  const std::scoped_lock lock{mutex_};
  return trouble_;
}

bool Liaison::has_ready_question() const {
  return std::ranges::any_of(questions_, [&](const Question& one) { return one.after <= writer_.durable(); });
}

void Liaison::serve() try {
  Connection& connection = catalog_.connection();
  for (Clock::time_point due; !stopping_;) {
    if (connection.take_notifications()) due = {};
    std::unique_lock lock{mutex_};
    if (!go_ahead_ || (Clock::now() < due && !has_ready_question())) {
      const Clock::duration wait = go_ahead_ ? due - Clock::now() : 1min;
      lock.unlock();
      lease_.bell().wait(connection.socket(), wait);
      continue;
    }
    auto go_ahead = *std::exchange(go_ahead_, {});
    lock.unlock();
    try {
      due = Clock::now() + between_looks;
      gather(go_ahead.first, go_ahead.second);
    } catch (const Replaced&) {
      throw;
    } catch (const Error& error) {
      lock.lock();
      trouble_ = error.what();
      go_ahead_ = std::move(go_ahead);
      lock.unlock();
      std::this_thread::sleep_for(after_a_failure);
    }
  }
} catch (...) {
  writer_.fail(std::current_exception());
}

Answer Liaison::answer(const Question& question) {
  if (question.kind != Question::Kind::player)
    return {question.number,
            claim(catalog_, lease_.node(), question.world, question.kind == Question::Kind::reserve)};
  if (!question.claim.to.empty()) catalog_.connection().run(question.claim.write());
  return {question.number, 0, read_player(catalog_, question.claim.id)};
}

void Liaison::answer_questions(std::uint64_t durable) {
  std::vector<Question> ready;
  {
    const std::scoped_lock lock{mutex_};
    std::ranges::copy_if(questions_, std::back_inserter(ready),
                         [&](const Question& one) { return one.after <= durable; });
  }
  std::set<std::uint64_t> answered;
  const auto answer_together = [&](std::span<const Question> questions) {
    std::vector<Answer> found;
    const bool is_done = catalog_.attempt(Access::write, [&] {
      // Only a claim locks a row, and a transaction that locks none need not wait for the disk.
      const auto only_reads = [](const Question& one) {
        return one.kind == Question::Kind::player && one.claim.to.empty();
      };
      if (!std::ranges::all_of(questions, only_reads)) lease_.hold(catalog_);
      for (const Question& question : questions) found.push_back(answer(question));
    });
    if (!is_done) return false;
    for (Answer& one : found) answered.insert(answers_.emplace_back(std::move(one)).number);
    return true;
  };
  if (ready.empty()) return;
  if (!answer_together(ready)) {
    // One may wait for a frozen node. If it is the database that fails, this throws.
    catalog_.transact(Access::write, [&] { lease_.hold(catalog_); });
    for (const Question& question : ready) answer_together({&question, 1});
    if (answered.empty()) std::this_thread::sleep_for(after_a_failure);
  }
  const std::scoped_lock lock{mutex_};
  std::erase_if(questions_, [&](const Question& one) { return answered.contains(one.number); });
}

bool Liaison::look(News& news, const Known& known, std::optional<std::uint64_t> time) {
  NodeList list = read_nodes(catalog_);
  if (std::ranges::count(list.nodes, lease_.node(), &Node::id) == 0) throw Replaced{catalog_.name()};
  if (time && has_chores(catalog_, *time)) return false;
  news.nodes = std::move(list.nodes);
  std::set<std::string_view> taken;
  for (const auto& [commit, world] : known.offers) taken.insert(world);
  news.offers = read_offers(catalog_, book_, lease_.node(),
                            [&](const std::string& world) { return taken.contains(world); });
  std::vector<std::uint64_t> places(known.places.size());
  std::ranges::transform(known.places, places.begin(), [](const auto& entry) { return entry.second; });
  news.mail = read_mail(catalog_, lease_.node(), places);
  if (list.version != cards_version_ && Clock::now() >= cards_due_) {
    news.cards = read_cards_and_nodes(catalog_);
    cards_version_ = std::move(list.version);
    cards_due_ = Clock::now() + between_looks * 4 / 5;
  }
  return true;
}

void Liaison::gather(Known known, std::uint64_t time) try {
  News news{writer_.durable()};
  forget_up_to(known.offers, news.durable);
  forget_up_to(known.places, news.durable);
  answer_questions(news.durable);
  if (!catalog_.transact(Access::read, [&] { return look(news, known, time); })) {
    catalog_.attempt(Access::write, [&] {
      lease_.hold(catalog_);
      do_chores(catalog_, lease_.node(), time);
    });
    catalog_.transact(Access::read, [&] { look(news, known, {}); });
  }
  news.answers = std::exchange(answers_, {});
  const bool is_urgent = !news.offers.empty() || !news.mail.empty();
  {
    const std::scoped_lock lock{mutex_};
    news_ = std::move(news);
    has_news_ = true;
  }
  news_came_.notify_one();
  if (is_urgent) alert_();
  writer_.tell_news();
} catch (const Error&) {
  cards_version_.clear();
  throw;
}

}  // namespace orrery::store

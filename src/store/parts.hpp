#pragma once

#include <deque>

#include "host/keeper.hpp"
#include "store/directory.hpp"
#include "store/node/lease.hpp"
#include "store/office.hpp"
#include "store/read/recovery.hpp"
#include "store/read/revival.hpp"
#include "store/write/recording.hpp"
#include "store/write/writer.hpp"

namespace orrery::store {

/// Whether a kept world may have this name.
bool is_storable(const std::string& name);

/// The host's side of a store.
class Parts final : public detail::Keeper {
 public:
  using Clock = Host::Clock;
  using Hosted = detail::Hosted;
  using Track = detail::Track;

  Parts(Store& owner, const std::string& location, Host& host, const Game& first_game, StoreOptions options);
  ~Parts();
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;

  // Worlds that come and go: residence.cpp

  void require_free(const std::string& name) override;
  void require_storable(const std::string& name) const override;
  void admit(Hosted& hosted) override;
  void release(Hosted& hosted) override;
  Hosted* load(std::string_view name) override;
  /// Gives a loaded world too, and reports a failure.
  Hosted* try_load(const std::string& name);
  void load_subscribers(const std::string& topic) override;
  /// Does nothing while the world has something to do.
  void unload_if_still(const std::string& world);
  void wake_due();
  /// Takes a world that is not loaded out of the directory.
  void retire(Track& track);
  /// With the next commit. Its steps stay in the log rows that it shares.
  void erase_soon(Track& track);
  void erase(const std::string& world);
  void rewind(const std::string& world, const When& when, const std::optional<std::string>& as);
  MigrationReport migrate();

  bool is_near(const std::string& world) override { return office->is_near(world); }
  void post(const std::string& world, Missive missive) override { office->post(world, std::move(missive)); }
  void spread(const Message& message) override { office->spread(message); }

  // Commits: committing.cpp

  void before_edit(Hosted& hosted) override { record_state(hosted, batch_.moments); }
  void begin_round(std::size_t runs) override;
  bool tick(Hosted& hosted, std::size_t run) override { return tick_and_record(hosted, runs_[run].moments); }
  void end_round() override;
  void between_rounds() override;
  Clock::time_point next_due() const override;
  bool has_room(Clock::duration wait) override { return writer_->has_room(wait); }
  std::string held_up_by() const override;
  /// False at the deadline.
  bool flush(Clock::time_point deadline = Clock::time_point::max());
  void close();
  /// What the next commit will hold.
  Batch& batch() { return batch_; }
  Writer& writer() { return *writer_; }
  Seconds lag() const;

  // The rest: store.cpp

  void report(const std::string& trouble) override;
  void abandon() noexcept override;
  /// Throws `Code::not_found`, or `Code::unavailable` if another node has it.
  Track& require(const std::string& world);
  std::vector<StoredWorld> worlds();
  std::optional<std::string> setting(const std::string& key);
  const World* loaded(const std::string& world) const;
  void set_setting(const std::string& key, const std::string& value);
  const std::string& name() const { return catalog_.name(); }
  /// A connection for the host's thread, since the other is the writer's.
  template <class F>
  auto read(F&& work) {
    const Clock::time_point start = Clock::now();
    if (start < reads_resume_at_) throw Error{*read_failure_};
    try {
      return reader().transact(Access::read, [&] { return work(*reader_, *book_); });
    } catch (const Error& error) {
      pause_reads(error, start);
      throw;
    }
  }
  const StoreOptions& options() const { return options_; }
  Reviver& reviver() { return reviver_; }
  using Keeper::bus;
  using Keeper::find;
  using Keeper::host;
  using Keeper::now;
  using Keeper::roster;
  using Keeper::wall_time;

  Game game;
  Directory directory;
  std::unique_ptr<Office> office;

 private:
  struct alignas(detail::cache_line) Run {
    Moments moments;
  };

  Catalog& reader();
  /// For as long as this one waited, or a database that hangs would take all of the host's time.
  void pause_reads(const Error& failure, Clock::time_point start);
  void read_store();
  void recover_worlds();
  void stop() noexcept;
  Game game_of(const std::string& world) const { return options_.game_of ? options_.game_of(world) : game; }
  Head fetch(const Track& track);
  /// Ends the tail that another writer left, at which the world is `head`.
  void seal(Track& track, const Head& head);
  /// Throws what loading any world would.
  void rehearse_migration();
  void follow(Hosted& hosted, Track& track);
  /// Starts an epoch of a world that is not loaded.
  void replace(Track& track, Epoch::Cause cause, const Snapshot& state, const Bytes& waiting);
  void park(Track& track, const Snapshot& state, const Bytes& waiting);
  bool is_still(const Hosted& hosted) const;
  void unload_idle();

  /// Hands all that has happened to the writer. With `closing`, each changed world gets a snapshot.
  void commit(bool closing);
  void record_snapshot(Hosted& hosted);
  void schedule_snapshot(Hosted& hosted, bool staggered) const;
  void report_trouble();

  Store& owner_;
  std::string location_;
  StoreOptions options_;
  std::unique_ptr<Lease> lease_;  ///< Null unless it is a node.
  Catalog catalog_;
  std::map<std::string, std::string> settings_;  ///< On a node, only those that it has set.
  std::optional<Catalog> reader_;
  std::optional<RuleBook> book_;
  std::optional<Error> read_failure_;
  Clock::time_point reads_resume_at_;
  Reviver reviver_;

  std::vector<Run> runs_;
  Batch batch_;
  std::deque<std::pair<std::uint64_t, Track*>> parked_;  ///< With the commit that parked each.
  /// Those that the encoder may still read, until that commit is durable.
  std::deque<std::pair<std::uint64_t, std::unique_ptr<Track>>> retired_;
  std::optional<Clock::time_point> changed_at_;  ///< Of the oldest change that no commit has.
  std::deque<std::pair<std::uint64_t, Clock::time_point>> undurable_;  ///< The same for each commit.
  Clock::time_point commit_due_;
  bool is_overdue_ =
      false;  ///< There was nothing to commit when it was due, so the next change need not wait.
  std::string trouble_;
  std::optional<Writer> writer_;  ///< Last, since its threads use the tracks.
};

}  // namespace orrery::store

/// Keeping 1,000 worlds of 100 entities at 20 Hz, a tenth of them moving.

#include <libpq-fe.h>
#include <sqlite3.h>

#include <algorithm>
#include <random>
#include <thread>

#include <orrery/store/store.hpp>

#include "rows.hpp"
#include "support/databases.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;
using orrery::test::Backend;
using Steady = std::chrono::steady_clock;

constexpr int world_count = 1000;
constexpr int moving_a_world = 10;
constexpr int ticks_a_minute = 1200;
constexpr auto period = 50ms;

struct Place {
  float x, y, z;
};
/// The axis about which an entity circles, as long as its rate.
struct Drift {
  float x, y, z;
};
struct Steer {
  float x, y, z;
};

orrery::Game drifting_game() {
  orrery::Game game;
  game.set_tick_rate(20);
  game.on_start([](orrery::World& world) {
    std::mt19937 random{static_cast<unsigned>(world.seed())};
    std::uniform_real_distribution<float> any{-100, 100};
    for (int number = 0; number < 100; ++number) {
      const Place place{any(random), any(random), any(random)};
      const Drift drift{any(random) / 500, any(random) / 500, any(random) / 500};
      world.spawn(place, number % 10 == 0 ? drift : Drift{});
    }
  });
  game.system("drift", [](Place& place, const Drift& drift, const orrery::Tick& tick) {
    place = {place.x + (drift.y * place.z - drift.z * place.y) * tick.dt,
             place.y + (drift.z * place.x - drift.x * place.z) * tick.dt,
             place.z + (drift.x * place.y - drift.y * place.x) * tick.dt};
  });
  return game;
}

double nanoseconds_of(const std::function<void()>& work) {
  const auto start = Steady::now();
  work();
  return std::chrono::duration<double, std::nano>{Steady::now() - start}.count();
}

/// A host whose clock runs only while it has its turn.
struct Node {
  Node(const orrery::Game& game, const std::string& location, int worlds,
       const orrery::StoreOptions& options = {}, unsigned threads = 1)
      : host{{.threads = threads, .clock = [this] { return time; }}} {
    if (!location.empty()) store.emplace(location, host, game, options);
    for (int number = 0; number < worlds; ++number) {
      const std::string name = "w" + std::to_string(number);
      if (!host.load(name)) host.create(name, game, {.seed = static_cast<unsigned>(number)});
    }
  }

  /// Sleeps whenever nothing is due, as a server does. Returns the time that it spent in the host.
  double run_in_real_time(int ticks) {
    double spent = 0;
    const auto behind = Steady::now() - time;
    for (const auto end = time + ticks * period; time < end;) {
      spent += nanoseconds_of([&] { host.advance(); });
      time = std::clamp(host.next_due(), time, end);
      std::this_thread::sleep_until(time + behind);
    }
    return spent;
  }

  /// With a commit for each tick.
  void run_flat_out(int ticks, const std::function<void()>& before_each = [] {}) {
    for (int tick = 0; tick < ticks; ++tick, time += period) {
      before_each();
      host.step();
    }
    if (store) store->flush();
  }

  Steady::time_point time;
  orrery::Host host;
  std::optional<orrery::Store> store;
};

std::string on(Backend backend) { return backend == Backend::sqlite ? ", SQLite" : ", Postgres"; }

void tick_with_a_store(Report& report, Backend backend) {
  constexpr int ticks = 8;
  const orrery::test::TempDir folder;
  const orrery::Game game = drifting_game();
  Node bare{game, "", world_count};
  Node kept{game, new_store(backend, folder), world_count};
  std::vector<double> without;
  std::vector<double> with;
  for (int round = 0; round <= 11; ++round) {
    without.push_back(bare.run_in_real_time(ticks) / ticks);
    with.push_back(kept.run_in_real_time(ticks) / ticks);
    kept.store->flush();
  }
  const Figures flat_out = race({40, 5, 1, Clock::wall}, {{"kept", [&] { kept.run_flat_out(40); }},
                                                          {"no store", [&] { bare.run_flat_out(40); }}});
  if (!std::ranges::equal(bare.host.worlds(), kept.host.worlds(), {}, &orrery::World::hash,
                          &orrery::World::hash))
    throw std::runtime_error{"the kept worlds computed another result"};
  report.time("A tick of 1,000 kept worlds of 100 at 20 Hz" + on(backend), {"", median_of(with)},
              {"no store", median_of(without)}, Must{1.25});
  report.time("… flat out, until each tick is durable", flat_out["kept"], flat_out["no store"]);
}

/// One prepared statement, into a table with no index.
double one_transaction_an_input(Backend backend, const std::string& location) {
  constexpr int inputs = 300;
  orrery::test::query(location, "CREATE TABLE inputs (data BYTEA)");
  const Steer steer{1, 2, 3};
  if (backend == Backend::sqlite) {
    sqlite3* database = nullptr;
    sqlite3_stmt* insert = nullptr;
    sqlite3_open(location.c_str(), &database);
    sqlite3_exec(database,
                 "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
                 nullptr, nullptr, nullptr);
    sqlite3_prepare_v2(database, "INSERT INTO inputs VALUES (?)", -1, &insert, nullptr);
    sqlite3_bind_blob(insert, 1, &steer, sizeof steer, SQLITE_STATIC);
    const Figures figures =
        race({1, 5, inputs, Clock::wall}, {{"peer", [&] {
                                              if (sqlite3_step(insert) != SQLITE_DONE)
                                                throw std::runtime_error{sqlite3_errmsg(database)};
                                              sqlite3_reset(insert);
                                            }}});
    sqlite3_finalize(insert);
    sqlite3_close(database);
    return figures["peer"].value;
  }
  const std::unique_ptr<PGconn, decltype(&PQfinish)> server{PQconnectdb(location.c_str()), PQfinish};
  PQclear(PQprepare(server.get(), "insert", "INSERT INTO inputs VALUES ($1)", 0, nullptr));
  const auto insert = [&] {
    const char* value = reinterpret_cast<const char*>(&steer);
    const int length = sizeof steer;
    const int binary = 1;
    PQclear(PQexecPrepared(server.get(), "insert", 1, &value, &length, &binary, 0));
    if (*PQerrorMessage(server.get()) != 0) throw std::runtime_error{PQerrorMessage(server.get())};
  };
  const Figures figures = race({1, 5, inputs, Clock::wall}, {{"peer", insert}});
  return figures["peer"].value;
}

void durable_inputs(Report& report, Backend backend) {
  constexpr int ticks = 20;
  constexpr int players_a_world = moving_a_world;
  const orrery::test::TempDir folder;
  orrery::Game game = drifting_game();
  game.system("steer", [](orrery::World& world, orrery::Events<Steer> inputs) {
    for (std::uint32_t player = 0; const Steer& steer : inputs)
      world.set(orrery::Entity{10 * player++, 1}, Drift{steer.x, steer.y, steer.z});
  });
  Node node{game, new_store(backend, folder), world_count};
  std::minstd_rand random;
  std::uniform_real_distribution<float> any{-0.2F, 0.2F};
  const auto send = [&] {
    for (const orrery::World& world : node.host.worlds()) {
      for (int player = 0; player < players_a_world; ++player) {
        if (!node.host.input(world.name(), Steer{any(random), any(random), any(random)}))
          throw std::runtime_error{"an input was refused"};
      }
    }
  };
  const Figures figures = race({ticks * world_count * players_a_world, 5, 1, Clock::wall},
                               {{"store", [&] { node.run_flat_out(ticks, send); }}});
  report.time("A durable input" + on(backend), figures["store"],
              {"a transaction each", one_transaction_an_input(backend, new_store(backend, folder))},
              Must{30, true});
}

/// From a copy of the store as a crash would leave it, until every world can tick.
double recovery_of(Node& node, const std::string& location, Backend backend,
                   const orrery::test::TempDir& folder) {
  const std::string crashed = new_store(backend, folder);
  orrery::Archive{location}.copy_to(crashed);
  std::optional<Node> next;
  const orrery::Game game = drifting_game();
  const auto worlds = static_cast<int>(node.host.worlds().size());
  constexpr unsigned all_cores = 0;
  const double spent =
      nanoseconds_of([&] { next.emplace(game, crashed, worlds, orrery::StoreOptions{}, all_cores); });
  for (const orrery::World& world : node.host.worlds()) {
    if (next->host.find(world.name())->hash() != world.hash())
      throw std::runtime_error{"a recovery gave another world"};
  }
  return spent;
}

void log_and_recover(Report& report, Backend backend) {
  const orrery::test::TempDir folder;
  const std::string location = new_store(backend, folder);
  Node node{drifting_game(), location, world_count, {.snapshot_every = 1'000'000}};
  node.run_flat_out(ticks_a_minute);
  const double bytes = std::stod(orrery::test::query(
      location, backend == Backend::sqlite
                    ? "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
                    : "SELECT pg_total_relation_size('orrery_log')"));
  report.bytes("Log bytes a changed position" + on(backend),
               bytes / ticks_a_minute / world_count / moving_a_world, {"the position", sizeof(Place)},
               Must{24});
  report.time("Recovering 60 s of that log" + on(backend), {"", recovery_of(node, location, backend, folder)},
              {"the time it covers", 60e9}, Must{0.05});
}

void recover_long_history(Report& report, Backend backend) {
  const orrery::test::TempDir folder;
  const std::string location = new_store(backend, folder);
  Node node{drifting_game(), location, 32};
  const auto recovery = [&] {
    return median_of({recovery_of(node, location, backend, folder),
                      recovery_of(node, location, backend, folder),
                      recovery_of(node, location, backend, folder)});
  };
  node.run_flat_out(ticks_a_minute * 3 / 2);
  const double early = recovery();
  node.run_flat_out(ticks_a_minute * 14);
  report.time("Recovering 32 worlds after 15½ minutes" + on(backend), {"", recovery()}, {"after 1½", early});
}

}  // namespace

void keep_worlds(Report& report) {
  for (const auto rows : {tick_with_a_store, durable_inputs, log_and_recover, recover_long_history}) {
    for (const Backend backend : {Backend::sqlite, Backend::postgres}) rows(report, backend);
  }
}

}  // namespace bench

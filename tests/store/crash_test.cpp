/// Kills a real process at random moments. ORRERY_KILLS sets how often.

#include <deque>
#include <format>
#include <fstream>
#include <random>
#include <thread>

#include <orrery/agents/agents.hpp>
#include <orrery/host/requests.hpp>

#include "physics/scenes.hpp"
#include "store/fixture.hpp"
#include "support/child.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;

ORRERY_STORE_SUITE(Crashes);

constexpr std::uint64_t world_count = 3;
constexpr std::uint64_t couriers_a_world = 2;

/// An agent with a body, which is passed from world to world.
struct Courier {
  std::uint64_t id = 0;
  std::uint64_t naps = 0;
};
struct Nap {};
struct Ping {
  std::uint64_t tick = 0;
};
/// Each world pings the next at every tick.
struct Pings {
  std::uint64_t last = 0;
  std::uint64_t out_of_turn = 0;
};

std::string name_of(std::uint64_t number) { return "w" + std::to_string(number % world_count); }

Game relay() {
  Game game = physics_game();
  add_messages(game);
  entity_agent<Courier>(game)
      .on_start([](Self& self) { self.every(0.05, Nap{}); })
      .on([](Self&, Courier& courier, const Nap&) { ++courier.naps; });
  game.on_start([](World& world) {
    add_heap(world, 4, {.collider = Collider::hull, .model = shapes::box});
    for (std::uint64_t number = 0; number < couriers_a_world; ++number) {
      world.spawn(Courier{world.seed() * couriers_a_world + number}, Transform{.position = {0, 9, 0}},
                  Body{.collider = Collider::hull, .model = shapes::box});
    }
    world.set_resource(Ledger{});
    world.set_resource(Pings{});
  });
  game.system("take", [](Events<Deposit> deposits, Events<Message> messages, Resource<Ledger> ledger,
                         Resource<Pings> pings) {
    for (const Deposit& deposit : deposits) ledger->numbers.push_back(deposit.number);
    for (const Message& message : messages) {
      if (const auto ping = message.read<Ping>()) pings->out_of_turn += ping->tick != ++pings->last;
    }
  });
  game.system("pass on", [](World& world) {
    const std::vector<Entity> couriers = world.entities(world.game().query<With<Courier>>());
    world.patch_resource([&](Outbox& outbox) {
      outbox.send(name_of(world.seed() + 1), Ping{world.tick()});
      if (world.tick() % 3 == world.seed() && !couriers.empty())
        move_to_world(outbox, {couriers[0]}, name_of(world.seed() + 1));
    });
  });
  return game;
}

/// Runs until it is killed. It notes each hash before that can be durable, and each input once it is.
[[noreturn]] void live(const fs::path& folder) {
  const std::uint64_t life = std::stoull(read_file(folder / "life"));
  const Game game = relay();
  Host host{2};
  Store store{read_file(folder / "location"),
              host,
              game,
              {.commit_every = Seconds{1e9},
               .keep_every = life % 2 == 0 ? 1U : 4U,
               .snapshot_every = 25,
               .on_notice = [](const std::string&) {}}};
  for (std::uint64_t number = 0; number < world_count; ++number) {
    if (!host.load(name_of(number))) host.create(name_of(number), game, {.seed = number});
  }
  std::ofstream hashes{folder / "hashes", std::ios::app};
  std::ofstream confirmed{folder / "confirmed", std::ios::app};
  std::deque<std::pair<std::uint64_t, std::uint64_t>> unconfirmed;
  std::mt19937 random{static_cast<unsigned>(life)};
  for (std::uint64_t number = life * 1'000'000;; std::this_thread::sleep_for(std::chrono::milliseconds{1})) {
    for (const World& world : host.worlds())
      hashes << world.name() << ' ' << world.tick() << ' ' << world.hash() << '\n';
    hashes.flush();
    if (random() % 2 == 0) store.wait_until_durable("w0", 0, {});
    for (; !unconfirmed.empty() && store.durable_tick("w0") >= unconfirmed.front().second;
         unconfirmed.pop_front())
      confirmed << unconfirmed.front().first << '\n' << std::flush;
    if (random() % 8 == 0 && host.input("w0", Deposit{++number}))
      unconfirmed.emplace_back(number, host.find("w0")->tick() + 1);
    if (!host.step().empty()) std::abort();
  }
}

std::uintmax_t size_of(const fs::path& file) { return fs::exists(file) ? fs::file_size(file) : 0; }

void wait_for_a_confirmation(const fs::path& folder, Child& child) {
  const std::uintmax_t before = size_of(folder / "confirmed");
  while (child.running() && size_of(folder / "confirmed") == before)
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
}

/// The file of hashes has the states that the last check found, and all that came since.
void check(const std::string& location, const Game& game, const fs::path& folder) {
  Archive archive{location};
  const std::string hashes = read_file(folder / "hashes");
  std::string found;
  std::vector<std::uint64_t> couriers;
  for (std::uint64_t number = 0; number < world_count; ++number) {
    const Snapshot world = archive.read(name_of(number), {}, game);
    const std::string line = std::format("{} {} {}\n", name_of(number), world.tick(), world.hash());
    ASSERT_THAT(hashes, testing::HasSubstr(line));
    found += line;
    world.each([&](const Courier& courier) { couriers.push_back(courier.id); });
    ASSERT_THAT(world.resource<Pings>(), testing::FieldsAre(std::max<std::uint64_t>(world.tick(), 1) - 1, 0));
  }
  write_file(folder / "hashes", found);
  ASSERT_THAT(couriers, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5));

  const std::vector<std::uint64_t> ledger = archive.read("w0", {}, game).resource<Ledger>().numbers;
  ASSERT_TRUE(std::ranges::adjacent_find(ledger, std::greater_equal{}) == ledger.end());
  std::ifstream confirmed{folder / "confirmed"};
  for (std::uint64_t number = 0; confirmed >> number;)
    ASSERT_TRUE(std::ranges::binary_search(ledger, number)) << number;
}

TEST_P(Crashes, EveryConfirmedInputMessageAndTransferIsThereOnceAndTheHashIsTheLoggedOne) {
  if (const auto folder = Child::folder()) live(*folder);
  std::optional<OwnPostgres> server;
  if (GetParam() == Backend::postgres) location = new_postgres_store(server.emplace().folder());
  write_file(dir / "location", location);
  const char* asked = std::getenv("ORRERY_KILLS");
  const int kills = asked ? std::stoi(asked) : 16;
  const Game rules = relay();
  std::mt19937 random{7};
  for (int life = 0; life < kills; ++life) {
    write_file(dir / "life", std::to_string(life));
    Child child{dir.path()};
    // The other lives may end while they recover.
    if (life == 0 || random() % 3 != 0) wait_for_a_confirmation(dir.path(), child);
    if (server && life % 50 == 5) {
      wait_for_a_confirmation(dir.path(), child);
      server->stop();
      server->start();
      for (int more = 0; more < 2; ++more) wait_for_a_confirmation(dir.path(), child);
    }
    std::this_thread::sleep_for(std::chrono::microseconds{random() % 80'000});
    ASSERT_TRUE(child.running()) << life;
    child.kill();
    // The server may still be finishing a commit, and holds the lock until it has.
    while (server && query(location, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") != "0;")
      std::this_thread::yield();
    ASSERT_NO_FATAL_FAILURE(check(location, rules, dir.path())) << life;
  }
  expect_sound(location);
  expect_replays(location, rules);
  std::cout << kills << " kills, " << Archive{location}.read("w0").tick() << " ticks, "
            << std::ranges::count(read_file(dir / "confirmed"), '\n') << " confirmed inputs\n";
}

}  // namespace
}  // namespace orrery::test

#include "fuzz/fuzzer/fuzzer.hpp"
#include "store/fixture.hpp"
#include "store/format/steps.hpp"

namespace orrery::test {
namespace {

using namespace store;
using fuzz::Parts;

TEST(Fuzz, TheRecordsOfAStore) {
  const TempDir dir;
  const std::string location = new_store(Backend::sqlite, dir);
  {
    Process process{location, counting_game()};
    World& world = process.world();
    ASSERT_TRUE(process.host.input("w0", Deposit{1}));
    process.run_to(2);
    world.spawn(Deposit{9});
    ASSERT_TRUE(process.host.input("w0", Deposit{2}));
    process.run_to(3);
  }
  Parts log;
  Parts snapshot;
  {
    Catalog catalog{location, Access::read};
    catalog.transact(Access::read, [&] {
      const WorldRow world = catalog.world("w0");
      catalog.each_log_row(shelf_of(world.id), 0, catalog.last_commit().number,
                           [&](LogRow& row) { log.push_back(decompress(row.data)); });
      snapshot = {decompress(catalog.snapshot(catalog.snapshots_of(world.id).back()).data)};
    });
  }
  ASSERT_GT(log.size(), 2U);

  std::optional<Catalog> catalog;  // Each batch's process opens its own.
  std::optional<RuleBook> book;
  const auto read = [&](const Parts& input) {
    Head head = input.size() == 1 ? Head::of({.data = compress(input[0])}, *book) : Head{};
    const auto take_step = [&](const Step& step) {
      head.take(step, *book);
      if (step.kind == StepKind::tick) read_tick(step, head.state.game());
      decode_waiting(head.waiting, head.state.game());
    };
    for (const Bytes& row : input.size() == 1 ? Parts{} : input) {
      for (const store::Run& run : runs_in(row)) each_step(run, 0, take_step);
    }
    if (head.epoch.rules == 0) fuzz::refuse();
    decode_waiting(head.waiting, head.state.game());
    Snapshot::decode(head.state.game(), head.state.encode());
  };
  const auto take = [&](const Parts& input) {
    if (!book) book.emplace(catalog.emplace(location, Access::read));
    catalog->transact(Access::read, [&] { read(input); });
  };
  fuzz::run({.seeds = {log, snapshot}, .take = take});
}

TEST(Fuzz, CompressedRecords) {
  const Bytes text = fuzz::bytes_of(to_json(Ledger{{1, 22, 333, 4444, 333, 22, 1, 22, 333, 4444}}));
  // One that names a window of 73 MiB.
  const Bytes greedy = fuzz::bytes_of({"\x28\xb5\x2f\xfd\xa0\xe0\x00\x93\x04\x0b\x00\x00\x00", 13});
  const auto take = [&](const Parts& input) {
    fuzz::require(!fuzz::succeeds([&] { decompress(greedy); }), "a huge window is refused");
    decompress(input[0]);
  };
  fuzz::run({.seeds = {{compress(text)}, {compress(Bytes(300'000))}, {compress({})}}, .take = take});
}

TEST(Records, ComeBackWhateverTheirRatio) {
  for (const std::size_t size : {0, 1, 5'000, 131'072, 9'000'000}) {
    Bytes plain(size);
    for (std::size_t at = 0; at < size; at += 1000) plain[at] = static_cast<std::byte>(at / 1000);
    EXPECT_TRUE(decompress(compress(plain)) == plain) << size;
  }
}

TEST(Records, ThatOnlyClaimToBeHugeAreRefused) {
  for (const std::uint64_t claim : {std::uint64_t{1} << 30U, std::uint64_t{40} << 30U}) {
    Bytes frame = fuzz::bytes_of({"\x28\xb5\x2f\xfd\xc0\x00", 6});
    ByteWriter{frame}.fixed(claim);
    frame.resize(1 << 20, std::byte{0xff});
    EXPECT_THAT([&] { decompress(frame); }, fails_with(Code::bad_data, "decompressed"));
  }
}

}  // namespace
}  // namespace orrery::test

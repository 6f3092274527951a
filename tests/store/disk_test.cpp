/// Power cuts and a full disk, through a SQLite VFS of the test's own.

#include <sqlite3.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <numeric>
#include <random>

#include "store/fixture.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// Files' contents, by the ends of their names.
using Image = std::map<std::string, std::string>;

/// While it lives, it sees each write that SQLite makes. Before each step it notes what a power cut would
/// leave.
class Disk {
 public:
  Disk() {
    current = this;
    vfs_.zName = "orrery test";
    vfs_.xOpen = open;
    vfs_.xDelete = [](sqlite3_vfs*, const char* name, int sync) {
      current->step([&](auto& files) { files.erase(end_of(name)); });
      return current->real_->xDelete(current->real_, name, sync);
    };
    sqlite3_vfs_register(&vfs_, 1);
  }
  ~Disk() { sqlite3_vfs_unregister(&vfs_); }
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;

  /// Each with the most inputs that had been confirmed while a cut would have left it.
  std::map<Image, std::uint64_t> images() {
    step([](auto&) {});
    return images_;
  }

  std::atomic<std::uint64_t> confirmed = 0;
  std::atomic<bool> is_full = false;
  bool notes_images = true;

 private:
  struct File {
    std::string synced;
    std::vector<std::pair<std::size_t, std::string>> unsynced;
  };
  struct Opened {
    sqlite3_io_methods methods;  // First, so that a file's methods lead here.
    const sqlite3_io_methods* real;
    std::string name;
  };

  static std::string end_of(const char* name) { return std::filesystem::path{name}.filename(); }
  static const Opened& opened(sqlite3_file* file) { return *reinterpret_cast<const Opened*>(file->pMethods); }

  static void put(std::string& bytes, const std::pair<std::size_t, std::string>& write) {
    bytes.resize(std::max(bytes.size(), write.first + write.second.size()));
    bytes.replace(write.first, write.second.size(), write.second);
  }

  static int open(sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* flags_out) {
    const int result = current->real_->xOpen(current->real_, name, file, flags, flags_out);
    if (result != SQLITE_OK || !name) return result;
    const std::scoped_lock lock{current->mutex_};
    sqlite3_io_methods& methods =
        current->opened_.emplace_back(*file->pMethods, file->pMethods, end_of(name)).methods;
    file->pMethods = &methods;
    methods.xWrite = [](sqlite3_file* to, const void* data, int size, sqlite3_int64 offset) {
      if (current->is_full) return SQLITE_FULL;
      current->step([&](auto& files) {
        files[opened(to).name].unsynced.emplace_back(offset,
                                                     std::string(static_cast<const char*>(data), size));
      });
      return opened(to).real->xWrite(to, data, size, offset);
    };
    methods.xSync = [](sqlite3_file* synced, int) {
      current->step([&](auto& files) {
        File& own = files[opened(synced).name];
        for (const auto& write : std::exchange(own.unsynced, {})) put(own.synced, write);
      });
      return SQLITE_OK;
    };
    return result;
  }

  /// A cut loses all that is unsynced, or only some of it.
  template <class Change>
  void step(Change change) {
    const std::scoped_lock lock{mutex_};
    if (!notes_images) return;
    for (const bool keeps_some : {false, true}) {
      Image image;
      for (const auto& [name, file] : files_) {
        image[name] = file.synced;
        for (const auto& write : file.unsynced) {
          if (keeps_some && random_() % 8 != 0) put(image[name], write);
        }
      }
      images_[image] = confirmed;
    }
    change(files_);
  }

  static inline Disk* current = nullptr;
  sqlite3_vfs* real_ = sqlite3_vfs_find(nullptr);
  sqlite3_vfs vfs_ = *real_;
  std::mutex mutex_;
  std::deque<Opened> opened_;
  std::map<std::string, File> files_;
  std::map<Image, std::uint64_t> images_;
  std::mt19937 random_{26};
};

TEST(Disks, APowerCutAtAnyStepKeepsEveryConfirmedInput) {
  const Game game = counting_game();
  std::map<Image, std::uint64_t> images;
  {
    const TempDir dir;
    Disk disk;
    for (int life = 0; life < 2; ++life) {
      Process process{dir / "game.db", game, {.snapshot_every = 2}};
      for (const World& world = process.world(); world.tick() < 3U * (life + 1); ++disk.confirmed) {
        ASSERT_TRUE(process.host.input("w0", Deposit{world.tick()}));
        process.run_to(world.tick() + 1);
      }
    }
    images = disk.images();
  }
  ASSERT_GT(images.size(), 100U);

  Disk unsyncing;
  unsyncing.notes_images = false;
  for (const auto& [image, confirmed] : images) {
    const TempDir dir;
    for (const auto& [name, bytes] : image) write_file(dir / name, bytes);
    Process process{dir / "game.db", game};
    const std::vector<std::uint64_t> ledger = process.world().resource<Ledger>().numbers;
    std::vector<std::uint64_t> each_once(ledger.size());
    std::iota(each_once.begin(), each_once.end(), 0);
    ASSERT_EQ(ledger, each_once);
    ASSERT_GE(ledger.size(), confirmed);
    process.store.close();
    expect_sound(dir / "game.db");
  }
}

TEST(Disks, AFullOneHoldsTheWorldsUpUntilThereIsRoom) {
  const TempDir dir;
  Disk disk;
  disk.notes_images = false;
  Process process{dir / "game.db", counting_game(), {.backlog = 3, .patience = 20ms}};
  const World& world = process.world();
  process.run_to(2);
  disk.is_full = true;
  process.host.step();
  EXPECT_THAT([&] { process.store.close(); }, fails_with(Code::io, "disk is full", "free space"));
  for (int round = 0; round < 50; ++round) {
    process.time += 50ms;
    process.host.advance();
  }
  EXPECT_LT(world.tick(), 10U);
  EXPECT_THAT(process.host.held_up_by(), HasSubstr("disk is full"));
  EXPECT_THAT(process.notices, testing::ElementsAre(HasSubstr("The worlds will wait")));
  EXPECT_EQ(process.store.durable_tick("w0"), 2U);

  disk.is_full = false;
  process.host.step_until(20);
  process.wait(1s);
  EXPECT_THAT(process.notices.back(), HasSubstr("works again"));
  process.store.close();
  EXPECT_EQ(Archive{dir / "game.db"}.read("w0").hash(), straight_hash(process.game, 20));
}

}  // namespace
}  // namespace orrery::test

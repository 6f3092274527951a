#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <orrery/core/error.hpp>
#include <orrery/render/png.hpp>
#include <orrery/render/tiles.hpp>

#include "support/files.hpp"
#include "support/pictures.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Image sample{2, 1, {255, 0, 0, 255, 1, 2, 3, 4}};

std::ptrdiff_t files_in(const TempDir& dir) { return std::distance(fs::directory_iterator{dir.path()}, {}); }

TEST(TileGrid, ChoosesAShapeAndABoundedSize) {
  const auto shape = [](std::size_t worlds) {
    const TileGrid grid{worlds};
    return std::array{grid.columns(), grid.rows(), grid.width(), grid.height()};
  };
  using testing::ElementsAre;
  EXPECT_THAT(shape(1), ElementsAre(1, 1, 2048, 1536));
  EXPECT_THAT(shape(2), ElementsAre(2, 1, 2048, 768));
  EXPECT_THAT(shape(7), ElementsAre(4, 2, 2048, 768));
  EXPECT_THAT(shape(64), ElementsAre(8, 8, 2048, 1536));
  EXPECT_THAT(shape(1000), ElementsAre(32, 32, 3072, 2304));
  EXPECT_THAT(shape(65'536), ElementsAre(256, 256, 4096, 3072));
  EXPECT_THAT([&] { shape(65'537); }, ThrowsMessage<Error>(HasSubstr("65537 worlds do not fit")));
}

TEST(Png, ReplacesAFileAndLeavesNothingElse) {
  const TempDir dir;
  const fs::path file = dir / "my pictüre.PNG";
  check_png_writable(file);
  EXPECT_EQ(files_in(dir), 0);
  write_file(file, "old");
  check_png_writable(file);
  EXPECT_EQ(read_file(file), "old");
  write_png(sample, file);
  EXPECT_EQ(read_png(file), sample);
  EXPECT_EQ(files_in(dir), 1);
}

TEST(Png, KeepsALinkAndThePermissions) {
  const TempDir dir;
  constexpr fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  write_file(dir / "real.png", "old");
  fs::permissions(dir / "real.png", private_file);
  fs::create_symlink("real.png", dir / "link.png");
  write_png(sample, dir / "link.png");
  EXPECT_TRUE(fs::is_symlink(dir / "link.png"));
  EXPECT_EQ(read_png(dir / "real.png"), sample);
  EXPECT_EQ(fs::status(dir / "real.png").permissions(), private_file);
}

TEST(Png, APlaceThatCannotBeWrittenIsNamed) {
  const TempDir dir;
  const auto expect_refused = [](const fs::path& file, const char* cause) {
    const auto says_why = ThrowsMessage<Error>(AllOf(HasSubstr(file.string()), HasSubstr(cause)));
    EXPECT_THAT([&] { check_png_writable(file); }, says_why);
    EXPECT_THAT([&] { write_png(sample, file); }, says_why);
  };
  ASSERT_EQ(mkfifo((dir / "pipe").c_str(), 0600), 0);
  expect_refused(dir / "absent/a.png", "folder does not exist");
  expect_refused(dir.path(), "names a folder");
  expect_refused(dir / "store.db", "end its name in .png");
  expect_refused(dir / "pipe", "not a plain file");
  expect_refused(dir / "pipe/a.png", "Not a directory");
  expect_refused(dir / std::string(300, 'a'), "too long");
}

TEST(Png, AFailedWriteLeavesTheOldPicture) {
  const TempDir dir;
  write_file(dir / "a.png", "old");
  EXPECT_THROW(write_png({2, 2, {0}}, dir / "a.png"), Error);

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full_disk{20, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full_disk);
  EXPECT_THROW(write_png(sample, dir / "a.png"), Error);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(read_file(dir / "a.png"), "old");
  EXPECT_EQ(files_in(dir), 1);
}

}  // namespace
}  // namespace orrery::test

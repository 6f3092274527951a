#include "support/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <system_error>

namespace orrery::test {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void fail(const char* what, const fs::path& path) {
  throw fs::filesystem_error{what, path, std::error_code{errno, std::generic_category()}};
}

}  // namespace

TempDir::TempDir() {
  std::string name = fs::temp_directory_path() / "orrery-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot make a folder", name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string read_file(const fs::path& path) {
  std::ifstream file{path, std::ios::binary};
  if (!file) fail("cannot read", path);
  return {std::istreambuf_iterator<char>{file}, {}};
}

void write_file(const fs::path& path, std::string_view bytes) {
  fs::create_directories(fs::absolute(path).parent_path());
  std::ofstream file{path, std::ios::binary};
  if (!(file << bytes << std::flush)) fail("cannot write", path);
}

std::optional<fs::path> shared_file(const fs::path& name) {
  const char* chosen = std::getenv("ORRERY_SHARED");
  fs::path path = (chosen ? fs::path{chosen} : fs::path{ORRERY_SOURCE_DIR}.parent_path() / "shared") / name;
  if (!fs::exists(path)) return std::nullopt;
  return path;
}

}  // namespace orrery::test

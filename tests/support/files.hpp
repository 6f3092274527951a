#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace orrery::test {

/// A new, empty folder, removed with its contents when this object ends.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// The file's bytes. Throws if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Writes or replaces the file, making its folders. Throws if it cannot.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A file of outside data, under $ORRERY_SHARED or else `../shared` beside the checkout.
/// Empty where it is absent: the test should then GTEST_SKIP with the file's name.
std::optional<std::filesystem::path> shared_file(const std::filesystem::path& name);

}  // namespace orrery::test

#include "asset_reader.hpp"

#include <algorithm>
#include <charconv>
#include <orrery/scene/asset_load.hpp>
#include <orrery/scene/limits.hpp>

#include "scene/whole_file.hpp"

namespace orrery::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_bytes_read = std::size_t{2} << 30U;

std::string path_in(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const std::string_view digits = uri.substr(i + 1, 2);
    const char* end = std::to_address(digits.end());
    unsigned char byte = 0;
    const bool escaped = uri[i] == '%' && digits.size() == 2 &&
                         std::from_chars(std::to_address(digits.begin()), end, byte, 16).ptr == end;
    path += escaped ? static_cast<char>(byte) : uri[i];
    if (escaped) i += 2;
  }
  std::ranges::replace(path, '\\', '/');
  return path;
}

}  // namespace

bool FileStamp::is_current() const {
  std::error_code gone;  // Gives a size and a time that no file has.
  return fs::file_size(file, gone) == size && fs::last_write_time(file, gone) == written;
}

std::string AssetReader::read() { return read_whole(file_, "it", "check the path"); }

std::string AssetReader::read_beside(std::string_view kind, std::string_view uri) {
  const std::string path = path_in(uri);
  fs::path file = file_.parent_path() / path;
  // A model may be linked to by itself, or together with each of its files.
  if (std::error_code ignored; !fs::exists(file, ignored) && fs::is_symlink(file_, ignored))
    file = fs::canonical(file_, ignored).parent_path() / path;
  return read_whole(file, std::format("its {} '{:.1000}'", kind, file.string()),
                    "put it there, or export the model as one .glb file");
}

void AssetReader::check_wanted() const {
  if (stop_.stop_requested()) throw LoadCancelled{};
}

std::string AssetReader::read_whole(const fs::path& file, std::string_view name,
                                    std::string_view if_missing) {
  check_wanted();
  std::error_code ignored;  // Reading says what is wrong.
  stamps_.push_back({file, fs::file_size(file, ignored), fs::last_write_time(file, ignored)});
  std::string bytes = scene::read_whole_file(file, max_asset_file_bytes, name, if_missing);
  if (bytes.empty()) throw bad_file("{} is empty; copy or export it again", name);
  count_read(bytes.size());
  return bytes;
}

void AssetReader::count_read(std::size_t bytes) {
  bytes_read_ += bytes;
  if (bytes_read_ <= max_bytes_read) return;
  throw past_limit("with its buffers and images it is over {} GiB; split it up", max_bytes_read >> 30U);
}

}  // namespace orrery::detail

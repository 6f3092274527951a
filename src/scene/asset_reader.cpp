#include "asset_reader.hpp"

#include <cerrno>
#include <charconv>
#include <fstream>
#include <orrery/scene/asset_load.hpp>
#include <orrery/scene/limits.hpp>

namespace orrery::detail {
namespace {

namespace fs = std::filesystem;

std::string percent_decoded(std::string_view uri) {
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
  return path;
}

}  // namespace

bool FileStamp::is_current() const {
  std::error_code gone;  // Gives a size and a time that no file has.
  return fs::file_size(file, gone) == size && fs::last_write_time(file, gone) == written;
}

std::string AssetReader::read() { return read_whole(file_, "it", "check the path"); }

std::string AssetReader::read_beside(std::string_view kind, std::string_view uri) {
  const fs::path file = file_.parent_path() / percent_decoded(uri);
  return read_whole(file, std::format("its {} '{}'", kind, file.string()),
                    "put it there, or export the model as one .glb file");
}

void AssetReader::check_wanted() const {
  if (stop_.stop_requested()) throw LoadCancelled{};
}

std::string AssetReader::read_whole(const fs::path& file, std::string_view name,
                                    std::string_view if_missing) {
  check_wanted();
  std::error_code failure;
  const fs::file_status status = fs::status(file, failure);
  if (status.type() == fs::file_type::not_found) {
    throw Error{Code::not_found, std::format("{} does not exist; {}", name, if_missing)};
  }
  if (fs::is_directory(status)) throw bad_file("{} is a folder; name a file in it", name);
  const std::uintmax_t size = fs::file_size(file, failure);
  if (!failure) {
    if (size == 0) throw bad_file("{} is empty; copy or export it again", name);
    if (size > max_asset_file_bytes) {
      throw Error{Code::limit, std::format("{} is over the limit of {} MiB; simplify or split it", name,
                                           max_asset_file_bytes >> 20U)};
    }
    stamps_.push_back({file, size, fs::last_write_time(file, failure)});
    std::string bytes(size, '\0');
    if (std::ifstream{file, std::ios::binary}.read(bytes.data(), std::ssize(bytes))) return bytes;
    failure.assign(errno, std::generic_category());
  }
  throw Error{Code::io, std::format("{} is unreadable ({}); check that it is a plain file that you may read",
                                    name, failure.message())};
}

}  // namespace orrery::detail

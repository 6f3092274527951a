#include "host/sweep/output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <utility>

#include <orrery/core/error.hpp>

namespace orrery::sweeps {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_table_bytes = std::size_t{1} << 30U;
constexpr std::size_t max_line_bytes = std::size_t{4} << 20U;

bool write_all(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(written);
  }
  return true;
}

/// A file system that has no locks, as on some clusters, refuses nobody.
bool lock(int file) { return flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

}  // namespace

std::string read_text(const fs::path& path) {
  std::error_code ignored;
  std::ifstream file;
  if (fs::is_regular_file(path, ignored)) file.open(path, std::ios::binary);
  if (!file.is_open()) {
    throw Error{Code::io, "cannot read the file '" + path.string() + "'. Check its name and its permissions"};
  }
  const auto refusal = [&](const std::string& why) {
    return Error{Code::limit,
                 "'" + path.string() + "' " + why + ", so it is no sweep's table. Name another file"};
  };
  if (fs::file_size(path, ignored) > max_table_bytes) throw refusal("is over 1 GiB");
  std::string text;
  std::string piece(std::size_t{64} << 10U, '\0');
  for (std::size_t line_bytes = 0; file.read(piece.data(), std::ssize(piece)).gcount() > 0;) {
    const std::string_view read{piece.data(), static_cast<std::size_t>(file.gcount())};
    line_bytes += std::min(read.find_first_of("\r\n"), read.size());
    if (line_bytes > max_line_bytes) throw refusal("has a line of over 4 MiB");
    if (const std::size_t end = read.find_last_of("\r\n"); end != read.npos)
      line_bytes = read.size() - end - 1;
    text += read;
  }
  return text;
}

OutputFile::Descriptor::~Descriptor() {
  if (number >= 0) close(number);
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (path_.empty()) return;
  std::error_code ignored;
  const bool existed = fs::exists(path_, ignored);
  file_.number = open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file_.number < 0) fail(errno);
  const bool locked = lock(file_.number);
  struct stat status{};
  fstat(file_.number, &status);
  if (!S_ISREG(status.st_mode)) {
    throw Error{Code::io, "cannot write '" + path_.string() + "': it is not a plain file. Name one that is"};
  }
  // It has no name if its holder has just replaced it.
  if (!locked || status.st_nlink == 0) {
    throw Error{Code::unavailable,
                "another sweep is writing '" + path_.string() + "'. Wait for its end, or name another file"};
  }
  target_ = fs::canonical(path_);
  remove_at_end_ = !existed;
}

OutputFile::~OutputFile() {
  if (remove_at_end_) unlink(target_.c_str());
}

void OutputFile::replace(std::string_view text) {
  if (path_.empty()) return;
  std::string name = target_.string() + ".XXXXXX";
  Descriptor draft{mkostemp(name.data(), O_APPEND | O_CLOEXEC)};
  if (draft.number < 0) fail(errno);
  struct stat status{};
  if (fstat(file_.number, &status) == 0) fchmod(draft.number, status.st_mode);
  if (!lock(draft.number) || !write_all(draft.number, text) || fsync(draft.number) != 0 ||
      rename(name.c_str(), target_.c_str()) != 0) {
    const int cause = errno;
    unlink(name.c_str());
    fail(cause);
  }
  std::swap(file_.number, draft.number);
  remove_at_end_ = false;
}

void OutputFile::append(std::string_view text) {
  if (!path_.empty() && !write_all(file_.number, text)) fail(errno);
}

void OutputFile::fail(int cause) const {
  throw Error{Code::io, "cannot write '" + path_.string() + "': " + std::generic_category().message(cause) +
                            ". Check that its folder exists, that you may write there and that it has space"};
}

}  // namespace orrery::sweeps

#include "scene/scene_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <format>
#include <memory>
#include <random>

#include "core/schema/json_document.hpp"
#include "scene/whole_file.hpp"

namespace orrery::scene {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

[[noreturn]] void throw_errno(const std::string& remedy) {
  const int cause = errno;
  throw Error{cause == ENOENT ? Code::not_found : Code::io,
              std::generic_category().message(cause) + "; " + remedy};
}

}  // namespace

fs::path real_path(const fs::path& path) {
  const fs::path absolute = fs::current_path() / path;
  std::error_code unreadable;  // Using it says so.
  const fs::path real = fs::weakly_canonical(absolute, unreadable);
  return unreadable ? absolute : real;
}

std::string read_scene_file(const fs::path& file) {
  return read_whole_file(fs::current_path() / file, max_json_bytes, "it", "check the path");
}

void replace_file(const fs::path& file, std::string_view bytes) {
  const fs::path target = real_path(file);
  struct stat old{};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    throw Error{Code::invalid_argument, "it is not a file; choose another name"};
  if (exists && access(target.c_str(), W_OK) != 0) throw_errno("make it writable, or choose another name");

  const fs::path draft = target.parent_path() / std::format(".orrery-{:08x}.tmp", std::random_device{}());
  const File stream{std::fopen(draft.c_str(), "wbxe")};
  if (!stream) throw_errno("choose a folder that exists and that you may write to");
  const int descriptor = fileno(stream.get());
  if (exists) fchmod(descriptor, old.st_mode & ALLPERMS);
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
      std::fflush(stream.get()) != 0 || fsync(descriptor) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    throw_errno("the file is as it was. Free some space, or save elsewhere");
  }
  if (const File folder{std::fopen(target.parent_path().c_str(), "re")}) fsync(fileno(folder.get()));
}

}  // namespace orrery::scene

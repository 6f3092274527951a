#include "scene/whole_file.hpp"

#include <strings.h>

#include <cerrno>
#include <format>
#include <fstream>

#include <orrery/core/error.hpp>

namespace orrery::scene {
namespace {

namespace fs = std::filesystem;

/// The first bytes of U+0300 to U+037F, which macOS puts after a letter to give it an accent.
constexpr std::string_view combining_marks = "\xCC\xCD";

bool has_separate_accents(const std::string& name) {
  return name.find_first_of(combining_marks) != name.npos;
}

/// Without its accented letters, in whichever way they are stored.
std::string plain_letters(const std::string& name) {
  std::string plain;
  bool last_is_plain = false;
  for (const char byte : name) {
    if (last_is_plain && combining_marks.find(byte) != combining_marks.npos) plain.pop_back();
    last_is_plain = static_cast<unsigned char>(byte) < 0x80;
    if (last_is_plain) plain += byte;
  }
  return plain;
}

/// Looks for what would have opened on the machine that the path was written on.
std::string remedy_for_missing(fs::path missing, std::string_view otherwise) {
  std::error_code ignored;
  while (missing.has_relative_path() && !fs::exists(missing.parent_path(), ignored))
    missing = missing.parent_path();
  if (const fs::path target = fs::read_symlink(missing, ignored); !target.empty())
    return std::format("mend the link '{}', which leads to '{}'", missing.string(), target.string());

  const std::string wanted = missing.filename();
  for (fs::directory_iterator entry{missing.parent_path(), ignored}; entry != fs::end(entry);
       entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    const bool by_case = strcasecmp(name.c_str(), wanted.c_str()) == 0;
    if (by_case || (has_separate_accents(name) != has_separate_accents(wanted) &&
                    plain_letters(name) == plain_letters(wanted))) {
      return std::format("'{}' is there, but differs from '{}' in {}. Make the two the same", name, wanted,
                         by_case ? "upper and lower case" : "how its accents are stored");
    }
  }
  return std::string{otherwise};
}

}  // namespace

std::string read_whole_file(const fs::path& file, std::size_t most_bytes, std::string_view name,
                            std::string_view if_missing) {
  const auto refusal = [name](Code code, std::string_view complaint) {
    return Error{code, std::format("{} {}", name, complaint)};
  };
  const auto unreadable = [&](const std::error_code& cause) {
    return refusal(Code::io, "is unreadable (" + cause.message() + "); check its path and its permissions");
  };
  std::error_code failure;
  const fs::file_status status = fs::status(file, failure);
  if (status.type() == fs::file_type::not_found)
    throw refusal(Code::not_found, "does not exist; " + remedy_for_missing(file, if_missing));
  if (failure) throw unreadable(failure);
  if (fs::is_directory(status)) throw refusal(Code::invalid_argument, "is a folder; name a file in it");
  if (!fs::is_regular_file(status))
    throw refusal(Code::invalid_argument, "is a pipe, a socket or a device; name a plain file");

  const std::uintmax_t size = fs::file_size(file, failure);
  if (failure) throw unreadable(failure);
  if (size > most_bytes)
    throw refusal(Code::limit, std::format("is over the limit of {} MiB; split it up", most_bytes >> 20U));
  std::ifstream stream{file, std::ios::binary};
  if (!stream) throw unreadable({errno, std::generic_category()});
  std::string bytes(size, '\0');
  bytes.resize(stream.read(bytes.data(), std::ssize(bytes)).gcount());
  if (stream.bad()) throw unreadable({errno, std::generic_category()});
  if (bytes.starts_with("version https://git-lfs."))
    throw refusal(Code::bad_data, "is only a Git LFS pointer; fetch the file with 'git lfs pull'");
  return bytes;
}

}  // namespace orrery::scene

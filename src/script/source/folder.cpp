#include "script/source/folder.hpp"

#include <strings.h>

#include <algorithm>
#include <climits>
#include <fstream>

#include <lua.hpp>

#include "script/messages.hpp"
#include "script/source/text.hpp"

namespace orrery::script {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_files = 1000;
constexpr const char* usual_main_name = "game.lua";

bool is_usual_main(const fs::path& file) { return strcasecmp(file.filename().c_str(), usual_main_name) == 0; }

/// In order. Empty if the folder cannot be read.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code unreadable;
  std::vector<fs::path> names;
  for (const auto& entry : fs::directory_iterator{folder.empty() ? "." : folder, unreadable})
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

/// The name that a Lua file has in its folder, where its ending, or all of "game.lua", may be in capitals.
fs::path spelling_of(const fs::path& file) {
  if (std::error_code unreadable; fs::exists(file, unreadable)) return file.filename();
  for (const fs::path& name : entries_of(file.parent_path())) {
    if (is_usual_main(file) ? is_usual_main(name) : names_lua(name) && name.stem() == file.stem())
      return name;
  }
  return file.filename();
}

/// As macOS stores "é": an "e", and then one of the marks from U+0300 on.
bool has_separate_accent(std::string_view name) { return name.find('\xCC') != std::string_view::npos; }

/// About the first part of the path that is not there.
std::string remedy_for_missing(fs::path folder, const fs::path& name) {
  std::error_code unreadable;
  auto part = name.begin();
  while (std::next(part) != name.end() && fs::is_directory(folder / *part, unreadable)) folder /= *part++;
  std::vector<std::string> others;
  for (const fs::path& entry : entries_of(folder)) {
    if (std::next(part) == name.end() ? names_lua(entry) : fs::is_directory(folder / entry, unreadable))
      others.push_back(entry.string());
  }
  if (others.empty()) return "check the path";
  std::string remedy = suggest(part->string(), {others.begin(), others.end()});
  if (has_separate_accent(remedy) == has_separate_accent(part->string())) return remedy;
  return remedy + " (an accent can be stored in two ways that look alike, so copy the name from the folder)";
}

}  // namespace

bool names_lua(const fs::path& file) { return strcasecmp(file.extension().c_str(), ".lua") == 0; }

fs::path main_file_in(const fs::path& folder) { return folder / spelling_of(folder / usual_main_name); }

Source::Source(std::string source_name, std::string_view saved)
    : name(std::move(source_name)), text(cleaned(saved)) {
  std::optional<Complaint> complaint = syntax_error(text);
  if (!complaint) {
    parse(text, syntax);
    complaint = encoding_error(syntax);
  }
  if (complaint) syntax.complaints.push_back(std::move(*complaint));
}

Folder::Folder(const fs::path& path) {
  std::error_code unreadable;  // Reading says so.
  const fs::path main = fs::is_directory(path, unreadable) ? main_file_in(path) : path;
  root_ = main == path ? path.parent_path() : path;
  main_name_ = is_usual_main(main) ? usual_main_name : main.filename().string();
  spellings_.emplace(main_name_, main.filename().string());
}

std::string Folder::shown(const std::string& name) const {
  const auto spelling = spellings_.find(name);
  return (root_ / (spelling == spellings_.end() ? name : spelling->second)).string();
}

fs::path Folder::path_of(const std::string& name) const {
  std::error_code unreadable;
  const fs::path real_root = fs::weakly_canonical(fs::current_path() / root_, unreadable);
  const fs::path inner = fs::weakly_canonical(real_root / name, unreadable).lexically_relative(real_root);
  if (inner.empty() || *inner.begin() == ".." || name.find('\0') != std::string::npos)
    fail(quote(name) + " is outside the game's folder; move it in");
  return root_ / name;
}

const Source* Folder::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

const Source* Folder::origin_of(std::string_view message) const {
  for (std::size_t colon = message.find(':'); colon < PATH_MAX; colon = message.find(':', colon + 1)) {
    if (const Source* source = find(message.substr(0, colon))) return source;
  }
  return nullptr;
}

std::string Folder::with_whole_name(std::string_view message, const Source* likeliest) const {
  constexpr std::string_view cut = "...";
  constexpr std::size_t length = LUA_IDSIZE - 1;
  if (!message.starts_with(cut) || message.size() <= length || message[length] != ':')
    return std::string{message};
  const auto fits = [&](const Source& source) {
    return source.name.ends_with(message.substr(cut.size(), length - cut.size()));
  };
  if (likeliest && fits(*likeliest)) return likeliest->name + std::string{message.substr(length)};
  const auto found = std::ranges::find_if(sources_, fits);
  return found == sources_.end() ? std::string{message} : found->name + std::string{message.substr(length)};
}

const Source& Folder::read(const std::string& name) {
  if (const Source* known = find(name)) return *known;
  if (const auto failure = failures_.find(name); failure != failures_.end()) fail(failure->second);
  try {
    const Source& source = sources_.emplace_back(name, saved_text(name));
    by_name_.emplace(source.name, &source);
    return source;
  } catch (const Error& error) {
    failures_.emplace(name, error.what());
    throw;
  }
}

std::string Folder::saved_text(const std::string& name) {
  if (name != main_name_) {
    const std::string spelling = fs::path{name}.replace_filename(spelling_of(path_of(name))).string();
    path_of(spelling);
    spellings_.emplace(name, spelling);
  }
  const fs::path path = shown(name);
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable))
    fail("there is no file " + quote(name) + "; " +
         (name.empty() ? "check the path" : remedy_for_missing(root_, name)));
  if (sources_.size() == max_files) fail("a game has at most 1,000 Lua files");
  const std::uintmax_t size = fs::file_size(path, unreadable);
  if (size > max_source_bytes) fail(quote(name) + " is over 4 MiB; split it up");
  std::string text(size, '\0');
  if (!std::ifstream{path, std::ios::binary}.read(text.data(), static_cast<std::streamsize>(size)))
    fail("cannot read " + quote(name) + "; check its permissions");
  return text;
}

bool Folder::mentions(std::string_view word) const {
  return std::ranges::any_of(sources_,
                             [&](const Source& source) { return source.syntax.words.contains(word); });
}

bool Folder::has_key(std::string_view key) const {
  for (const Source& source : sources_) {
    for (const TableSyntax& table : source.syntax.tables) {
      if (std::ranges::count(table.keys, key, &Mention::name) > 0) return true;
    }
  }
  return false;
}

}  // namespace orrery::script

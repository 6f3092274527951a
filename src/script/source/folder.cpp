#include "script/source/folder.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <memory>
#include <optional>

#include <lua.hpp>

#include "script/messages.hpp"

namespace orrery::script {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_files = 1000;
/// Lua cuts the name of a chunk in its messages after this.
constexpr std::size_t max_name_length = LUA_IDSIZE - 1;

std::optional<Complaint> syntax_error(const std::string& text) {
  if (text.starts_with(LUA_SIGNATURE[0])) return Complaint{0, "it is compiled Lua; give the source text"};
  const std::unique_ptr<lua_State, decltype(&lua_close)> state{luaL_newstate(), lua_close};
  if (!state) throw std::bad_alloc{};
  if (luaL_loadbufferx(state.get(), text.data(), text.size(), "=", "t") == LUA_OK) return std::nullopt;
  const std::string message = lua_tostring(state.get(), -1);  // ":12: unexpected symbol"
  Complaint complaint{0, message};
  const auto [rest, failure] = std::from_chars(&message[1], &message[message.size()], complaint.line);
  if (failure == std::errc{}) complaint.message = rest + 2;
  return complaint;
}

}  // namespace

Source::Source(std::string source_name, std::string source_text)
    : name(std::move(source_name)), text(std::move(source_text)) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.starts_with("#!")) text.replace(0, 2, "--");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    syntax.complaints.push_back({0, "it is UTF-16; save it as UTF-8"});
  } else if (auto complaint = syntax_error(text)) {
    syntax.complaints.push_back(std::move(*complaint));
  } else {
    parse(text, syntax);
  }
}

Folder::Folder(const fs::path& path) {
  std::error_code unreadable;  // Reading says so.
  const bool is_folder = fs::is_directory(path, unreadable);
  root_ = is_folder ? path : path.parent_path();
  main_name_ = is_folder ? "game.lua" : path.filename().string();
}

fs::path Folder::path_of(const std::string& name) const {
  std::error_code unreadable;
  const fs::path real_root = fs::weakly_canonical(fs::current_path() / root_, unreadable);
  const fs::path inner = fs::weakly_canonical(real_root / name, unreadable).lexically_relative(real_root);
  const bool outside = inner.empty() || *inner.begin() == ".." || name.find('\0') != std::string::npos;
  if (outside && name != main_name_) fail(quote(name) + " is outside the game's folder; move it in");
  return root_ / name;
}

const Source* Folder::find(std::string_view name) const {
  const auto found = std::ranges::find(sources_, name, &Source::name);
  return found == sources_.end() ? nullptr : &*found;
}

const Source& Folder::read(const std::string& name) {
  if (const Source* known = find(name)) return *known;
  const fs::path path = path_of(name);
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) {
    std::vector<std::string> others;
    for (const auto& entry : fs::directory_iterator{fs::current_path() / path.parent_path(), unreadable}) {
      if (entry.path().extension() == ".lua") others.push_back(entry.path().filename().string());
    }
    std::ranges::sort(others);
    fail("there is no file " + quote(name) + "; " +
         (others.empty() ? "check the path"
                         : suggest(path.filename().string(), {others.begin(), others.end()})));
  }
  if (sources_.size() == max_files) fail("a game has at most 1,000 Lua files");
  if (name.size() > max_name_length) fail(quote(name) + " is over 59 bytes long; shorten it");
  const std::uintmax_t size = fs::file_size(path, unreadable);
  if (size > max_source_bytes) fail(quote(name) + " is over 4 MiB; split it up");
  std::string text(size, '\0');
  if (!std::ifstream{path, std::ios::binary}.read(text.data(), static_cast<std::streamsize>(size)))
    fail("cannot read " + quote(name) + "; check its permissions");
  return sources_.emplace_back(name, std::move(text));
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

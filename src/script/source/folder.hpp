#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "script/source/syntax.hpp"

namespace orrery::script {

inline constexpr std::size_t max_source_bytes = 4 << 20;

/// Whether it ends in ".lua", in capitals or not.
bool names_lua(const std::filesystem::path& file);
/// The folder's "game.lua", as it is spelt there. It may be missing.
std::filesystem::path main_file_in(const std::filesystem::path& folder);

struct Source {
  Source(std::string source_name, std::string_view saved);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source() = default;

  std::string name;  ///< From the game's folder, so that no message in a world depends on where that is.
  std::string text;
  Syntax syntax;  ///< Its `metered` is empty if the text is not Lua, and its `complaints` say why.
};

/// A game's files. Each Lua file is read once, so that every Lua state runs the same text.
class Folder {
 public:
  /// Takes a folder with a `game.lua`, or a Lua file.
  explicit Folder(const std::filesystem::path& path);

  const std::string& main_name() const { return main_name_; }
  /// As people know the file.
  std::string shown(const std::string& name) const;
  const std::filesystem::path& root() const { return root_; }
  /// Throws if the name leads out of the folder.
  std::filesystem::path path_of(const std::string& name) const;

  /// Null unless it has been read.
  const Source* find(std::string_view name) const;
  /// The file with whose name and a colon the message starts, or null.
  const Source* origin_of(std::string_view message) const;
  /// Lua starts a message with only the end of a long name. This puts the rest back.
  std::string with_whole_name(std::string_view message, const Source* likeliest) const;
  /// Throws if it cannot be read, and from then on without another look.
  const Source& read(const std::string& name);
  const std::deque<Source>& sources() const { return sources_; }
  /// Whether a file has this name or string in it.
  bool mentions(std::string_view word) const;
  /// Whether a file builds a table with this key.
  bool has_key(std::string_view key) const;

 private:
  std::string saved_text(const std::string& name);

  std::filesystem::path root_;
  std::string main_name_;
  std::deque<Source> sources_;
  std::map<std::string_view, const Source*> by_name_;
  std::map<std::string, std::string> spellings_;  ///< What each name is in the folder.
  std::map<std::string, std::string> failures_;
};

}  // namespace orrery::script

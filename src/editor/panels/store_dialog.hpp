#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace orrery::editor {

/// Asks for a store's location. What may hold a password is never shown, nor kept once the dialog has closed.
class StoreDialog {
 public:
  /// It offers the SQLite files that are in the game's folder and in the working one.
  void open(const std::filesystem::path& game_folder);
  /// Outside any window. Gives the location once the user has chosen it.
  std::optional<std::string> draw();

 private:
  bool edit_location();

  std::filesystem::path folder_;
  std::vector<std::string> offered_;
  std::string location_;
  bool opens_ = false;
};

}  // namespace orrery::editor

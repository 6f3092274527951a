#pragma once

/// Modal windows. Each calls what was chosen once it has closed, so that may open the next.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace orrery::editor {

struct Question {
  struct Answer {
    std::string label;
    std::function<void()> then = {};
  };

  std::string title;
  std::string text;
  std::vector<Answer> answers;  ///< Escape gives the last, which must lose nothing.
  bool enter_gives_first = true;

  /// The answer, once there is one.
  [[nodiscard]] const Answer* ask() const;
};

/// Lists folders, scene files and models.
class FileDialog {
 public:
  enum class Purpose : std::uint8_t { open, save };
  enum class Outcome : std::uint8_t { waits, chosen, cancelled };

  FileDialog(std::string title, Purpose purpose, std::filesystem::path game_folder,
             const std::filesystem::path& folder, std::string name = {});

  Outcome ask();
  /// Absolute.
  [[nodiscard]] std::filesystem::path file() const;

 private:
  struct Entry {
    bool is_file;
    std::string name;

    friend auto operator<=>(const Entry&, const Entry&) = default;
  };

  void enter(const std::filesystem::path& folder);
  void draw_places();
  /// True if one was double-clicked.
  bool draw_entries();
  /// Enters the folder that the name stands for, or says what is wrong with it. Else true.
  bool accept();

  std::string title_;
  Purpose purpose_;
  std::filesystem::path game_folder_;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string name_;
  std::string error_;
  bool focuses_name_ = true;
};

}  // namespace orrery::editor

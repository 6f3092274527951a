#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "editor/model/workspace.hpp"
#include "editor/ui/context.hpp"
#include "editor/ui/dialogs.hpp"

namespace orrery::editor {

/// Opening, saving and closing, with the questions that keep work from being lost. No tab closes while one of
/// its questions waits, since they are modal.
class Files {
 public:
  /// What follows once the work is safe. It is not called if the user cancels, or saving fails.
  using Then = std::function<void()>;

  /// Offers the work that was left behind.
  Files(Context& context, std::function<void(Document&)> compare_with_saved);

  void open();
  void open(const std::filesystem::path& file);
  void save(Document& document, const Then& then = {});
  void save_as(Document& document, const Then& then = {});
  void save_all(const Then& then = {});
  void save_prefab(Document& document);
  void close(Document& document);
  void quit();
  [[nodiscard]] bool has_quit() const { return has_quit_; }

  [[nodiscard]] bool is_asking() const { return !questions_.empty() || dialog_; }
  /// Outside any window.
  void draw();

 private:
  using Path = std::filesystem::path;

  void choose_file(FileDialog dialog, std::function<void(const Path&)> then);
  /// Asks before `write` replaces another file.
  void write_new(const std::function<void(Overwrite)>& write, const Then& then);
  /// Says why `write` failed, unless it throws a `FileConflict`.
  void try_saving(FunctionRef<void()> write, const Then& then);
  void offer(const Recoverable& work);
  [[nodiscard]] std::vector<Document*> unsaved() const;

  Context& context_;
  Workspace& workspace_;
  std::function<void(Document&)> compare_with_saved_;
  std::deque<Question> questions_;
  std::optional<FileDialog> dialog_;
  std::function<void(const Path&)> on_chosen_;
  bool has_quit_ = false;
};

}  // namespace orrery::editor

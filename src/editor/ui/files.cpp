#include "editor/ui/files.hpp"

#include <algorithm>
#include <format>

#include "editor/ui/widgets.hpp"
#include "scene/scene_files.hpp"

namespace orrery::editor {
namespace {

constexpr std::size_t most_listed = 12;

/// In JSON, a slash outside text can only begin a comment.
bool has_comments(const std::filesystem::path& file) try {
  const std::string json = scene::read_scene_file(file);
  bool is_in_text = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (!is_in_text && json[at] == '/') return true;
    if (json[at] == '"') is_in_text = !is_in_text;
    if (json[at] == '\\') ++at;
  }
  return false;
} catch (const Error&) {
  return false;
}

/// Also where its file has been deleted or moved.
bool is_only_copy(const Document& document) {
  std::error_code unreadable;
  return document.unsaved() || (document.status() == Document::Status::ready && !document.file().empty() &&
                                !std::filesystem::exists(document.file(), unreadable));
}

/// Saving changes no Lua, which is easy to miss.
std::string saved_as(const Workspace& workspace, const std::filesystem::path& file) {
  const std::vector<Script> scripts = scripts_of(workspace.game());
  const auto reads_it = [&](const Script& script) {
    return std::ranges::count(script.files, file, scene::real_path) > 0;
  };
  if (scripts.empty() || std::ranges::any_of(scripts, reads_it)) return "Saved " + file.string();
  return std::format("Saved. To start the game with it, add this to its Lua: scene \"{}\"",
                     file.lexically_proximate(scene::real_path(workspace.folder())).string());
}

std::string age_of(std::chrono::system_clock::time_point time) {
  const auto minutes =
      std::chrono::duration_cast<std::chrono::minutes>(std::chrono::system_clock::now() - time).count();
  if (minutes < 1) return "a moment";
  if (minutes < 120) return counted(minutes, "minute", "minutes");
  return minutes < 48 * 60 ? counted(minutes / 60, "hour", "hours")
                           : counted(minutes / (24 * 60), "day", "days");
}

}  // namespace

Files::Files(Context& context, std::function<void(Document&)> compare_with_saved)
    : context_{context}, workspace_{context.workspace}, compare_with_saved_{std::move(compare_with_saved)} {
  context_.attempt([&] {
    for (const Recoverable& work : workspace_.recoverable()) offer(work);
  });
}

void Files::offer(const Recoverable& work) {
  questions_.push_back(
      {"Recover unsaved work?",
       std::format("The editor ended with changes to {} that were not saved. They are from {} ago.",
                   work.title, age_of(work.written)),
       {{"Recover", [this, work] { workspace_.recover(work); }},
        {"Discard", [this, work] { workspace_.discard(work); }},
        {"Ask next time"}}});
}

void Files::choose_file(FileDialog dialog, std::function<void(const Path&)> then) {
  dialog_ = std::move(dialog);
  on_chosen_ = std::move(then);
}

void Files::open() {
  const Path& folder = workspace_.active() != nullptr ? workspace_.active()->folder() : workspace_.folder();
  choose_file({"Open a scene or a model", FileDialog::Purpose::open, workspace_.folder(), folder},
              [this](const Path& file) { open(file); });
}

void Files::open(const Path& file) {
  context_.attempt([&] { workspace_.open(file); });
}

void Files::try_saving(FunctionRef<void()> write, const Then& then) {
  try {
    write();
  } catch (const FileConflict&) {
    throw;
  } catch (const std::exception& error) {
    context_.warn(error.what());
    questions_.push_front(
        {"Not saved", std::string{error.what()} + "\n\nYour work is still in its tab.", {{"OK"}}});
    return;
  }
  if (then) then();
}

void Files::save(Document& document, const Then& then) {
  if (document.file().empty()) return save_as(document, then);
  const auto write = [this, &document, then](Overwrite overwrite) {
    try_saving(
        [&] {
          workspace_.save(document, overwrite);
          context_.say("Saved " + document.file().string());
        },
        then);
  };
  if (has_comments(document.file()) && !workspace_.changed_on_disk(document)) {
    workspace_.activate(document);
    return questions_.push_front({"Drop the file's comments?",
                                  document.title() + " has comments, which saving does not keep.",
                                  {{"Drop and save", [write] { write(Overwrite::no); }},
                                   {"Save as…", [this, &document, then] { save_as(document, then); }},
                                   {"Cancel"}}});
  }
  try {
    write(Overwrite::no);
  } catch (const FileConflict&) {
    workspace_.activate(document);
    questions_.push_front(
        {"The file has changed on disk",
         document.title() +
             " was changed by something else since this tab read it. Overwriting loses those changes.",
         {{"Compare", [this, &document] { compare_with_saved_(document); }},
          {"Overwrite", [write] { write(Overwrite::yes); }},
          {"Save as…", [this, &document, then] { save_as(document, then); }},
          {"Cancel"}}});
  }
}

void Files::write_new(const std::function<void(Overwrite)>& write, const Then& then) {
  const auto attempt = [this, write, then](Overwrite overwrite) {
    try_saving([&] { write(overwrite); }, then);
  };
  try {
    attempt(Overwrite::no);
  } catch (const FileConflict& conflict) {
    questions_.push_front({.title = "Replace the file?",
                           .text = conflict.what(),
                           .answers = {{"Replace", [attempt] { attempt(Overwrite::yes); }}, {"Cancel"}},
                           .enter_gives_first = false});
  }
}

void Files::save_as(Document& document, const Then& then) {
  workspace_.activate(document);
  choose_file({"Save the scene as", FileDialog::Purpose::save, workspace_.folder(), document.folder(),
               Path{document.title()}.stem().string() + ".json"},
              [this, &document, then](const Path& file) {
                const auto write = [this, &document, file](Overwrite overwrite) {
                  workspace_.save_as(document, file, overwrite);
                  context_.say(saved_as(workspace_, document.file()));
                };
                write_new(write, then);
              });
}

void Files::save_prefab(Document& document) {
  choose_file({"Save the selection as a prefab", FileDialog::Purpose::save, workspace_.folder(),
               document.folder(), label_of(document.world(), document.selection().front()) + ".json"},
              [this, &document](const Path& file) {
                const auto write = [this, &document, file](Overwrite overwrite) {
                  const LibraryItem item =
                      workspace_.save_prefab(document, document.selection(), file, overwrite);
                  context_.say("Saved the prefab " + item.name);
                };
                write_new(write, {});
              });
}

std::vector<Document*> Files::unsaved() const {
  std::vector<Document*> found;
  for (const auto& document : workspace_.documents())
    if (is_only_copy(*document)) found.push_back(document.get());
  return found;
}

void Files::save_all(const Then& then) {
  const std::vector<Document*> waiting = unsaved();
  if (!waiting.empty()) return save(*waiting.front(), [this, then] { save_all(then); });
  if (then) then();
}

void Files::close(Document& document) {
  const Then give_up = [this, &document] { workspace_.close(document); };
  document.end_gesture();
  if (!is_only_copy(document)) return give_up();
  workspace_.activate(document);
  questions_.push_front({"Close with unsaved changes?",
                         document.title() + (document.unsaved() ? " has changes that are not saved."
                                                                : " is no longer on the disk."),
                         {{"Save", [this, &document, give_up] { save(document, give_up); }},
                          {"Don't save", give_up},
                          {"Cancel"}}});
}

void Files::quit() {
  for (const auto& document : workspace_.documents()) document->end_gesture();
  const std::vector<Document*> waiting = unsaved();
  has_quit_ = waiting.empty();
  if (has_quit_) return;
  // The window's own button works during a dialog, which it cancels.
  questions_.clear();
  dialog_.reset();
  std::string words = "These have changes that are not saved:\n";
  for (const Document* document : std::span{waiting}.first(std::min(waiting.size(), most_listed)))
    words += "\n•  " + document->title();
  if (waiting.size() > most_listed) words += std::format("\nand {} more", waiting.size() - most_listed);
  const Then give_up = [this] {
    for (Document* document : unsaved()) workspace_.close(*document);
    has_quit_ = true;
  };
  questions_.push_front({"Quit with unsaved changes?",
                         words,
                         {{"Save all", [this] { save_all([this] { has_quit_ = true; }); }},
                          {"Don't save", give_up},
                          {"Cancel"}}});
}

void Files::draw() {
  if (dialog_) {
    const FileDialog::Outcome outcome = dialog_->ask();
    if (outcome == FileDialog::Outcome::waits) return;
    const Path file = std::exchange(dialog_, std::nullopt)->file();
    if (outcome == FileDialog::Outcome::chosen)
      context_.attempt([&] { std::exchange(on_chosen_, {})(file); });
  } else if (!questions_.empty()) {
    const Question::Answer* answer = questions_.front().ask();
    if (answer == nullptr) return;
    const Then then = answer->then;
    questions_.pop_front();
    if (then) context_.attempt(then);
  }
}

}  // namespace orrery::editor

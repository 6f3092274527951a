#include <filesystem>

#include "cli/commands.hpp"
#include "cli/schema/files.hpp"
#include "cli/schema/formats.hpp"
#include "host/sweep/output_file.hpp"
#include "script/game_files.hpp"

namespace orrery::cli {
namespace {

namespace fs = std::filesystem;

std::string text_in(const SchemaFormat& format, const Game& game, const std::string& title) {
  if (format.name == markdown_format.name) return markdown_reference(game, title);
  if (format.name == typescript_format.name) return typescript_types(game);
  if (format.name == lua_format.name) return lua_annotations(game);
  return scene_json_schema(game, title);
}

fs::path default_folder(const Arguments& arguments) {
  if (!arguments.game || !script::names_game(*arguments.game)) return schema_folder;
  const fs::path game = *arguments.game;
  return (fs::is_directory(game) ? game : game.parent_path()) / schema_folder;
}

}  // namespace

void schema(const LoadedGame& game, const Arguments& arguments, const Console& console, Report& report) {
  const std::string title = arguments.game ? title_of(*arguments.game) : console.program();
  std::vector<std::pair<std::string_view, std::string>> files;
  for (const SchemaFormat& format : schema_formats) {
    if (!arguments.format || arguments.format == format.name)
      files.emplace_back(format.file, text_in(format, game.game, title));
  }
  if (arguments.format && !arguments.out) {
    report.document = files.at(0).second;
    return;
  }
  const fs::path folder = arguments.out ? fs::path{*arguments.out} : default_folder(arguments);
  std::error_code ignored;  // Writing says what is wrong.
  fs::create_directories(folder, ignored);
  for (const auto& [name, text] : files) {
    sweeps::OutputFile{folder / name}.replace(text);
    report.summary.push_back("Wrote " + (folder / name).string());
  }
}

}  // namespace orrery::cli

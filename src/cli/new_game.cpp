#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <format>

#include "cli/commands.hpp"
#include "cli/schema/catalogue.hpp"
#include "cli/schema/files.hpp"
#include "cli/schema/formats.hpp"
#include "script/game_files.hpp"

namespace orrery::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view first_game = R"lua(
-- A planet circles its sun, and each player flies a ship and scores by keeping close to the planet.

component "Orbit" { radius = f32(3), speed = f32(1, { doc = "Radians a second" }), angle = f32(0) }
component "Ship" { heading = vec3(0, 0, 0) }
component "Score" { points = u32(0), seen_by = "all" }

input "Steer" { x = f32(0, { min = -1, max = 1 }), z = f32(0, { min = -1, max = 1 }) }

controls {
  { "Steer", axes = {
    x = { negative = { "a", "left" }, positive = { "d", "right" } },
    z = { negative = { "w", "up" }, positive = { "s", "down" } },
  } },
  score = "Score.points",
}

prefab "Sun" { Transform = { scale = vec3(2, 2, 2) }, Drawn = { model = "sphere", tint = vec4(1, 0.7, 0.1, 1) } }
prefab "Planet" { Orbit = {}, Transform = {}, Drawn = { model = "sphere", tint = vec4(0.1, 0.4, 1, 1) } }

on_start(function(world)
  world:spawn("Sun")
  world:spawn("Planet")
  world:spawn { Camera = { eye = vec3(0, 8, 12) } }
end)

system "orbit" {
  write = { "Orbit", "Transform" },
  each = function(_, orbit, transform, tick)
    orbit.angle = orbit.angle + orbit.speed * tick.dt
    transform.position = vec3(math.cos(orbit.angle), 0, math.sin(orbit.angle)) * orbit.radius
  end,
}

on_join(function(_, player)
  player.Ship = {}
  player.Score = {}
  player.Transform = { position = vec3(0, 0, 5) }
  player.Drawn = { model = "box" }
end)

on_input("Steer", function(_, player, steer)
  player.Ship.heading = vec3(steer.x, 0, steer.z)
end)

system "fly" {
  write = { "Transform" }, read = { "Ship" },
  each = function(_, transform, ship, tick)
    transform.position = transform.position + ship.heading * 4 * tick.dt
  end,
}

system "score" {
  write = { "Score" }, every = 30,
  each = function(ship, score, _, world)
    local _, distance = world:nearest(ship, "Orbit")
    if distance < 1.5 then score.points = score.points + 1 end
  end,
}
)lua";

constexpr std::string_view language_server_settings = R"({
  "runtime.version": "Lua 5.4",
  "runtime.builtin": {"io": "disable", "os": "disable", "debug": "disable", "coroutine": "disable"},
  "workspace.checkThirdParty": false
}
)";

/// Makes files and folders that do not exist yet, and removes them again unless they are kept.
class NewFiles {
 public:
  NewFiles() = default;
  NewFiles(const NewFiles&) = delete;
  NewFiles& operator=(const NewFiles&) = delete;
  ~NewFiles() {
    std::error_code ignored;
    for (; !made_.empty(); made_.pop_back()) fs::remove(made_.back(), ignored);
  }

  void write(const fs::path& path, std::string_view text) {
    make_folder(path.parent_path());
    std::FILE* file = std::fopen(path.c_str(), "wx");
    if (!file) fail(path, {errno, std::generic_category()});
    made_.push_back(path);
    const bool is_whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !is_whole) fail(path, {errno, std::generic_category()});
  }
  void keep() { made_.clear(); }

 private:
  void make_folder(const fs::path& folder) {
    std::error_code error;
    if (folder.empty() || fs::is_directory(folder, error)) return;
    make_folder(folder.parent_path());
    if (fs::create_directory(folder, error)) made_.push_back(folder);
    if (error) fail(folder, error);
  }

  [[noreturn]] static void fail(const fs::path& path, std::error_code cause) {
    if (cause == std::errc::file_exists)
      throw Error{Code::invalid_argument,
                  "'" + path.string() + "' already exists, and is left as it is. Choose another name"};
    throw Error{Code::io,
                std::format("cannot write '{}': {}. Check that you may write there and that there is space",
                            path.string(), cause.message())};
  }

  std::vector<fs::path> made_;
};

/// As one word of a shell's command line.
std::string shell_word(const std::string& path) {
  std::string word = path.starts_with('-') ? "./" + path : path;
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view{"_-./"}.find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string{letter};
  return quoted + "'";
}

}  // namespace

void new_game(const Arguments& arguments, const Console& console, Report& report) {
  const fs::path folder = *arguments.game;
  if (script::names_game(folder) && fs::is_directory(folder))
    throw Error{Code::invalid_argument, "'" + (folder / "game.lua").string() +
                                            "' already exists, and is left as it is. Choose another name"};
  NewFiles files;
  files.write(folder / "game.lua", "-- " + one_line(title_of(folder)) + std::string{first_game});
  files.write(folder / ".luarc.json", language_server_settings);
  files.write(folder / schema_folder / lua_format.file, lua_annotations(load_game(folder).game));
  files.keep();

  const std::string word = shell_word(folder.string());
  report.summary = {
      "Wrote " + one_line((folder / "game.lua").string()) + ". Next:",
      std::format("  {} view {} --watch    # edit it while it runs", console.program(), word),
      std::format("  {} serve {}           # play it in a browser", console.program(), word),
      std::format("  {} schema {}          # tell your editor of new declarations", console.program(), word)};
}

}  // namespace orrery::cli

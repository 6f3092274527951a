#include "cli/arguments.hpp"

#include <algorithm>
#include <filesystem>
#include <limits>

#include <orrery/core/error.hpp>
#include <orrery/core/workers.hpp>

#include "cli/bots/bots_arguments.hpp"
#include "cli/schema/files.hpp"
#include "cli/serve_arguments.hpp"
#include "cli/store_arguments.hpp"

namespace orrery::cli {
namespace {

namespace fs = std::filesystem;

/// In the order of `Command`.
constexpr std::string_view command_names[] = {"run",    "serve",  "view",    "edit",   "sweep", "inspect",
                                              "check",  "schema", "new",     "bots",   "dump",  "log",
                                              "replay", "rewind", "migrate", "verify", "copy",  "erase"};

constexpr std::uint64_t max_worlds = 1'000'000;
constexpr std::uint64_t max_ticks = 1'000'000'000;
constexpr std::uint64_t max_restarts = 1'000'000;
constexpr std::uint64_t max_seed = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t max_side = 8192;
constexpr std::uint64_t max_keep_every = 1'000'000'000;

void add_game(CLI::App& app, bool takes_game, Arguments& arguments) {
  if (!takes_game) return;
  add_file(app, "GAME", "", arguments.game,
           "A folder with a game.lua, or a Lua file; a scene file; or a glTF or GLB model, of which each "
           "world drops copies on a floor, with the parameters count, friction and bounce")
      ->required();
}

void add_game_options(CLI::App& app, bool takes_game, Arguments& arguments) {
  add_game(app, takes_game, arguments);
  add_count(app, "--threads", "N", arguments.threads, 1, Workers::max_threads,
            "Results do not depend on it (default: one a core)");
  const auto set = [&arguments](const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0) {
      throw UsageError{"--set takes KEY=VALUE, such as count=20, not '" + text + "'"};
    }
    arguments.parameters.push_back({text.substr(0, equals), text.substr(equals + 1)});
  };
  add_text(app, "--set", "KEY=VALUE", "Sets one of the game's parameters; may be repeated", set)
      ->trigger_on_parse();
}

OnFailure read_policy(const std::string& text) {
  if (text == "stop") return OnFailure::stop;
  if (text == "drop-input") return OnFailure::drop_input;
  if (text == "restart") return OnFailure::restart;
  throw UsageError{"--on-failure takes stop, drop-input or restart, not '" + text + "'"};
}

void add_keeping_options(CLI::App& app, Arguments& arguments) {
  add_file(app, "--store", "STORE", arguments.store,
           "A SQLite file or a postgres:// URL that keeps the worlds, and resumes them");
  add_count(
      app, "--keep-every", "TICKS", arguments.keep_every, 1, max_keep_every,
      "Ticks between the states that the store keeps (default 1; more in a run of over 100,000 in all)");
  add_time(app, "--keep-for", arguments.keep_for,
           "Deletes history that is older, such as 7d (default: keeps all)");
  if (app.get_name() == "serve")
    add_time(app, "--unload-after", arguments.unload_after,
             "Unloads a world that has had no client and no input for this long");
}

void add_world_options(CLI::App& app, Arguments& arguments) {
  CLI::Option* count = add_count(app, "--worlds", "N", arguments.worlds, 1, max_worlds,
                                 "How many worlds: w0, w1, ... (default 1)");
  const auto name = [&arguments](const std::string& text) {
    if (std::ranges::count(arguments.named_worlds, text) == 0) arguments.named_worlds.push_back(text);
    arguments.worlds = arguments.named_worlds.size();
  };
  add_text(app, "--world", "NAME", "Resumes this stored world, in place of w0, w1, ...; may be repeated",
           name)
      ->trigger_on_parse()
      ->excludes(count);
  add_count(app, "--seed", "S", arguments.seed, 0, max_seed,
            "World i has seed S+i (default 0, or secret seeds for a served game with players)");
  add_keeping_options(app, arguments);
  add_switch(app, "--watch", arguments.watch,
             "Reloads the game when its script changes, and keeps the worlds");
  add_switch(app, "--drop-data", arguments.drop_data,
             "Lets a changed script drop the data that it has no place for");

  WorldSettings& settings = arguments.settings;
  settings.keeps_template = false;  // A restart runs the start hooks, also in a world that was resumed.
  add_text(
      app, "--budget", "[SYSTEM:]KEY=LIMIT",
      "Fails a world, alone, that goes over entities=5000, bytes=64MB or time=2ms a tick; may be repeated",
      [&settings](const std::string& text) { read_budget(text, settings); })
      ->trigger_on_parse();
  add_text(app, "--on-failure", "POLICY", "After a failed tick: stop (the default), drop-input or restart",
           [&settings](const std::string& text) { settings.on_failure = read_policy(text); });
  add_count(app, "--max-restarts", "N", settings.max_restarts, 0, max_restarts,
            "How often a world may restart before it stops (default " +
                std::to_string(settings.max_restarts) + ")");
}

void add_run_options(CLI::App& app, Arguments& arguments) {
  add_count(
      app, "--ticks", "T", arguments.ticks, 0, max_ticks,
      "The tick to stop at (default 300). With --watch it goes in real time, and by default until a signal");
  add_file(app, "--picture", "FILE", arguments.picture, "Draws the worlds at the end, in one PNG");
  add_switch(app, "--usage", arguments.usage,
             "Times every tick, and gives the costs of every world's systems");
  add_json(app, arguments);
}

Shard read_shard(const std::string& text) {
  const auto shard = read_pair(text, '/');
  if (!shard) throw UsageError{"--shard takes I/N, such as 2/8, not '" + text + "'"};
  return {shard->first, shard->second};
}

void add_sweep_options(CLI::App& app, Arguments& arguments) {
  SweepOptions& sweep = arguments.sweep;
  const auto vary = [&sweep](const std::string& text) {
    sweep.grid.push_back(as_usage("--vary: ", [&] { return parse_axis(text); }));
  };
  add_text(app, "--vary", "KEY=VALUES", "A list (1,2,5) or a range (FROM:TO:STEP) to try; may be repeated",
           vary)
      ->trigger_on_parse();
  add_count(app, "--seeds", "N", sweep.seeds, 1, SweepOptions::max_runs,
            "How many runs for each combination of values (default " + std::to_string(sweep.seeds) + ")");
  add_count(app, "--seed", "S", arguments.seed, 0, max_seed, "The first seed (default 0)");
  add_count(app, "--ticks", "T", arguments.ticks, 0, max_ticks,
            "The tick at which a run stops, unless the game ends it sooner (default 300)");
  add_count(app, "--warm-up", "T", sweep.warm_up, 0, max_ticks,
            "Runs one world to this tick, and forks each run from it");
  add_file(app, "--out", "FILE", arguments.out,
           "The table, from which it resumes (default sweep.csv). The summary and the plot go beside it");
  add_text(app, "--title", "TEXT", "The plot's title",
           [&sweep](const std::string& text) { sweep.title = text; });
  CLI::Option* shard =
      add_text(app, "--shard", "I/N", "Runs one of N shares, into a table of its own",
               [&arguments](const std::string& text) { arguments.shard = read_shard(text); });
  const auto merge = [&sweep](const std::vector<std::string>& files) {
    sweep.merge.assign(files.begin(), files.end());
  };
  app.add_option_function<std::vector<std::string>>("--merge", merge,
                                                    "Joins the shards' tables, and runs nothing")
      ->type_name("FILE")
      ->excludes(shard);
  add_json(app, arguments);
}

void add_size(CLI::App& app, Arguments& arguments, const std::string& help) {
  const auto size = [&arguments](const std::string& text) {
    const auto sides = read_pair(text, 'x');
    if (!sides || std::min(sides->first, sides->second) < 1 ||
        std::max(sides->first, sides->second) > max_side) {
      throw UsageError{"--size takes two numbers from 1 to " + std::to_string(max_side) +
                       ", such as 1280x800, not '" + text + "'"};
    }
    arguments.window_size = glm::uvec2{sides->first, sides->second};
  };
  add_text(app, "--size", "WIDTHxHEIGHT", help, size);
}

void add_edit_options(CLI::App& app, bool takes_game, Arguments& arguments) {
  if (takes_game) {
    add_file(app, "GAME", "", arguments.game,
             "A folder with a game.lua, or a Lua file; a scene file; or a glTF or GLB model")
        ->required();
  }
  app.add_option("FILE", arguments.files, "Scene files and models to open, each in a tab")->type_name("");
  add_size(app, arguments, "Of the window (default: as it last was)");
}

void add_view_options(CLI::App& app, Arguments& arguments) {
  add_size(app, arguments, "Of the window (default 1280x800)");
  add_switch(app, "--paused", arguments.paused, "Waits for the space bar before the first tick");
}

void add_schema_options(CLI::App& app, Arguments& arguments) {
  add_file(app, "--out", "DIR", arguments.out,
           "Where the files go (default: schema, in a Lua game's folder or else here)");
  const std::string formats = "markdown, json-schema, typescript or lua";
  add_text(app, "--format", "FORMAT", "Only " + formats + ", on standard output unless --out is given",
           [&arguments, formats](const std::string& text) {
             if (std::ranges::count(schema_formats, text, &SchemaFormat::name) == 0)
               throw UsageError{"--format takes " + formats + ", not '" + text + "'"};
             arguments.format = text;
           });
}

void add_duration(CLI::App& app, Arguments& arguments,
                  const std::string& otherwise = "at SIGINT or SIGTERM") {
  add_text(app, "--for", "SECONDS",
           "Stops after this many seconds, or a TIME such as 10m (default: " + otherwise + ")",
           [&arguments](const std::string& text) {
             arguments.seconds =
                 read_time("--for", read_number<double>(text) > 0 ? text + "s" : text).count();
           });
}

/// Also for files that do not exist yet. A path that cannot be examined is reported when it is opened.
bool same_file(const fs::path& left, const fs::path& right) {
  std::error_code error;
  const auto resolve = [&error](fs::path path) {
    for (int links = 0; links < 40 && fs::is_symlink(path, error); ++links) {
      path = path.parent_path() / fs::read_symlink(path, error);
    }
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  const fs::path place = resolve(left);
  return (!place.empty() && place == resolve(right)) || fs::equivalent(left, right, error);
}

void check_together(const Arguments& arguments) {
  if (arguments.seed > max_seed - (arguments.worlds - 1)) {
    throw UsageError{"--seed " + std::to_string(arguments.seed) + " leaves no seed for the last of " +
                     std::to_string(arguments.worlds) + " worlds. Choose a smaller one"};
  }
  if (!arguments.store && (arguments.keep_every || arguments.keep_for || arguments.unload_after))
    throw UsageError{"--keep-every, --keep-for and --unload-after do nothing alone. Add --store"};
  if (!arguments.store && !arguments.named_worlds.empty())
    throw UsageError{"--world names a stored world. Add --store"};
  const auto require_apart = [](const std::string& names, const auto& left, const auto& right) {
    if (!left || !right || !same_file(*left, *right)) return;
    throw UsageError{names + " name the same file, '" + *left + "'. Give each a file of its own"};
  };
  require_apart("--picture and --store", arguments.picture, arguments.store);
  require_apart("--picture and GAME", arguments.picture, arguments.game);
  require_apart("--store and GAME", arguments.store, arguments.game);
}

/// "new, check, ... or erase"
std::string choices_of(const CLI::App& app) {
  const std::vector<const CLI::App*> commands = app.get_subcommands({});
  std::string choices;
  for (const CLI::App* command : commands)
    choices += (choices.empty() ? "" : command == commands.back() ? " or " : ", ") + command->get_name();
  return choices;
}

}  // namespace

std::optional<Command> command_named(std::string_view word) {
  const auto* found = std::ranges::find(command_names, word);
  if (found == std::end(command_names)) return std::nullopt;
  return static_cast<Command>(found - command_names);
}

std::optional<Arguments> parse_arguments(const std::string& program, bool takes_game, int argc,
                                         const char* const* argv) {
  Arguments arguments;
  CLI::App app{"Runs many isolated worlds at once, and keeps, serves and draws them.", program};
  app.set_version_flag("--version", "orrery " ORRERY_VERSION);
  app.footer("Exit status: 0 for success, 1 for a failure (a failed world is one), 2 for wrong usage.");
  app.require_subcommand(0, 1);

  if (takes_game) {
    CLI::App& start = *app.add_subcommand("new", "Writes a small Lua game to start from");
    add_file(start, "NAME", "", arguments.game, "Its folder")->required();
  }
  CLI::App& check =
      *app.add_subcommand("check", "Lists the mistakes in a game's declarations, without running it");
  add_game(check, takes_game, arguments);
  add_json(check, arguments);
  CLI::App& schema =
      *app.add_subcommand("schema", "Writes a game's reference, and its types for editors and clients");
  add_game(schema, takes_game, arguments);
  add_schema_options(schema, arguments);
  CLI::App& run = *app.add_subcommand("run", "Steps worlds as fast as they go, until a tick");
  add_game_options(run, takes_game, arguments);
  add_world_options(run, arguments);
  add_run_options(run, arguments);
  CLI::App& serve = *app.add_subcommand("serve", "Steps worlds in real time, and sends them to clients");
  add_game_options(serve, takes_game, arguments);
  add_world_options(serve, arguments);
  add_serve_options(serve, arguments);
  add_duration(serve, arguments);
  CLI::App& bots = *app.add_subcommand("bots", "Loads a server with players who send random inputs");
  add_bots_options(bots, arguments);
  add_duration(bots, arguments, "10");
  CLI::App& view = *app.add_subcommand("view", "Steps worlds in real time, and shows them in a window");
  add_game_options(view, takes_game, arguments);
  add_world_options(view, arguments);
  add_view_options(view, arguments);
  add_duration(view, arguments);
  add_edit_options(*app.add_subcommand("edit", "Opens the editor, with a tab for each scene"), takes_game,
                   arguments);
  CLI::App& sweep =
      *app.add_subcommand("sweep", "Runs a grid of parameters and seeds, and writes a table and a plot");
  add_game_options(sweep, takes_game, arguments);
  add_sweep_options(sweep, arguments);
  CLI::App& inspect =
      *app.add_subcommand("inspect", "Counts what a scene or model draws, and gives its bounds");
  add_file(inspect, "FILE", "", arguments.game, "A scene file, or a glTF or GLB model")->required();
  add_json(inspect, arguments);
  add_store_commands(app, takes_game, arguments);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ExtrasError&) {
    const std::string word = app.remaining(true).at(0);
    if (word.starts_with('-')) throw UsageError{"there is no flag '" + word + "' here"};
    if (app.get_subcommands().empty())
      throw UsageError{"there is no command '" + word + "'. Name " + choices_of(app)};
    throw UsageError{"'" + word + "' is one argument too many"};
  } catch (const CLI::ParseError& error) {
    throw UsageError{error.what()};
  }
  if (app.get_subcommands().empty()) throw UsageError{"name a command: " + choices_of(app)};
  arguments.command = *command_named(app.get_subcommands()[0]->get_name());
  const std::size_t restarts_given =
      run.count("--max-restarts") + serve.count("--max-restarts") + view.count("--max-restarts");
  if (restarts_given > 0 && arguments.settings.on_failure != OnFailure::restart) {
    throw UsageError{"--max-restarts does nothing alone. Add --on-failure restart"};
  }
  arguments.is_endless = arguments.watch && run && run.count("--ticks") == 0;
  arguments.keeps_seeds_secret = serve && serve.count("--seed") == 0;
  if (serve) finish_serve_options(serve, arguments);
  check_together(arguments);
  return arguments;
}

}  // namespace orrery::cli

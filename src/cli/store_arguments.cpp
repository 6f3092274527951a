#include "cli/store_arguments.hpp"

namespace orrery::cli {
namespace {

constexpr std::uint64_t max_number = ~std::uint64_t{0};

CLI::Option* add_world(CLI::App& app, Arguments& arguments, const std::string& help) {
  return add_text(app, "--world", "NAME", help,
                  [&arguments](const std::string& text) { arguments.stored.world = text; });
}

void add_epoch(CLI::App& app, Arguments& arguments, const std::string& help) {
  add_count(app, "--epoch", "E", arguments.stored.when.epoch, 1, max_number, help);
}

CLI::Option* add_when(CLI::App& app, Arguments& arguments, const std::string& help) {
  add_epoch(app, arguments, "Where a rewind has made ticks repeat (default: the newest that has the tick)");
  return add_count(app, "--tick", "T", arguments.stored.when.tick, 0, max_number, help);
}

void read_ticks(const std::string& text, LogFilter& filter) {
  const std::size_t colon = text.find(':');
  const auto side = [](const std::string& part, std::uint64_t open) {
    return part.empty() ? open : read_number<std::uint64_t>(part);
  };
  const auto first = side(text.substr(0, colon), 0);
  const auto last = colon == std::string::npos ? first : side(text.substr(colon + 1), max_number);
  if (text.empty() || !first || !last || *first > *last)
    throw UsageError{"--tick takes a tick or a range, such as 40, 10:20 or 100:, not '" + text + "'"};
  filter.first_tick = *first;
  filter.last_tick = *last;
}

LogEntry::Kind read_kind(const std::string& text) {
  std::string choices;
  for (int number = 0; number <= static_cast<int>(LogEntry::Kind::change); ++number) {
    const auto kind = static_cast<LogEntry::Kind>(number);
    if (text == to_string(kind)) return kind;
    choices += (choices.empty() ? "" : ", ") + to_string(kind);
  }
  throw UsageError{"--kind takes one of " + choices + ", not '" + text + "'"};
}

void add_log_options(CLI::App& app, Arguments& arguments) {
  LogFilter& filter = arguments.stored.filter;
  add_world(app, arguments, "Only this world's");
  add_text(app, "--tick", "T|FROM:TO", "Only these ticks'",
           [&filter](const std::string& text) { read_ticks(text, filter); });
  add_text(app, "--player", "ID", "Only this player's inputs, and what happened in their ticks",
           [&filter](const std::string& text) { filter.player = text; });
  add_text(app, "--entity", "ID", "Only what concerns this entity, such as 12v1",
           [&filter](const std::string& text) {
             const auto id = read_pair(text, 'v');
             if (!id || id->second == 0 || std::max(id->first, id->second) > ~std::uint32_t{0})
               throw UsageError{"--entity takes an id as dump gives it, such as 12v1, not '" + text + "'"};
             filter.entity = {static_cast<std::uint32_t>(id->first), static_cast<std::uint32_t>(id->second)};
           });
  add_text(app, "--kind", "KIND", "Only epoch, input, event, spawn, despawn or change; may be repeated",
           [&filter](const std::string& text) { filter.kinds.push_back(read_kind(text)); })
      ->trigger_on_parse();
  add_text(app, "--field", "TYPE[.FIELD]", "Only this type, or the changes of one of its fields",
           [&filter](const std::string& text) {
             const std::size_t dot = text.rfind('.');
             filter.type = text.substr(0, dot);
             if (dot != std::string::npos) filter.field = text.substr(dot + 1);
           });
}

}  // namespace

void add_store_commands(CLI::App& app, bool takes_game, Arguments& arguments) {
  const auto command = [&](const std::string& name, const std::string& help) -> CLI::App& {
    CLI::App& added = *app.add_subcommand(name, help);
    add_file(added, "STORE", "", arguments.store, "A SQLite file or a postgres:// URL")->required();
    add_json(added, arguments);
    return added;
  };
  const auto add_game = [&](CLI::App& to, bool required, const std::string& help) {
    if (takes_game) add_file(to, "--game", "GAME", arguments.game, help)->required(required);
  };

  CLI::App& dump = command("dump", "Prints a stored world as a scene, in JSON");
  add_world(dump, arguments, "Which one")->required();
  add_when(dump, arguments, "The default is the last");
  add_game(dump, false, "Gives it in this game's types, and can replay to a tick that was not kept");

  add_log_options(
      command("log", "Lists stored inputs, events and changes, with when they came and from whom"),
      arguments);

  CLI::App& replay = command("replay", "Runs the stored inputs again, and names the first difference");
  add_game(replay, true, "The rules to run");
  add_world(replay, arguments, "Only this one");
  add_epoch(replay, arguments, "Only this one");

  CLI::App& rewind = command("rewind", "Takes a stored world back to a tick, and keeps the old history");
  add_world(rewind, arguments, "Which one")->required();
  add_when(rewind, arguments, "Where it goes on from")->required();
  add_text(rewind, "--as", "NAME", "Branches into a new world, and leaves the original",
           [&arguments](const std::string& text) { arguments.stored.as = text; });
  add_game(rewind, false, "Can replay to a tick that was not kept");

  CLI::App& migrate = command("migrate", "Moves all stored worlds to a changed game, or none");
  add_game(migrate, true, "The new version");
  add_switch(migrate, "--dry-run", arguments.stored.dry_run, "Lists what would happen, and writes nothing");
  add_switch(migrate, "--drop-data", arguments.drop_data, "Drops the data that the game has no place for");

  command("verify", "Checks every checksum and hash in a store");
  add_file(command("copy", "Copies a store, also while it is in use"), "TARGET", "", arguments.stored.target,
           "A new SQLite file, or a postgres:// URL with no store")
      ->required();
  add_world(command("erase", "Deletes a stored world and all its history"), arguments, "Which one")
      ->required();
}

}  // namespace orrery::cli

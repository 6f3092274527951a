/// The commands that work on a store alone.

#include <algorithm>
#include <format>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/keeping.hpp"
#include "store/location.hpp"

namespace orrery::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string line_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }
Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json value_or_null(const std::string& json) { return json.empty() ? Json() : Json::parse(json); }
Json entity_or_null(Entity entity) { return entity ? Json(to_string(entity)) : Json(); }

/// A name that a player chose must not pass for a line of its own, or steer the terminal.
std::string printable(const std::string& text) {
  const bool is_plain =
      std::ranges::none_of(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; });
  return is_plain ? text : line_of(text);
}

std::string time_text(WallTime time) {
  return std::format("{:%FT%TZ}", std::chrono::floor<std::chrono::milliseconds>(time));
}

std::string subject_of(Entity entity, const std::string& type, const std::string& field) {
  return (entity ? to_string(entity) + (type.empty() ? "" : " ") : "") + type +
         (field.empty() ? "" : "." + field);
}

std::string shown(const std::string& json) { return json.empty() ? "nothing" : json; }

std::string entry_text(const LogEntry& entry) {
  std::string line =
      std::format("{} {} tick {} {} ", time_text(entry.time), entry.world, entry.tick, to_string(entry.kind));
  if (entry.kind == LogEntry::Kind::epoch) return line + std::format("{} ({})", entry.epoch, entry.type);
  line += printable(subject_of(entry.entity, entry.type, entry.field));
  if (entry.kind == LogEntry::Kind::change) {
    line += ": " + shown(entry.before) + " -> " + shown(entry.after);
  } else if (!entry.after.empty()) {
    line += " " + entry.after;
  }
  for (const std::string& sender : entry.by)
    line += (&sender == entry.by.data() ? " by " : ", ") + printable(sender);
  return line;
}

Json entry_json(const LogEntry& entry) {
  return {{"time", time_text(entry.time)},
          {"world", entry.world},
          {"epoch", entry.epoch},
          {"tick", entry.tick},
          {"kind", to_string(entry.kind)},
          {"by", entry.by},
          {"entity", entity_or_null(entry.entity)},
          {"type", text_or_null(entry.type)},
          {"field", text_or_null(entry.field)},
          {"before", value_or_null(entry.before)},
          {"after", value_or_null(entry.after)}};
}

std::string difference_text(const Replay::Difference& difference) {
  const std::string start = std::format("differs at tick {}: ", difference.tick);
  if (!difference.error.empty()) return start + difference.error;
  return start + std::format("{} is {} in the log, and {} in the replay",
                             subject_of(difference.entity, difference.type, difference.field),
                             shown(difference.logged), shown(difference.replayed));
}

Json replay_json(const std::string& world, const Replay& replay) {
  Json json{{"world", world},
            {"epoch", replay.epoch.number},
            {"cause", to_string(replay.epoch.cause)},
            {"first_tick", replay.epoch.first_tick},
            {"last_tick", replay.epoch.last_tick},
            {"same_rules", replay.same_rules},
            {"difference", nullptr}};
  if (const auto& found = replay.difference) {
    json["difference"] = {{"tick", found->tick},
                          {"entity", entity_or_null(found->entity)},
                          {"type", text_or_null(found->type)},
                          {"field", text_or_null(found->field)},
                          {"logged", value_or_null(found->logged)},
                          {"replayed", value_or_null(found->replayed)},
                          {"error", text_or_null(found->error)}};
  }
  return json;
}

class StoreCommands {
 public:
  StoreCommands(const std::optional<LoadedGame>& game, const Arguments& arguments, const Console& console,
                Report& report)
      : game_(game),
        arguments_(arguments),
        asked_(arguments.stored),
        console_(console),
        report_(report),
        archive_(*arguments.store) {}

  void dump() {
    const auto read = [&] {
      if (arguments_.game) return archive_.read(*asked_.world, asked_.when, game_->game);
      try {
        return archive_.read(*asked_.world, asked_.when);
      } catch (const Error& error) {
        // A C++ game's own rules are needed only for a tick that was not kept.
        if (!game_ || error.code() != Code::not_found) throw;
        return archive_.read(*asked_.world, asked_.when, game_->game);
      }
    };
    report_.json = report_.document = orrery::dump(read());
  }

  void log() {
    LogFilter filter = asked_.filter;
    filter.world = asked_.world;
    std::string entries;
    archive_.log(filter, [&](const LogEntry& entry) {
      if (!arguments_.json) return console_.say(entry_text(entry));
      entries += (entries.empty() ? "" : ",") + line_of(entry_json(entry));
    });
    report_.json = "{\"entries\":[" + entries + "]}\n";
  }

  void replay() {
    Json all = Json::array();
    std::uint64_t differing = 0;
    for (const std::string& world : asked_.world ? std::vector{*asked_.world} : archive_.names()) {
      for (const Replay& replay : archive_.replay(world, game_->game, asked_.when.epoch)) {
        all.push_back(replay_json(world, replay));
        differing += replay.difference.has_value();
        report_.summary.push_back(
            std::format("{} epoch {} ({}), ticks {} to {}{}: {}", world, replay.epoch.number,
                        to_string(replay.epoch.cause), replay.epoch.first_tick, replay.epoch.last_tick,
                        replay.same_rules ? "" : ", logged under other rules",
                        replay.difference ? difference_text(*replay.difference) : "the same"));
      }
    }
    if (differing > 0) report_.error = "the replay differs from the log in " + count_of(differing, "epoch");
    answer({{"replays", all}});
  }

  void rewind() {
    change([&](Store& store) { store.rewind(*asked_.world, asked_.when, asked_.as); });
    const std::string name = asked_.as.value_or(*asked_.world);
    const Snapshot state = archive_.read(name);
    report_.summary.push_back(
        std::format("World '{}' goes on from tick {}{}", name, state.tick(),
                    asked_.as ? " of '" + *asked_.world + "'" : ". Its old history is kept"));
    answer({{"world", name}, {"tick", state.tick()}, {"hash", hex(state.hash())}});
  }

  void migrate() {
    if (const auto first = archive_.setting("game"); first && *first != game_->identity) {
      throw Error{Code::invalid_argument, "the store '" + store_name() + "' was started with " +
                                              archive_.setting("game description").value_or(*first) +
                                              ", not " + game_->description + ". Name a version of that one"};
    }
    MigrationReport done;
    if (asked_.dry_run) {
      done = archive_.plan_migration(game_->game, allowed_loss(arguments_));
    } else {
      change([&](Store& store) { done = store.migrate(); });
    }
    for (const MigrationChange& found : done.changes) report_.summary.push_back(to_string(found));
    answer({{"dry_run", asked_.dry_run},
            {"worlds", done.worlds},
            {"profiles", done.profiles},
            {"changes", report_.summary}});
    const std::string moved = moved_by(done);
    report_.summary.push_back(moved.empty()    ? "Every world has these rules already"
                              : asked_.dry_run ? "Would move " + moved + ". Nothing was written"
                                               : "Moved " + moved);
  }

  void verify() {
    const Verification found = archive_.verify();
    report_.summary = found.problems;
    report_.summary.push_back("Checked " + count_of(found.worlds, "world") + ", " +
                              count_of(found.snapshots, "snapshot") + " and " +
                              count_of(found.states, "state"));
    if (!found.problems.empty())
      report_.error =
          "the store '" + store_name() + "' is damaged in " + count_of(found.problems.size(), "place");
    answer({{"worlds", found.worlds},
            {"snapshots", found.snapshots},
            {"states", found.states},
            {"problems", found.problems}});
  }

  void copy() {
    archive_.copy_to(*asked_.target);
    const std::vector<std::string> names = Archive{*asked_.target}.names();
    report_.summary.push_back("Copied " + count_of(names.size(), "world") + " to " +
                              shown_location(*asked_.target));
    answer({{"worlds", names}});
  }

  void erase() {
    change([&](Store& store) { store.erase(*asked_.world); });
    report_.summary.push_back("Deleted world '" + *asked_.world + "' and its history");
    answer({{"world", *asked_.world}});
  }

 private:
  std::string store_name() const { return shown_location(*arguments_.store); }

  void answer(Json json) {
    if (report_.error) json["error"] = *report_.error;
    report_.json = line_of(json) + "\n";
  }

  void change(FunctionRef<void(Store&)> work) {
    Host host{1};
    Store store{*arguments_.store,
                host,
                game_ ? game_->game : Game{},
                {.loss = allowed_loss(arguments_),
                 .on_notice = [&](const std::string& notice) { console_.warn(notice); }}};
    work(store);
    store.close();
  }

  const std::optional<LoadedGame>& game_;
  const Arguments& arguments_;
  const StoreArguments& asked_;
  const Console& console_;
  Report& report_;
  Archive archive_;  ///< Opening it refuses a store that is not there, which a `Store` would make.
};

}  // namespace

void use_store(const std::optional<LoadedGame>& game, const Arguments& arguments, const Console& console,
               Report& report) {
  StoreCommands commands{game, arguments, console, report};
  if (arguments.command == Command::dump) commands.dump();
  if (arguments.command == Command::log) commands.log();
  if (arguments.command == Command::replay) commands.replay();
  if (arguments.command == Command::rewind) commands.rewind();
  if (arguments.command == Command::migrate) commands.migrate();
  if (arguments.command == Command::verify) commands.verify();
  if (arguments.command == Command::copy) commands.copy();
  if (arguments.command == Command::erase) commands.erase();
}

}  // namespace orrery::cli

/// The main jobs of the `orrery` program, at their usual size and at ten times that.

#include <format>
#include <iterator>

#include "job.hpp"
#include "rows.hpp"
#include "support/files.hpp"

namespace bench {
namespace {

using orrery::test::TempDir;
using orrery::test::write_file;
using std::to_string;

const std::string arena = ORRERY_SOURCE_DIR "/examples/arena";
const std::string rocket = ORRERY_SOURCE_DIR "/examples/models/rocket.glb";

/// Named, drawn entities in families of ten.
std::string scene_of(int entities) {
  std::string text = R"({"entities": [)";
  for (int at = 0; at < entities; ++at) {
    std::format_to(std::back_inserter(text),
                   R"({}{{"name": "e{}", "parent": {}, "components": {{"Drawn": {{}},)"
                   R"( "Transform": {{"position": [{}, 0, {}]}}}}}})",
                   at > 0 ? ",\n" : "", at, at % 10 == 0 ? "null" : std::format(R"("e{}")", at - at % 10),
                   at % 317, at / 317);
  }
  return text + "]}";
}

/// Each agent sends its neighbour a signal ten times a second.
std::string ring_of(int agents) {
  return std::format(R"(
    signal "Wake" {{}}
    signal "Ping" {{}}
    agent "Link" {{
      state = {{ next = entity(), pings = u32() }},
      on_start = function(self) self:every(0.1, "Wake") end,
      on = {{
        Wake = function(self) if self.state.next then self:send(self.state.next, "Ping") end end,
        Ping = function(self) self.state.pings = self.state.pings + 1 end,
      }},
    }}
    on_start(function(world)
      local last
      for _ = 1, {} do last = world:spawn {{ Link = {{ next = last }} }} end
    end))",
                     agents);
}

/// As many components, each with a system and a prefab.
std::string rules_of(int components) {
  std::string text;
  for (int at = 0; at < components; ++at) {
    std::format_to(std::back_inserter(text), R"(
      component "C{0}" {{ n = u32() }}
      prefab "P{0}" {{ C{0} = {{}} }}
      system "s{0}" {{ write = "C{0}", each = function(_, c) c.n = c.n + 1 end }}
      on_start(function(world) world:spawn("P{0}") end))",
                   at);
  }
  return text;
}

Cost run_written(const std::string& name, const std::string& text, int ticks) {
  const TempDir folder;
  write_file(folder / name, text);
  return Job{{"run", folder / name, "--ticks", to_string(ticks), "--threads", "1"}}.finish();
}

Cost serve(int bots) {
  const TempDir folder;
  Job server{{"serve", arena, "--listen", "127.0.0.1:0", "--store", folder / "arena.db", "--threads", "1"}};
  Job{{"bots", server.link(), "--bots", to_string(bots), "--for", "5"}}.finish();
  server.interrupt();
  return server.finish();
}

void compare(Report& report, const std::string& work, int usual, const std::function<Cost(int)>& job,
             int samples = 5) {
  std::vector<Cost> smalls;
  std::vector<Cost> larges;
  for (int sample = 0; sample < samples; ++sample) {
    smalls.push_back(job(usual));
    larges.push_back(job(10 * usual));
  }
  const Cost small = median_of(smalls, &Cost::nanoseconds);
  const Cost large = median_of(larges, &Cost::nanoseconds);
  const std::string peer = "for " + grouped(usual);
  const std::string size = grouped(std::size_t{10} * usual);
  report.time(std::vformat(work, std::make_format_args(size)), {"", large.nanoseconds},
              {peer, small.nanoseconds}, Must{10});
  report.memory("… peak memory", large.bytes, {peer, small.bytes}, Must{10});
}

}  // namespace

void tenfold_rows(Report& report) {
  const TempDir folder;
  compare(
      report, "The demo, with {} worlds", 64,
      [&](int worlds) {
        return Job{{"run", rocket, "--worlds", to_string(worlds), "--threads", "1", "--store",
                    folder / (to_string(worlds) + " heaps.db"), "--picture", folder / "heaps.png"}}
            .finish();
      },
      1);
  compare(report, "Run a scene of {} entities", 20'000,
          [](int entities) { return run_written("scene.json", scene_of(entities), 300); });
  compare(
      report, "Run a world of {} Lua agents", 2000,
      [](int agents) { return run_written("game.lua", ring_of(agents), 120); }, 9);
  compare(report, "Run a game of {} components and systems", 100,
          [](int components) { return run_written("game.lua", rules_of(components), 300); });
  compare(report, "Sweep the arena over {} seeds", 8, [](int seeds) {
    const TempDir results;
    return Job{
        {"sweep", arena, "--seeds", to_string(seeds), "--threads", "1", "--out", results / "sweep.csv"}}
        .finish();
  });
  compare(report, "Serve the arena to {} bots, with a store", 16, serve, 1);

  const auto store = [&](int ticks) { return (folder / (to_string(ticks) + " ticks.db")).string(); };
  compare(report, "Keep an arena for {} ticks", 1800, [&](int ticks) {
    std::filesystem::remove(store(ticks));
    return Job{{"run", arena, "--ticks", to_string(ticks), "--threads", "1", "--store", store(ticks)}}
        .finish();
  });
  compare(report, "Verify those {} ticks", 1800,
          [&](int ticks) { return Job{{"verify", store(ticks)}}.finish(); });
  compare(report, "Replay those {} ticks", 1800,
          [&](int ticks) { return Job{{"replay", store(ticks), "--game", arena}}.finish(); });
  compare(report, "Print the log of those {} ticks", 1800,
          [&](int ticks) { return Job{{"log", store(ticks)}}.finish(); });
}

}  // namespace bench

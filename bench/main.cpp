#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <limits>

#include <orrery/core/workers.hpp>

#include "rows.hpp"

namespace {

using namespace bench;

struct Group {
  std::string name;
  std::function<void(Report&)> run;
};

std::function<void(Report&)> at_both_sizes(void (*rows)(Report&, std::size_t)) {
  return [rows](Report& report) {
    rows(report, 10'000);
    rows(report, 1'000'000);
  };
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<Group> groups = {
      {"iterate", at_both_sizes(iterate)},
      {"archetypes", at_both_sizes(iterate_archetypes)},
      {"spawn", at_both_sizes(spawn)},
      {"despawn", at_both_sizes(despawn)},
      {"add", at_both_sizes(add_and_remove)},
      {"get", at_both_sizes(get_by_id)},
      {"threads", at_both_sizes(two_threads)},
      {"fork", fork_world},
      {"snapshot", snapshot_and_step},
      {"scattered", find_scattered_changes},
      {"clustered", find_clustered_changes},
      {"compile", compile_first_program},
      {"bytes", count_bytes},
      {"resident", count_entity_bytes},
      {"make", make_worlds},
      {"step", step_worlds},
      {"scale", scale_worlds},
      {"agents", signal_agents},
      {"script", move_in_lua},
      {"store", keep_worlds},
      {"cluster", share_a_store},
      {"network", network_rows},
      {"physics", simulate_bodies},
      {"sync", sync_instances},
      {"frame", whole_frames},
      {"editor", editor_rows},
      {"tenfold", tenfold_rows},
  };
  const std::vector<std::string> wanted(argv + 1, argv + argc);
  for (const std::string& name : wanted) {
    if (std::ranges::count(groups, name, &Group::name) > 0) continue;
    std::cerr << "There are no rows '" << name << "'. Give none, to run all, or some of:";
    for (const Group& group : groups) std::cerr << ' ' << group.name;
    std::cerr << '\n';
    return 2;
  }

  // Orrery reuses the memory that it frees. With these the peers do too, and pay for no fresh pages.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());

  // Lavapipe's memory is a file in this folder. A desktop's is a tmpfs; elsewhere a disk would be timed too.
  std::error_code absent;
  if (std::filesystem::space("/dev/shm", absent).available > (8ULL << 30) && !absent)
    setenv("XDG_RUNTIME_DIR", "/dev/shm", 0);

  try {
    Report report;
    orrery::Workers one_thread{1};
    for (const Group& group : groups) {
      if (wanted.empty() || std::ranges::count(wanted, group.name) > 0)
        one_thread.run([&] { group.run(report); });
    }
    report.summary();
  } catch (const std::exception& error) {
    std::cerr << "The benchmark failed: " << error.what() << '\n';
    return 1;
  }
}

#pragma once

/// Each of these measures some rows. Those that take a size run at 10,000 and 1,000,000 entities.

#include "report.hpp"

namespace bench {

void iterate(Report& report, std::size_t size);
void iterate_archetypes(Report& report, std::size_t size);
void get_by_id(Report& report, std::size_t size);
void two_threads(Report& report, std::size_t size);

void spawn(Report& report, std::size_t size);
void despawn(Report& report, std::size_t size);
void add_and_remove(Report& report, std::size_t size);

void fork_world(Report& report);
void snapshot_and_step(Report& report);
void find_scattered_changes(Report& report);
void find_clustered_changes(Report& report);

void compile_first_program(Report& report);

void count_entity_bytes(Report& report);
void count_bytes(Report& report);
void make_worlds(Report& report);
void step_worlds(Report& report);
void scale_worlds(Report& report);

void signal_agents(Report& report);
void move_in_lua(Report& report);

void keep_worlds(Report& report);
void share_a_store(Report& report);

/// Both of the next two, if Colyseus is installed.
void network_rows(Report& report);
void encode_moves(Report& report);
void serve_bots(Report& report);

void simulate_bodies(Report& report);

void sync_instances(Report& report);
void whole_frames(Report& report);

void tenfold_rows(Report& report);

/// Both of the next two.
void editor_rows(Report& report);
void edit_scenes(Report& report);
void frames_with_tabs(Report& report);

}  // namespace bench

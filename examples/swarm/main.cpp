// A compute pass moves 100,000 sprites among balls that Jolt moves. The sprites go up to the GPU once.
//
//     swarm view
//     swarm run --ticks 300 --picture swarm.png

#include <orrery/main.hpp>

#include "swarm.hpp"

int main(int argc, char** argv) { return orrery::main(swarm::make_game(), argc, argv); }

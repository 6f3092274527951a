#include <memory>

#include <orrery/orrery.hpp>

struct Count {
  int value;
};
struct Socket {
  std::unique_ptr<int> descriptor;
};
struct Borrowed {
  int* target;
};

void make_mistakes(orrery::Game& game) {
  orrery::World world{game};
  world.spawn(Count{});
#ifdef MOVE_ONLY
  world.spawn(Socket{});
#endif
#ifdef POINTER_FIELD
  world.spawn(Borrowed{});
#endif
#ifdef MUTABLE_SYSTEM
  game.system("count", [calls = 0](Count& count) mutable { count.value = ++calls; });
#endif
#ifdef WRITE_SNAPSHOT
  world.snapshot().each([](Count& count) { ++count.value; });
#endif
}

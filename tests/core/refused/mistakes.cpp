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

struct Tree {
  std::vector<Tree> branches;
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
#ifdef RECURSIVE
  world.spawn(Tree{});
#endif
#ifdef AUTO_PARAMETER
  world.each([](auto& count) { ++count.value; });
#endif
#ifdef PATCH_A_COPY
  world.patch(world.spawn(Count{}), [](Count count) { ++count.value; });
#endif
#ifdef MUTABLE_SYSTEM
  game.system("count", [calls = 0](Count& count) mutable { count.value = ++calls; });
#endif
#ifdef WRITE_SNAPSHOT
  world.snapshot().each([](Count& count) { ++count.value; });
#endif
}

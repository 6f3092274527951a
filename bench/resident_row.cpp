#include "resident.hpp"
#include "rows.hpp"
#include "workload.hpp"

namespace bench {
namespace {

template <class Subject>
double overhead(Subject subject) {
  constexpr std::size_t size = 1'000'000;
  const double before = resident_bytes();
  populate(subject, size);
  return (resident_bytes() - before) / size - sizeof(Position) - sizeof(Velocity);
}

}  // namespace

void count_entity_bytes(Report& report) {
  report.bytes("Bytes an entity beyond its components, 1,000,000", overhead(orrery::World{orrery::Game{}}),
               {"EnTT", overhead(entt::registry{})}, Must{24});
}

}  // namespace bench

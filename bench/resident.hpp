#pragma once

#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include <orrery/core/workers.hpp>

namespace bench {

/// Of the whole process, once it has given back what it keeps for reuse.
inline double resident_bytes() {
  orrery::release_spare_memory();
  malloc_trim(0);
  double mapped = 0;
  double resident = 0;
  std::ifstream{"/proc/self/statm"} >> mapped >> resident;
  return resident * getpagesize();
}

}  // namespace bench

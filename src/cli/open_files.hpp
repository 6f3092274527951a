#pragma once

#include <sys/resource.h>

namespace orrery::cli {

/// The usual soft limit of 1,024 open files is too few for a server's sockets.
inline void allow_most_open_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace orrery::cli

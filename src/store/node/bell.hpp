#pragma once

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <system_error>

namespace orrery::store {

/// Wakes one thread that also waits for a socket. Any thread may ring it.
class Bell {
 public:
  Bell() {
    if (descriptor_ < 0) throw std::system_error{errno, std::generic_category(), "eventfd"};
  }
  ~Bell() { close(descriptor_); }
  Bell(const Bell&) = delete;
  Bell& operator=(const Bell&) = delete;

  void ring() const { eventfd_write(descriptor_, 1); }

  /// A negative socket is none.
  void wait(int socket, std::chrono::steady_clock::duration longest) const {
    std::array<pollfd, 2> sources{{{descriptor_, POLLIN, 0}, {socket, POLLIN, 0}}};
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(longest).count();
    poll(sources.data(), sources.size(), std::max(0, static_cast<int>(milliseconds)));
    eventfd_t rings = 0;
    eventfd_read(descriptor_, &rings);
  }

 private:
  int descriptor_ = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
};

}  // namespace orrery::store

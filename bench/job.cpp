#include "job.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <format>
#include <fstream>
#include <system_error>
#include <thread>

namespace bench {
namespace {

using namespace std::chrono_literals;
using orrery::test::read_file;

/// The peak that `wait4` gives would count this process's own memory too.
double peak_bytes(pid_t id) {
  std::ifstream status{std::format("/proc/{}/status", id)};
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

double nanoseconds_in(timeval time) {
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_usec) * 1e3;
}

}  // namespace

Job::Job(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), ORRERY_PROGRAM);
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (folder_ / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int error = posix_spawn(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error{error, std::generic_category(), "cannot run " + arguments[0]};
}

Job::~Job() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::string Job::link() const {
  for (int tries = 0; tries < 1000; ++tries, std::this_thread::sleep_for(10ms)) {
    const std::string said = read_file(folder_ / "out");
    const std::size_t start = said.find("http://");
    const std::size_t end = said.find_first_of(" \n", start);
    if (end != std::string::npos) return said.substr(start, end - start);
  }
  throw std::runtime_error{"the server did not start: " + read_file(folder_ / "err")};
}

void Job::interrupt() const { kill(id_, SIGINT); }

Cost Job::finish() {
  double bytes = 0;
  int status = -1;
  rusage usage{};
  for (; wait4(id_, &status, WNOHANG, &usage) == 0; std::this_thread::sleep_for(2ms))
    bytes = std::max(bytes, peak_bytes(id_));
  id_ = 0;
  if (status != 0) throw std::runtime_error{"orrery failed: " + read_file(folder_ / "err")};
  return {nanoseconds_in(usage.ru_utime) + nanoseconds_in(usage.ru_stime), bytes};
}

}  // namespace bench

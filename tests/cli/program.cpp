#include "cli/program.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <map>
#include <sstream>
#include <system_error>
#include <utility>

#include <orrery/core/bytes.hpp>

#include "core/schema/binary.hpp"

namespace orrery::test {
namespace {

void require(bool worked) {
  if (!worked) throw std::system_error{errno, std::generic_category(), "cannot run a program"};
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

void read_ready(const pollfd& polled, int& stream, std::string& text) {
  if (polled.revents == 0) return;
  char part[4096];
  const ssize_t size = read(stream, part, sizeof part);
  if (size > 0) {
    text.append(part, size);
  } else {
    close(std::exchange(stream, -1));
  }
}

std::map<std::string, std::uint64_t> file_hashes(const std::filesystem::path& folder) {
  std::map<std::string, std::uint64_t> hashes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
    // A SQLite that fails leaves these two, and neither holds data.
    const std::string name = entry.path();
    if (name.ends_with("-shm") || (name.ends_with("-wal") && entry.file_size() == 0)) continue;
    hashes[name] = entry.is_regular_file() ? hash_text(read_file(entry.path())) : 0;
  }
  return hashes;
}

}  // namespace

Process::Process(const std::filesystem::path& folder, const std::string& command,
                 const Surroundings& surroundings) {
  std::istringstream line{command};
  std::vector<std::string> words{std::istream_iterator<std::string>{line}, {}};
  words[0] = std::filesystem::path{ORRERY_PROGRAMS} / words[0];
  std::vector<std::string> environment = surroundings.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(environment);

  int out[2];
  int err[2];
  const winsize window{24, 80, 0, 0};
  require(pipe2(out, O_CLOEXEC) == 0);
  require((surroundings.terminal ? openpty(&err[0], &err[1], nullptr, nullptr, &window)
                                 : pipe2(err, O_CLOEXEC)) == 0);
  if (!surroundings.terminal) fcntl(err[0], F_SETPIPE_SZ, 1 << 20);  // For the log of a server.
  id_ = fork();
  require(id_ >= 0);
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
    if (const rlimit limit{surroundings.max_file_bytes, surroundings.max_file_bytes}; limit.rlim_max > 0) {
      std::signal(SIGXFSZ, SIG_IGN);
      setrlimit(RLIMIT_FSIZE, &limit);
    }
    dup2(out[1], STDOUT_FILENO);
    dup2(err[1], STDERR_FILENO);
    if (chdir(folder.c_str()) == 0) execve(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  close(out[1]);
  close(err[1]);
  out_ = out[0];
  err_ = err[0];
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGKILL);
  wait();
}

bool Process::read_more() {
  if (out_ < 0 && err_ < 0) return false;
  pollfd streams[] = {{out_, POLLIN, 0}, {err_, POLLIN, 0}};
  poll(streams, 2, -1);
  read_ready(streams[0], out_, outcome_.out);
  read_ready(streams[1], err_, outcome_.err);
  return true;
}

std::string Process::first_line() {
  while (outcome_.out.find('\n') == std::string::npos && read_more());
  return outcome_.out.substr(0, outcome_.out.find('\n'));
}

void Process::wait_for(const std::string& text, int times) {
  for (std::size_t from = 0; times > 0; --times) {
    while (outcome_.err.find(text, from) == std::string::npos) {
      if (!read_more()) return;
    }
    from = outcome_.err.find(text, from) + text.size();
  }
}

void Process::signal(int number) const {
  if (id_ > 0) kill(id_, number);
}

Outcome Process::wait() {
  while (read_more());
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome_;
}

ProgramTest::ProgramTest() {
  std::filesystem::copy_file(ORRERY_SOURCE_DIR "/examples/models/rocket.glb", folder / "rocket.glb");
}

std::string ProgramTest::json_of(const std::string& command) const {
  const Outcome outcome = run(command + " --json");
  EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
  return outcome.out;
}

void ProgramTest::expect_refusal(const std::string& command, int status,
                                 const std::vector<std::string>& words,
                                 const Surroundings& surroundings) const {
  const auto before = file_hashes(folder.path());
  const Outcome outcome = run(command, surroundings);
  SCOPED_TRACE(command + "\n" + outcome.err);
  EXPECT_EQ(outcome.status, status);
  for (const std::string& word : words) EXPECT_NE(outcome.err.find(word), std::string::npos) << word;
  EXPECT_EQ(file_hashes(folder.path()), before);
}

}  // namespace orrery::test

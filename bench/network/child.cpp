#include "child.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace bench {
namespace {

const std::string colyseus_folder = ORRERY_SOURCE_DIR "/bench/colyseus/";

}  // namespace

Child::Child(const std::vector<std::string>& command) {
  std::vector<char*> words;
  for (const std::string& word : command) {
    words.push_back(const_cast<char*>(word.c_str()));
    name_ += (name_.empty() ? "" : " ") + word;
  }
  words.push_back(nullptr);

  int ends[2] = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::system_error{errno, std::generic_category(), "socketpair"};
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  const int error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error{error, std::generic_category(), "cannot run " + name_};
  }
  stream_ = fdopen(ends[0], "r");
}

Child::~Child() {
  std::fclose(stream_);
  waitpid(id_, nullptr, 0);
}

double Child::ask(const std::string& line) {
  const std::string sent = line + "\n";
  send(fileno(stream_), sent.data(), sent.size(), MSG_NOSIGNAL);
  char answer[64];
  if (std::fgets(answer, sizeof answer, stream_) == nullptr)
    throw std::runtime_error{name_ + " failed at: " + line};
  return std::stod(answer);
}

double Child::cpu_nanoseconds() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(id_, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error{name_ + " has ended"};
  }
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

std::vector<std::string> colyseus(const std::string& script, const std::vector<std::string>& arguments) {
  std::vector<std::string> command{"env", "NODE_ENV=production", "node", "--no-warnings",
                                   colyseus_folder + script};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

bool colyseus_is_installed() {
  return std::filesystem::exists(colyseus_folder + "node_modules/@colyseus/core");
}

}  // namespace bench

#pragma once

#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace orrery::test {

/// Runs the current test again in a new process, where `Child::folder()` tells it to play the other part:
///
///     if (const auto folder = Child::folder()) { ...; return; }
///     const TempDir dir;
///     EXPECT_TRUE(Child{dir.path()}.passes());
class Child {
 public:
  /// Empty in the parent.
  static std::optional<std::filesystem::path> folder() {
    const char* given = std::getenv("ORRERY_TEST_CHILD");
    return given ? std::optional<std::filesystem::path>{given} : std::nullopt;
  }

  explicit Child(const std::filesystem::path& shared_folder) {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    std::string program = std::filesystem::read_symlink("/proc/self/exe");
    std::string filter = std::string{"--gtest_filter="} + test.test_suite_name() + "." + test.name();
    std::string brief = "--gtest_brief=1";
    char* arguments[] = {program.data(), filter.data(), brief.data(), nullptr};
    std::string role = "ORRERY_TEST_CHILD=" + shared_folder.string();
    std::vector<char*> environment{role.data()};
    for (char** variable = environ; *variable; ++variable) {
      if (!std::string_view{*variable}.starts_with("GTEST_")) environment.push_back(*variable);
    }
    environment.push_back(nullptr);
    const int failure = posix_spawn(&id_, program.c_str(), nullptr, nullptr, arguments, environment.data());
    if (failure != 0) throw std::system_error{failure, std::generic_category(), program};
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill(); }

  bool running() { return !reap(WNOHANG); }
  /// Waits for its end.
  bool passes() { return reap(0) && status_ == 0; }
  void signal(int number) const {
    if (id_ != 0) ::kill(id_, number);
  }
  /// Sends SIGKILL and waits.
  void kill() {
    if (id_ != 0) ::kill(id_, SIGKILL);
    reap(0);
  }

 private:
  bool reap(int options) {
    if (id_ != 0 && waitpid(id_, &status_, options) == id_) id_ = 0;
    return id_ == 0;
  }

  pid_t id_ = 0;
  int status_ = -1;
};

}  // namespace orrery::test

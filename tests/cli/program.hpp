#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "support/files.hpp"

namespace orrery::test {

struct Surroundings {
  std::vector<std::string> environment = {};  ///< "NAME=VALUE", added to the test's own.
  bool terminal = false;                      ///< Standard error is one.
  std::uint64_t max_file_bytes = 0;           ///< A write past this fails, as on a full disk. 0 is no limit.
};

struct Outcome {
  int status = 0;  ///< 128 and the signal's number, if one ended the program.
  std::string out;
  std::string err;
};

/// One of the built programs, or another by its whole path, running in `folder`. File permissions bind it,
/// even under root.
class Process {
 public:
  /// `command` is split at spaces.
  Process(const std::filesystem::path& folder, const std::string& command,
          const Surroundings& surroundings = {});
  /// Kills the program if it still runs.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Waits for the first line of standard output.
  std::string first_line();
  /// Waits until standard error has held `text` this many times.
  void wait_for(const std::string& text, int times);
  void signal(int number) const;
  Outcome wait();

 private:
  /// False once both streams have ended.
  bool read_more();

  pid_t id_ = 0;
  int out_ = -1;
  int err_ = -1;
  Outcome outcome_;
};

/// Runs programs in a folder that starts with the demo's model, as rocket.glb.
class ProgramTest : public testing::Test {
 protected:
  ProgramTest();

  Outcome run(const std::string& command, const Surroundings& surroundings = {}) const {
    return Process{folder.path(), command, surroundings}.wait();
  }
  /// The standard output of a command that must succeed, with `--json` added.
  std::string json_of(const std::string& command) const;
  /// The command must exit with `status`, say each of `words`, and leave every file as it was.
  void expect_refusal(const std::string& command, int status, const std::vector<std::string>& words,
                      const Surroundings& surroundings = {}) const;

  TempDir folder;
};

}  // namespace orrery::test

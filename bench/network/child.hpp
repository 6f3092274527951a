#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>
#include <vector>

namespace bench {

/// A program that answers each line of its standard input with a number, and exits at that input's end.
class Child {
 public:
  explicit Child(const std::vector<std::string>& command);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  double ask(const std::string& line);
  /// Of all its threads, in the program and in the kernel.
  double cpu_nanoseconds() const;

 private:
  std::string name_;
  pid_t id_ = 0;
  std::FILE* stream_ = nullptr;
};

/// The command that runs a script of bench/colyseus.
std::vector<std::string> colyseus(const std::string& script, const std::vector<std::string>& arguments = {});
bool colyseus_is_installed();

}  // namespace bench

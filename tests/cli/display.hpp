#pragma once

#include <functional>
#include <memory>

#include <orrery/scene/image.hpp>

#include "cli/program.hpp"

namespace orrery::test {

/// An X server of the test's own, with a window manager, and real mouse and key events.
class Display {
 public:
  /// The Debian packages that this needs and the machine lacks.
  static std::string missing_packages();

  Display();
  ~Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;

  Surroundings surroundings() const {
    return {{"DISPLAY=" + name_, "XDG_CONFIG_HOME=" + folder_.path().string()}};
  }
  /// Runs xdotool, and returns the first line of its output.
  std::string tool(const std::string& arguments) const;
  Image screen() const;
  /// Whether the screen shows this picture anywhere.
  bool shows(const Image& picture) const;

 private:
  TempDir folder_;
  Process server_;
  std::string name_;
  std::unique_ptr<Process> manager_;
};

/// Asks until it holds, for at most a minute.
bool eventually(const std::function<bool()>& holds);

}  // namespace orrery::test

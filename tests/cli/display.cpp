#include "cli/display.hpp"

#include <arpa/inet.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

namespace orrery::test {

std::string Display::missing_packages() {
  std::string missing;
  for (const auto& [program, package] :
       {std::pair{"Xvfb", "xvfb"}, {"openbox", "openbox"}, {"xdotool", "xdotool"}}) {
    if (!std::filesystem::exists(std::string{"/usr/bin/"} + program)) missing += std::string{" "} + package;
  }
  return missing;
}

Display::Display()
    : server_{folder_.path(),
              "/usr/bin/Xvfb -displayfd 1 -nolisten tcp -nocursor -noreset -screen 0 800x600x24 -fbdir ."},
      name_{":" + server_.first_line()} {
  if (name_ == ":") throw std::runtime_error{"Xvfb did not start: " + server_.wait().err};
  manager_ = std::make_unique<Process>(folder_.path(), "/usr/bin/openbox --sm-disable", surroundings());
  // It can miss a window that opens while it starts, so it must have answered a request first.
  const auto answers = [&] {
    tool("set_num_desktops 7");
    return tool("get_num_desktops") == "7";
  };
  if (!eventually(answers)) throw std::runtime_error{"openbox did not start"};
}

Display::~Display() {
  manager_.reset();
  server_.signal(SIGTERM);  // So that it removes its socket.
  server_.wait();
}

std::string Display::tool(const std::string& arguments) const {
  const std::string out = Process{folder_.path(), "/usr/bin/xdotool " + arguments, surroundings()}.wait().out;
  return out.substr(0, out.find('\n'));
}

Image Display::screen() const {
  // The XWD format: a header of big-endian words, 12 bytes for each colour of a table, and pixels as BGRX.
  const std::string file = read_file(folder_ / "Xvfb_screen0");
  const auto word = [&](std::size_t number) {
    std::uint32_t value = 0;
    std::memcpy(&value, &file.at(4 * number), sizeof value);
    return ntohl(value);
  };
  const auto pixels = file.begin() + word(0) + 12 * word(19);
  Image image{word(4), word(5), {pixels, pixels + 4 * word(4) * word(5)}};
  for (std::size_t at = 0; at < image.rgba.size(); at += 4) std::swap(image.rgba[at], image.rgba[at + 2]);
  return image;
}

bool Display::shows(const Image& picture) const {
  const Image whole = screen();
  const auto is_at = [&](std::size_t left, std::size_t top) {
    for (std::size_t y = 0; y < picture.height; ++y) {
      for (std::size_t x = 0; x < picture.width; ++x) {
        const std::uint8_t* seen = &whole.rgba[4 * ((top + y) * whole.width + left + x)];
        const std::uint8_t* rgb = &picture.rgba[4 * (y * picture.width + x)];
        if (std::abs(seen[0] - rgb[0]) + std::abs(seen[1] - rgb[1]) + std::abs(seen[2] - rgb[2]) > 3)
          return false;
      }
    }
    return true;
  };
  for (std::size_t top = 0; top + picture.height <= whole.height; ++top) {
    for (std::size_t left = 0; left + picture.width <= whole.width; ++left) {
      if (is_at(left, top)) return true;
    }
  }
  return false;
}

bool eventually(const std::function<bool()>& holds) {
  using namespace std::chrono_literals;
  const auto end = std::chrono::steady_clock::now() + 60s;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(20ms);
  }
  return true;
}

}  // namespace orrery::test

#pragma once

#include <cstdint>
#include <vector>

namespace orrery {

/// Pixels in sRGB, four bytes each (red, green, blue, alpha), in rows from the top.
struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint8_t> rgba;

  friend bool operator==(const Image&, const Image&) = default;
};

}  // namespace orrery

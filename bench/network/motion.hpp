#pragma once

/// The moves that both sides of the network's rows replay.

#include <cstdint>
#include <filesystem>
#include <vector>

namespace bench::network {

struct Position {
  float x, y, z;
};
struct Label {
  std::uint16_t number;
};

/// Each axis runs from minus half of this to half.
inline constexpr float room_width = 1024;
/// Within it a player has a tenth of the entities.
inline constexpr float view_distance = 264;

struct Frame {
  std::vector<std::uint32_t> moved;  ///< Labels, rising.
  std::vector<Position> places;
  /// Pairs of a player and a label.
  std::vector<std::uint32_t> shown;
  std::vector<std::uint32_t> hidden;
};

struct Motion {
  /// Entities follow curved paths of their own, at up to 2 to 10 m/s on each axis and 20 frames a second. In
  /// each frame a new random choice of `moving` of them takes a step. The first `viewers` are in the middle
  /// of the room.
  Motion(std::uint32_t entities, std::uint32_t moving, std::uint32_t viewers);

  /// Frame 0 places everything. The rest go forth and back, without end.
  const Frame& frame(std::size_t number) const;
  void write(const std::filesystem::path& file) const;

  static constexpr std::size_t frames_forth = 20;
  std::uint32_t size;
  std::uint32_t players;
  std::vector<Frame> frames;
  std::vector<Position> turning_places;  ///< Of all, after `frames_forth`.
};

bool sees(const Position& player, const Position& other);

}  // namespace bench::network

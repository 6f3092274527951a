#include "motion.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <numeric>
#include <random>
#include <utility>

namespace bench::network {
namespace {

constexpr float longest_swing = 50;

struct Swing {
  float at(int step) const { return centre + reach * std::sin(phase + turn * static_cast<float>(step)); }
  float centre, reach, phase, turn;
};

Frame change(const std::vector<Position>& before, const std::vector<Position>& after,
             const std::vector<std::uint32_t>& moved, std::uint32_t players) {
  Frame frame{moved, {}, {}, {}};
  for (const std::uint32_t label : moved) frame.places.push_back(after[label]);
  for (std::uint32_t player = 0; player < players; ++player) {
    for (std::uint32_t label = 0; label < after.size(); ++label) {
      const bool saw = !before.empty() && sees(before[player], before[label]);
      if (saw == sees(after[player], after[label])) continue;
      auto& list = saw ? frame.hidden : frame.shown;
      list.insert(list.end(), {player, label});
    }
  }
  return frame;
}

}  // namespace

bool sees(const Position& player, const Position& other) {
  const float x = other.x - player.x;
  const float y = other.y - player.y;
  const float z = other.z - player.z;
  return x * x + y * y + z * z <= view_distance * view_distance;
}

Motion::Motion(std::uint32_t entities, std::uint32_t moving, std::uint32_t viewers)
    : size(entities), players(viewers) {
  std::mt19937 random{size + moving};
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution{low, high}(random);
  };
  std::vector<std::array<Swing, 3>> paths(size);
  for (std::uint32_t label = 0; label < size; ++label) {
    const float edge = room_width / 2 - longest_swing - 1 - (label < players ? view_distance : 0);
    for (Swing& swing : paths[label]) {
      swing = {between(-edge, edge), between(5, longest_swing), between(0, 7), 0};
      swing.turn = between(2, 10) / swing.reach / 20;
    }
  }
  std::vector<int> steps(size);
  const auto places = [&] {
    std::vector<Position> all;
    all.reserve(size);
    for (std::uint32_t i = 0; i < size; ++i) {
      all.push_back({paths[i][0].at(steps[i]), paths[i][1].at(steps[i]), paths[i][2].at(steps[i])});
    }
    return all;
  };

  std::vector<std::uint32_t> everyone(size);
  std::iota(everyone.begin(), everyone.end(), 0);
  std::vector<Position> now = places();
  frames.push_back(change({}, now, everyone, players));
  std::vector<Frame> back;
  for (std::size_t number = 0; number < frames_forth; ++number) {
    std::vector<std::uint32_t> moved;
    std::ranges::sample(everyone, std::back_inserter(moved), moving, random);
    for (const std::uint32_t label : moved) ++steps[label];
    const std::vector<Position> before = std::exchange(now, places());
    frames.push_back(change(before, now, moved, players));
    back.push_back(change(now, before, moved, players));
  }
  frames.insert(frames.end(), back.rbegin(), back.rend());
  turning_places = now;
}

const Frame& Motion::frame(std::size_t number) const {
  return frames[number == 0 ? 0 : 1 + (number - 1) % (frames.size() - 1)];
}

void Motion::write(const std::filesystem::path& file) const {
  std::ofstream out{file, std::ios::binary};
  out.exceptions(std::ios::failbit | std::ios::badbit);
  // Each list is a count of 32-bit words, and those.
  const auto put = [&out]<class T>(const std::vector<T>& list) {
    const auto words = static_cast<std::uint32_t>(list.size() * sizeof(T) / 4);
    out.write(reinterpret_cast<const char*>(&words), 4);
    out.write(reinterpret_cast<const char*>(list.data()), std::streamsize{words} * 4);
  };
  put(std::vector{size, players, static_cast<std::uint32_t>(frames.size())});
  for (const Frame& one : frames) {
    put(one.moved);
    put(one.places);
    put(one.shown);
    put(one.hidden);
  }
}

}  // namespace bench::network

#pragma once

#include "passes.hpp"

namespace orrery::render {

/// A world as a renderer has it: the snapshot that it was last given, and what the GPU holds of it.
class ShownWorld {
 public:
  /// `name` is as in "cannot draw world 3".
  ShownWorld(std::string name, InstanceBuffer& instances, Uploader& uploader, Looks& looks, Passes own_passes)
      : passes{std::move(own_passes)},
        name_{std::move(name)},
        follower_{instances, uploader, looks},
        uploader_{uploader} {}

  void update(Snapshot world, float blend);
  /// Gives the uploader what changed, if there has been an `update`, and returns whether there has.
  bool follow(std::uint32_t stamp, Faults& faults);
  /// After the uploader has sent. Returns how many ran.
  std::size_t run_passes(FunctionRef<WGPUCommandEncoder()> encoder, Faults& faults);
  /// For records that something else has written.
  void touch() {
    ++version_;
    is_open_ = true;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Follower& follower() const { return follower_; }
  /// Whether it has ever been shown between two ticks.
  [[nodiscard]] bool blends() const { return blends_; }
  [[nodiscard]] bool may_mirror() const { return follower_.may_mirror() || is_open_; }
  /// Changes with anything but the camera that a picture of it depends on.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  struct Blending {
    std::uint32_t stamp = 0;
    float blend = 1;

    friend bool operator==(const Blending&, const Blending&) = default;
  };
  /// As a `SpanRecord` has it.
  [[nodiscard]] Blending blending() const;
  [[nodiscard]] Camera camera() const { return between(earlier_camera_, camera_, blend()); }
  [[nodiscard]] const Light& light() const { return light_; }

  Passes passes;

 private:
  void take(const Snapshot& now, std::uint32_t stamp, Faults& faults);
  /// From the snapshot that was followed before to the last one, which may be several ticks.
  [[nodiscard]] float blend() const;

  std::string name_;
  Follower follower_;
  const Uploader& uploader_;
  std::optional<Snapshot> waiting_;
  float waiting_blend_ = 1;
  bool blends_ = false;
  bool is_open_ = false;  ///< Something but the follower has written its records.

  std::optional<Game> game_;
  float tick_blend_ = 1;
  std::uint64_t ticks_apart_ = 0;  ///< 0 where there is nothing to blend from.
  std::uint32_t stamp_ = 0;
  Camera earlier_camera_;
  Camera camera_;
  Light light_;
  std::uint64_t changes_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace orrery::render

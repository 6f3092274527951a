/// Whole frames of the real editor, in an image.

#include <format>

#include <orrery/physics/physics.hpp>

#include "editor/ui/context.hpp"
#include "editor/ui/editor.hpp"
#include "editor/ui/picture.hpp"
#include "rows.hpp"
#include "support/files.hpp"

namespace bench {
namespace {

using namespace orrery;
using namespace orrery::editor;

constexpr int side = 32;
constexpr double seconds_of_a_frame = 1.0 / 60;

WorkspaceOptions options_in(const test::TempDir& folder) {
  Game game;
  add_physics(game);
  return {.game = game, .folder = folder.path(), .state_folder = folder / "state"};
}

/// Each tab has unsaved boxes, and has been shown.
class Tabs {
 public:
  explicit Tabs(std::size_t count) {
    Workspace& workspace = editor_.workspace();
    workspace.finish_loading();
    for (std::size_t tab = 0; tab < count; ++tab) {
      Document& document = tab == 0 ? *workspace.active() : workspace.create();
      document.edit("Fill", [](Draft& draft) {
        for (int at = 0; at < side * side; ++at) {
          const Transform place{2.0F * glm::vec3{at % side, 0, at / side}};
          draft.selection = {draft.world.spawn(Name{std::format("Box {}", at)}, place, Drawn{})};
        }
      });
      for (int frame = 0; frame < 6; ++frame) editor_.frame(seconds_of_a_frame);
    }
    workspace.flush_recovery();
  }

  /// With `orbits`, the viewport is drawn anew and the window painted. Without, the frame finds nothing to
  /// draw.
  void frame(bool orbits) {
    if (orbits) move_camera(editor_.workspace().active()->camera.value(), {0.001F, 0}, {0, 0}, 0);
    editor_.frame(seconds_of_a_frame);
    Renderer& renderer = editor_.context().renderer;
    if (renderer.stats().views != (orbits ? 1 : 0))
      throw std::runtime_error{"the editor drew the wrong views"};
    renderer.wait();
  }

 private:
  test::TempDir folder_;
  Editor editor_{options_in(folder_), {1280, 720}};
};

}  // namespace

void frames_with_tabs(Report& report) {
  report.note("Editor frames are 1280×720, with " + grouped(side * side) + " boxes in each tab");
  Tabs many{20};
  Tabs one{1};
  for (const bool orbits : {true, false}) {
    const Figures times =
        race({1, 21, orbits ? 2 : 100, Clock::wall},
             {{"20 tabs", [&] { many.frame(orbits); }}, {"one tab", [&] { one.frame(orbits); }}});
    report.time(orbits ? "An editor frame with 20 tabs, orbiting" : "An editor frame with 20 tabs, idle",
                times["20 tabs"], times["one tab"], orbits ? std::optional{Must{1.2}} : std::nullopt);
  }
}

}  // namespace bench

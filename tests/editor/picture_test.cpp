#include "editor/ui/picture.hpp"

#include <gtest/gtest.h>
#include <imgui.h>

#include <orrery/core/world.hpp>

#include "editor/model/workspace.hpp"
#include "support/files.hpp"

namespace orrery::editor {
namespace {

TEST(Picture, IsDrawnOnlyWhileAPanelShowsIt) {
  Game game;
  World world{game};
  const Entity box = world.spawn(Transform{}, Drawn{});
  Renderer renderer{std::make_shared<Assets>()};
  const test::TempDir folder;
  Workspace workspace{{.game = game, .folder = folder.path(), .state_folder = folder / "state"}};
  Context context{renderer, workspace};
  Picture picture{context};
  const std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> imgui{ImGui::CreateContext(),
                                                                     ImGui::DestroyContext};
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {200, 200};
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  const auto views_drawn = [&](bool shown) {
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({120, 120});
    ImGui::Begin("panel");
    if (shown) picture.show(world.snapshot(), Camera{});
    ImGui::End();
    ImGui::EndFrame();
    context.end_frame();
    renderer.frame();
    return renderer.stats().views;
  };

  EXPECT_EQ(views_drawn(true), 1U);
  EXPECT_EQ(picture.pick(picture.corner() + picture.size() / 2.0F), box);
  EXPECT_EQ(views_drawn(true), 0U);
  world.spawn(Transform{}, Drawn{});
  EXPECT_EQ(views_drawn(false), 0U);
  EXPECT_EQ(renderer.stats().worlds_synced, 0U);
  EXPECT_EQ(views_drawn(true), 1U);
}

}  // namespace
}  // namespace orrery::editor

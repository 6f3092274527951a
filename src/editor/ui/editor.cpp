#include "editor/ui/editor.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/panel_painter.hpp"
#include "editor/ui/shell.hpp"
#include "editor/ui/theme.hpp"
#include "editor/ui/widgets.hpp"
#include "render/inside.hpp"
#include "render/target.hpp"

namespace orrery::editor {
namespace {

/// ImGui takes a few frames to size and place what an event opened.
constexpr int frames_to_settle = 4;

using Gui = std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)>;

Gui make_gui(const Layout& layout) {
  Gui gui{ImGui::CreateContext(), ImGui::DestroyContext};
  ImGui::SetCurrentContext(gui.get());
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigDragClickToInputText = true;
  io.ConfigWindowsMoveFromTitleBarOnly = true;
  io.ConfigErrorRecoveryEnableAssert = false;
  io.ConfigErrorRecoveryEnableTooltip = false;
  gui->ConfigNavWindowingKeyNext = gui->ConfigNavWindowingKeyPrev = 0;  // Ctrl+Tab is for the tabs.
  add_font();
  if (!layout.floating_windows.empty()) ImGui::LoadIniSettingsFromMemory(layout.floating_windows.c_str());
  return gui;
}

/// A modifier that changes after a key was pressed waits for the next frame. Else a slow frame would take S
/// and the release of Ctrl together, and miss the shortcut.
void start_frame(ImGuiContext& gui) {
  ImVector<ImGuiInputEvent>& queue = gui.InputEventsQueue;
  ImGuiInputEvent* end = std::ranges::find_if(queue, [](const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Key && event.Key.Down && (event.Key.Key & ImGuiMod_Mask_) == 0;
  });
  end = std::find_if(end, queue.end(), [](const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Key && (event.Key.Key & ImGuiMod_Mask_) != 0;
  });
  const std::vector<ImGuiInputEvent> later{end, queue.end()};
  queue.shrink(static_cast<int>(end - queue.begin()));
  ImGui::NewFrame();
  for (const ImGuiInputEvent& event : later) queue.push_back(event);
}

std::shared_ptr<Assets> assets_of(Game& game) {
  if (!game.service<Assets>()) game.provide(std::make_shared<Assets>());
  return game.service<Assets>();
}

}  // namespace

struct Editor::Parts {
  Parts(WorkspaceOptions options, FunctionRef<TargetId(Renderer&)> add_target)
      : state_folder{options.state_folder},
        layout{Layout::load(state_folder)},
        kept_layout{layout},
        renderer{assets_of(options.game)},
        target{add_target(renderer)},
        workspace{std::move(options)} {
    renderer.on_fault([this](const Error& fault) { context.warn(fault.what()); });
  }

  void keep_layout() {
    if (std::exchange(ImGui::GetIO().WantSaveIniSettings, false))
      layout.floating_windows = ImGui::SaveIniSettingsToMemory();
    if (layout == kept_layout) return;
    kept_layout = layout;
    context.attempt([&] { layout.save(state_folder); });
  }

  void paint(bool is_resized) {
    const ImDrawData& data = *ImGui::GetDrawData();
    if (is_resized) painter.paint(data, target);  // Else the renderer's frame would show a blank window.
    renderer.frame();
    if (renderer.stats().views == 0 && !painter.differs(data)) return;
    painter.paint(data, target);
    render::Inside::target(renderer, target).present();
  }

  std::filesystem::path state_folder;
  Layout layout;
  Layout kept_layout;
  Renderer renderer;  ///< Before the workspace, whose threads may read the environment.
  TargetId target;
  Workspace workspace;
  Context context{renderer, workspace};
  Gui gui = make_gui(layout);
  PanelPainter painter{renderer};
  Shell shell{context, layout};
  float scale = 0;
  int busy_frames = frames_to_settle;
};

Editor::Editor(WorkspaceOptions options, const Window& window)
    : parts_{std::make_unique<Parts>(std::move(options),
                                     [&](Renderer& renderer) { return renderer.add_window(window); })} {}

Editor::Editor(WorkspaceOptions options, glm::uvec2 size)
    : parts_{std::make_unique<Parts>(
          std::move(options), [&](Renderer& renderer) { return renderer.add_image(size.x, size.y); })} {}

Editor::~Editor() {
  make_current();
  ImGui::GetIO().WantSaveIniSettings = true;
  parts_->keep_layout();
}

bool Editor::frame(double seconds, float display_scale) {
  Parts& own = *parts_;
  make_current();
  ImGuiIO& io = ImGui::GetIO();
  bool is_busy = !own.gui->InputEventsQueue.empty();
  own.context.attempt([&] { is_busy |= own.workspace.update(); });

  render::Target& canvas = render::Inside::target(own.renderer, own.target);
  const glm::uvec2 former_size = canvas.size();
  canvas.prepare();
  const bool is_resized = canvas.size() != former_size;
  io.DisplaySize = to_imgui(canvas.size());
  io.DeltaTime = std::max(static_cast<float>(seconds), 1e-6F);
  if (const float scale = display_scale * own.layout.zoom; std::exchange(own.scale, scale) != scale) {
    apply_theme(scale);
    is_busy = true;
  }

  start_frame(*own.gui);
  own.shell.draw(seconds);
  ImGui::Render();
  is_busy |= own.context.end_frame();
  own.paint(is_resized);
  if (!ImGui::IsAnyMouseDown()) own.keep_layout();
  own.busy_frames = is_busy || is_resized ? frames_to_settle : std::max(own.busy_frames - 1, 0);
  return own.busy_frames > 0;
}

void Editor::make_current() { ImGui::SetCurrentContext(parts_->gui.get()); }

void Editor::quit() {
  parts_->shell.files().quit();
  parts_->context.keep_awake();
}

bool Editor::has_quit() const { return parts_->shell.files().has_quit(); }
std::string Editor::title() const { return parts_->shell.title(); }
Image Editor::screenshot() { return parts_->renderer.read(parts_->target); }
Workspace& Editor::workspace() { return parts_->workspace; }
Context& Editor::context() { return parts_->context; }
Panels& Editor::panels() { return parts_->shell.panels(); }
Layout& Editor::layout() { return parts_->layout; }

}  // namespace orrery::editor

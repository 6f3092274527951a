#include "editor/ui/layout.hpp"

#include <fstream>
#include <sstream>

#include <glm/common.hpp>

#include <orrery/core/error.hpp>
#include <orrery/core/value.hpp>

#include "scene/scene_files.hpp"

namespace orrery::editor {
namespace {

constexpr const char* file_name = "layout.json";

}  // namespace

Layout Layout::load(const std::filesystem::path& state_folder) try {
  std::ostringstream json;
  json << std::ifstream{state_folder / file_name}.rdbuf();
  auto layout = from_json<Layout>(json.view());
  layout.window = glm::clamp(layout.window, glm::uvec2{320, 240}, glm::uvec2{8192});
  if (!(layout.zoom >= least_zoom && layout.zoom <= most_zoom)) layout.zoom = 1;
  for (const float size :
       {layout.hierarchy_width, layout.inspector_width, layout.library_height, layout.differences_height})
    if (!(size > 0 && size < 1000)) return {};
  return layout;
} catch (const Error&) {
  return {};
}

void Layout::save(const std::filesystem::path& state_folder) const {
  std::filesystem::create_directories(state_folder);
  scene::replace_file(state_folder / file_name, to_json(*this));
}

}  // namespace orrery::editor

#include <future>

#include <orrery/scene/scene_load.hpp>

#include "scene/reading.hpp"
#include "scene/scene_files.hpp"

namespace orrery {

using namespace scene;

namespace {

/// A "$schema" serves whoever edits the file by hand, so it stays when the file is replaced.
void keep_schema(std::string& json, const std::filesystem::path& replaced) try {
  std::string text = read_scene_file(replaced);
  if (text.find(R"("$schema")") == std::string::npos) return;
  const JsonDocument old{std::move(text)};
  if (const JsonValue* schema = old.root().find("$schema"))
    json.insert(json.find('{') + 1, "\n  \"$schema\": " + schema->dump() + ",");
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a file that is missing or damaged has none.
}

}  // namespace

Scene Scene::load(const Game& game, const std::filesystem::path& file) {
  return Scene{std::make_shared<const Contents>(Reading{game}.load(file))};
}

Scene Scene::parse(const Game& game, std::string_view json, const std::filesystem::path& folder) {
  return Scene{std::make_shared<const Contents>(Reading{game}.parse(json, folder))};
}

void Scene::save(const std::filesystem::path& file) const try {
  if (size() > max_scene_entities) throw Error{Code::limit, "it has over 1,000,000 entities; split it up"};
  const std::filesystem::path real = real_path(file);
  if (contents_->prefab_files.contains(real)) {
    throw Error{Code::invalid_argument, "the scene uses that file as a prefab; choose another name"};
  }
  std::string json = to_json(real.parent_path());
  keep_schema(json, real);
  if (json.size() > max_json_bytes) throw Error{Code::limit, "it would be over 256 MiB; split it up"};
  replace_file(real, json);
} catch (const Error& error) {
  throw Error{error.code(), "cannot save '" + file.string() + "': " + error.what()};
}

std::size_t Scene::size() const { return contents_->entities.size(); }
const std::vector<std::string>& Scene::warnings() const { return contents_->warnings; }

struct SceneLoad::Running {
  std::atomic<double> progress = 0;
  std::stop_source stop;
  std::shared_future<Scene> result;  ///< Last, since its destructor waits for the thread.

  Running() = default;
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() { stop.request_stop(); }
};

SceneLoad::SceneLoad(const Game& game, std::filesystem::path file) : running_(std::make_unique<Running>()) {
  // Made here, so that the types that the game knows do not depend on when the thread starts.
  auto reading = std::make_unique<Reading>(game, running_->stop.get_token(), &running_->progress);
  running_->result = std::async(std::launch::async, [reading = std::move(reading), file = std::move(file),
                                                     &progress = running_->progress]() mutable {
    const auto own = std::move(reading);  // Its text and its hold on assets end with the load.
    Scene scene{std::make_shared<const Contents>(own->load(file))};
    progress = 1;
    return scene;
  });
}

SceneLoad::SceneLoad(SceneLoad&& other) noexcept = default;
SceneLoad& SceneLoad::operator=(SceneLoad&& other) noexcept = default;
SceneLoad::~SceneLoad() = default;

double SceneLoad::progress() const { return running_->progress; }

bool SceneLoad::ready(std::chrono::milliseconds patience) const {
  return running_->stop.stop_requested() || running_->result.wait_for(patience) == std::future_status::ready;
}

void SceneLoad::cancel() const { running_->stop.request_stop(); }

Scene SceneLoad::get() const {
  if (running_->stop.stop_requested()) throw LoadCancelled{};
  return running_->result.get();
}

}  // namespace orrery

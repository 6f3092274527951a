#include "scene/reading.hpp"

#include <algorithm>
#include <mutex>

#include <orrery/scene/gpu_owned.hpp>

#include "core/schema/names.hpp"
#include "scene/already_started.hpp"
#include "scene/asset_fields.hpp"
#include "scene/asset_library.hpp"
#include "scene/file_reader.hpp"
#include "scene/scene_files.hpp"

namespace orrery::scene {
namespace {

namespace fs = std::filesystem;
using detail::quote;
using Form = JsonValue::Form;

/// How much of the progress lies before each step.
constexpr double assets_begin = 0.2;
constexpr double entities_begin = 0.8;
constexpr double entities_end = 0.99;

constexpr std::size_t max_warnings = 100;
constexpr std::size_t max_copied_bytes = std::size_t{512} << 20U;

Source parse_source(std::string shown, fs::path folder, FunctionRef<std::string()> text) {
  try {
    JsonDocument document{text()};
    return {std::move(shown), std::move(folder), std::move(document)};
  } catch (const Error& error) {
    const std::string_view cause = error.what();
    throw Error{error.code(),
                "cannot load " + shown + (cause.starts_with("line ") ? ", " : ": ") + error.what()};
  }
}

fs::path file_named_by(const JsonValue& path, const Source& source) {
  std::string text{path.text()};
  std::ranges::replace(text, '\\', '/');
  return (source.folder / text).lexically_normal();
}

void gather_assets(const JsonValue& json, const Type& type, std::set<std::string_view>& paths) {
  if (type.trivial) return;
  if (json.is(Form::text) && is_asset_id(type)) paths.insert(json.text());
  if (type.kind == Kind::optional) return gather_assets(json, *type.element, paths);
  for (const JsonValue& item : json) {
    const auto field = std::ranges::find(type.fields, item.key(), &Field::name);
    if (const Type* held = field != type.fields.end() ? field->type : type.element)
      gather_assets(item, *held, paths);
  }
}

/// Makes known what any scene may use, and gives the game `Assets` if it has none.
void prepare_for_scenes(Game game) {
  for (const Type* type :
       {&type_of<Name>(), &type_of<Transform>(), &type_of<Parent>(), &type_of<Children>(),
        &type_of<WorldTransform>(), &type_of<Drawn>(), &type_of<Camera>(), &type_of<Light>(),
        &type_of<GpuOwned>(), &type_of<SceneId>(), &type_of<PrefabInstance>(), &type_of<PrefabPart>(),
        &type_of<UnknownComponents>()}) {
    game.declare(*type);
  }
  static std::mutex providing;
  const std::scoped_lock lock{providing};
  if (!game.service<Assets>()) game.provide(std::make_shared<Assets>());
}

}  // namespace

std::string Source::place_of(const JsonValue& value) const {
  return shown + ", line " + std::to_string(document.line_of(value));
}

Reading::Reading(const Game& game, std::stop_token stop, std::atomic<double>* progress)
    : game_(game), stop_(std::move(stop)), progress_(progress) {
  prepare_for_scenes(game);
  assets_ = game.service<Assets>();
  for (const Type* type : game.types()) types_.emplace(type->name, type);
}

Contents Reading::load(const fs::path& file) {
  Contents contents = finish(open(file));
  contents.file = real_path(file);
  return contents;
}

Contents Reading::parse(std::string_view json, const fs::path& folder) {
  return finish(parse_source("the scene", real_path(folder), [&] { return std::string{json}; }));
}

const Source& Reading::open(const fs::path& file) {
  const fs::path real = real_path(file);
  if (const auto found = sources_.find(real); found != sources_.end()) return found->second;
  Source source =
      parse_source(quote(file.string()), real.parent_path(), [&] { return read_scene_file(real); });
  return sources_.emplace(real, std::move(source)).first->second;
}

Contents Reading::finish(const Source& source) {
  main_ = &source;
  file_prefabs_[main_] = nullptr;
  start_assets(source, 0);
  await_assets();
  Contents contents = read_contents(*this, source);
  for (const auto& [file, opened] : sources_) {
    if (&opened != main_ && file_prefabs_.contains(&opened)) contents.prefab_files.insert(file);
  }
  contents.assets = assets_;
  contents.warnings = std::move(warnings_);
  return contents;
}

/// Looks ahead, so that all the assets load at once. What is wrong is left for the reader, which knows where.
void Reading::start_assets(const Source& source, std::size_t depth) {
  report(assets_begin);
  std::set<std::string_view> paths;
  for (const JsonValue& value : source.document.root().all()) {
    if (value.is(Form::object)) {
      if (const auto type = types_.find(value.key()); type != types_.end())
        gather_assets(value, *type->second, paths);
    } else if (value.key() == "prefab" && names_a_file(value.text()) && depth < max_prefab_depth &&
               looked_into_.insert(file_named_by(value, source)).second) {
      try {
        start_assets(open(file_named_by(value, source)), depth + 1);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): see above.
      }
    }
  }
  loads_.push_back(assets_->start_loading({paths.begin(), paths.end()}, source.folder));
}

void Reading::await_assets() {
  for (const AssetLoad& awaited : loads_) {
    while (!awaited.ready(std::chrono::milliseconds{5})) {
      LoadProgress all;
      for (const AssetLoad& load : loads_) {
        all.done += load.progress().done;
        all.total += load.progress().total;
      }
      report(std::lerp(assets_begin, entities_begin, all.fraction()));
    }
  }
  report(entities_begin);
}

void Reading::report(double progress) {
  if (stop_.stop_requested()) throw LoadCancelled{};
  if (progress_ && progress > *progress_) *progress_ = progress;
}

void Reading::reached(const JsonValue& value, const Source& source) {
  const std::span<const JsonValue> all = source.document.root().all();
  const double share = static_cast<double>(&value - all.data()) / static_cast<double>(all.size());
  report(&source == main_ && depth_ == 0 ? std::lerp(entities_begin, entities_end, share) : 0);
}

const Type* Reading::type_named_by(const JsonValue& member, const Source& source) {
  if (const auto found = types_.find(member.key()); found != types_.end()) return found->second;
  if (member.key() == type_of<detail::AlreadyStarted>().name) return &game_.declare<detail::AlreadyStarted>();
  if (warnings_.size() < max_warnings && unknown_.insert(member.key()).second) {
    std::vector<const Type*> usable = game_.types();
    std::erase_if(usable, [](const Type* type) {
      return is_derived(*type) || is_bookkeeping(*type) || is<detail::AlreadyStarted>(*type);
    });
    warnings_.push_back(source.place_of(member) + ": the game has no type " + quote(member.key()) +
                        ", so it is kept but has no effect; " +
                        detail::suggest(member.key(), detail::names_of(usable)));
  }
  return nullptr;
}

AssetId Reading::asset_named_by(const JsonValue& path, const Source& source) {
  const auto [known, is_new] = loaded_.try_emplace({&source, path.text()});
  try {
    if (is_new) known->second = assets_->load(path.text(), source.folder);
  } catch (const Error& error) {
    std::string complaint = std::string{"names an asset that fails: "} + error.what();
    if (path.text().find_first_of("./\\") == std::string_view::npos) {
      complaint += ". If it is a shape, " +
                   detail::suggest(path.text(), {detail::shape_names.begin(), detail::shape_names.end()});
    }
    path.refuse(complaint, error.code());
  }
  return known->second;
}

void Reading::require_drawable(const Drawn& drawn, const JsonValue& json) const {
  try {
    if (detail::AssetLibrary::held_by(drawn.model)) std::ignore = assets_->model(drawn.model);
    if (detail::AssetLibrary::held_by(drawn.material)) std::ignore = assets_->material(drawn.material);
  } catch (const Error& error) {
    json.refuse(std::string{"cannot be drawn: "} + error.what(), error.code());
  }
}

Prefab Reading::prefab_in_file(const JsonValue& path, const Source& source) {
  Prefab prefab{Prefab::Origin::file, file_named_by(path, source), nullptr};
  enter_prefab(path);
  try {
    const Source& other = open(prefab.file);
    const auto [known, is_new] = file_prefabs_.try_emplace(&other);
    if (is_new) known->second = as_prefab(read_contents(*this, other).entities);
    prefab.tree = known->second;
  } catch (const LoadCancelled&) {
    throw;
  } catch (const Error& error) {
    path.refuse(std::string{"names a file that fails: "} + error.what(), error.code());
  }
  leave_prefab();
  if (!prefab.tree) path.refuse("puts " + quote(path.text()) + " inside itself; break the circle");
  return prefab;
}

void Reading::count_entities(std::size_t count, const JsonValue& culprit) {
  if (depth_ > 0) count = prefab_entities_ += count;
  if (count > max_scene_entities) {
    culprit.refuse("comes to over 1,000,000 entities, with its prefabs; split the scene up", Code::limit);
  }
}

void Reading::count_copied(std::size_t bytes, const JsonValue& culprit) {
  copied_bytes_ += bytes;
  if (copied_bytes_ > max_copied_bytes) {
    culprit.refuse("brings what is copied from prefabs to over 512 MiB; use fewer instances, or smaller ones",
                   Code::limit);
  }
}

void Reading::enter_prefab(const JsonValue& culprit) {
  if (++depth_ > max_prefab_depth) culprit.refuse("nests prefabs over 64 deep; flatten them", Code::limit);
}

}  // namespace orrery::scene

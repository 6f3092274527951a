#pragma once

#include <atomic>
#include <set>
#include <stop_token>
#include <unordered_map>

#include "core/schema/json_document.hpp"
#include "scene/contents.hpp"

namespace orrery::scene {

/// A scene's text, parsed.
struct Source {
  std::string shown;             ///< What messages call it.
  std::filesystem::path folder;  ///< Real.
  JsonDocument document;

  /// "'a.json', line 3"
  std::string place_of(const JsonValue& value) const;
};

/// One load: a scene, and the files that it names.
class Reading {
 public:
  explicit Reading(const Game& game, std::stop_token stop = {}, std::atomic<double>* progress = nullptr);

  Contents load(const std::filesystem::path& file);
  Contents parse(std::string_view json, const std::filesystem::path& folder);

  // For the readers of its files

  /// Null, with a warning, for a name that the game does not know.
  const Type* type_named_by(const JsonValue& member, const Source& source);
  AssetId asset_named_by(const JsonValue& path, const Source& source);
  /// Throws if a file that it names is of the wrong kind.
  void require_drawable(const Drawn& drawn, const JsonValue& json) const;
  Prefab prefab_in_file(const JsonValue& path, const Source& source);
  const Prefabs& game_prefabs() const { return prefabs_of(game_); }

  /// Each throws past its limit, blaming `culprit`.
  void count_entities(std::size_t count, const JsonValue& culprit);
  void count_copied(std::size_t bytes, const JsonValue& culprit);
  void enter_prefab(const JsonValue& culprit);
  void leave_prefab() { --depth_; }

  /// Says how far the reader has come. Throws `LoadCancelled`.
  void reached(const JsonValue& value, const Source& source);

 private:
  const Source& open(const std::filesystem::path& file);
  Contents finish(const Source& source);
  void start_assets(const Source& source, std::size_t depth);
  void await_assets();
  void report(double progress);

  Game game_;
  std::shared_ptr<Assets> assets_;
  std::stop_token stop_;
  std::atomic<double>* progress_;
  std::unordered_map<std::string_view, const Type*> types_;
  std::map<std::filesystem::path, Source> sources_;
  std::set<std::filesystem::path> looked_into_;
  const Source* main_ = nullptr;
  std::vector<AssetLoad> loads_;
  std::map<std::pair<const Source*, std::string_view>, AssetId> loaded_;
  std::map<const Source*, std::shared_ptr<const Tree>> file_prefabs_;  ///< Null while it is being read.
  std::set<std::string_view> unknown_;
  std::vector<std::string> warnings_;
  std::size_t prefab_entities_ = 0;
  std::size_t copied_bytes_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace orrery::scene

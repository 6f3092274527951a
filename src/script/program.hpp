#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/script/script.hpp>

#include "script/api/claims.hpp"
#include "script/source/folder.hpp"
#include "script/values/asset_names.hpp"
#include "script/values/catalog.hpp"

namespace orrery::script {

class Machine;

/// One of the script's own kinds of declaration, for annotations.
struct KindSummary {
  struct Option {
    std::string name;
    const Type* type;  ///< Null for a function, or for anything at all.
    bool is_function;
    bool required;
    std::string doc;
  };

  std::string name;
  std::string doc;
  std::vector<Option> options;
};

/// What all the worlds of a game share of one script. The game's rules keep it alive, so it holds no `Game`.
class Program {
 public:
  Program(const std::filesystem::path& path, const ScriptLimits& script_limits);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// An idle machine, or else a new one that has run the files.
  std::unique_ptr<Machine> lease();
  void give_back(std::unique_ptr<Machine> machine) noexcept;
  /// Takes the one that loaded the script.
  void adopt(std::unique_ptr<Machine> machine);
  std::size_t machines() const;
  /// Those of the world's game, which may have gained agents since the script was added.
  const Claims& claims(const WorldView& world);

  Folder folder;
  ScriptLimits limits;
  Catalog catalog;
  AssetNames assets;
  std::vector<KindSummary> kinds;
  std::vector<std::string> column_systems;

 private:
  void count_machine();

  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Machine>> idle_;
  std::size_t machines_ = 0;
  std::once_flag claims_found_;
  Claims claims_;
};

}  // namespace orrery::script

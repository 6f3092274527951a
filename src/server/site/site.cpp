#include "server/site/site.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include <orrery/host/controls.hpp>
#include <orrery/host/players.hpp>

#include "core/schema/json_document.hpp"
#include "host/player_description.hpp"
#include "server/site/asset_pages.hpp"
#include "server/site/built_in.hpp"
#include "server/site/public_folder.hpp"

namespace orrery::server {
namespace {

constexpr const char* policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

std::optional<Page> built_in(std::string_view path) {
  const std::span<const BuiltIn> files = built_in_files();
  const auto file = std::ranges::find(files, path, &BuiltIn::path);
  if (file == files.end()) return std::nullopt;
  Page page{200, std::string{file->content}, std::string{file->content_type}};
  page.headers = {{"Cache-Control", file->is_immutable ? cached_for_good : "no-cache"},
                  {"Content-Security-Policy", policy},
                  {"Referrer-Policy", "no-referrer"}};
  // A page of another origin may import the client. Whether it may connect is the listener's matter.
  if (path == "/orrery.js") page.headers.emplace_back("Access-Control-Allow-Origin", "*");
  return page;
}

Page description(const Game& game, const std::string& title) {
  auto json = nlohmann::ordered_json::parse(describe_for_players(game));
  json["title"] = title;
  // The schema of a welcome has no defaults, and a control leaves the fields that it does not set at theirs.
  json["defaults"] = nlohmann::ordered_json::object();
  for (const Type* input : input_types_of(game))
    json["defaults"][input->name] = nlohmann::ordered_json::parse(to_json(*input, Value{*input}.data()));
  return {200,
          json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
          "application/json",
          {{"Cache-Control", "no-cache"}}};
}

}  // namespace

Site::Site(const ServerOptions& options)
    : title_(options.title.empty() ? "Orrery" : options.title), assets_(std::make_unique<AssetPages>()) {
  if (!options.public_folder.empty()) folder_ = std::make_unique<PublicFolder>(options.public_folder);
}

Site::~Site() = default;

std::optional<Page> Site::find(const Request& request, const Game& game) {
  if (request.method != "GET") return std::nullopt;
  const std::string& path = request.path;
  if (path == "/game.json") return description(game, title_);
  std::optional<Page> page = built_in(path);
  if (!page) page = assets_->find(path, game);
  if (!page && folder_) page = folder_->find(path);
  if (!page && path == "/") page = built_in("/play");
  return page;
}

}  // namespace orrery::server

#include "server/site/asset_pages.hpp"

#include <algorithm>
#include <charconv>

#include <orrery/core/error.hpp>
#include <orrery/core/game.hpp>

#include "server/site/asset_format.hpp"

namespace orrery::server {
namespace {

/// Enough for a small asset, which then takes one request.
constexpr std::chrono::milliseconds patience{2};

/// Null unless the path is the prefix and a number in its shortest form.
AssetId id_after(std::string_view prefix, std::string_view path) {
  if (!path.starts_with(prefix)) return {};
  path.remove_prefix(prefix.size());
  std::uint64_t number = 0;
  std::from_chars(path.data(), path.data() + path.size(), number);
  return AssetId{std::to_string(number) == path ? number : 0};
}

Page absent() { return {404, "The game has no such asset.\n"}; }

Page page_of(const Assets& assets, const AssetId& id, bool is_model) try {
  return {200,
          is_model ? pack(*assets.model(id)) : pack(*assets.material(id)),
          "application/octet-stream",
          {{"Cache-Control", cached_for_good}}};
} catch (const Error& error) {
  // Any other message may name a file of the server's.
  return error.code() == Code::limit ? Page{403, std::string{error.what()} + '\n'} : absent();
}

/// Quick, so that ids which name nothing cost no thread and no room in the cache.
bool is_known(Assets& assets, const AssetId& id) try {
  return !assets.reference(id).starts_with("id:") || assets.material(id);
} catch (const Error& error) {
  return error.code() == Code::invalid_argument;  // It is a model.
}

}  // namespace

std::optional<Page> AssetPages::find(const std::string& path, const Game& game) {
  const AssetId model = id_after("/orrery/model/", path);
  const AssetId id = model ? model : id_after("/orrery/material/", path);
  if (!id) return std::nullopt;

  collect({});
  if (std::optional<Page> page = cached(path)) return page;
  std::shared_ptr<Assets> assets = game.service<Assets>();
  if (!assets) assets = shapes_;
  if (!is_known(*assets, id)) return absent();
  if (!packing_.valid()) {
    packing_ = std::async(std::launch::async, [assets, id, path, is_model = model == id] {
      return Packed{path, page_of(*assets, id, is_model)};
    });
    collect(patience);
  }
  if (std::optional<Page> page = cached(path)) return page;
  Page later{202, "The asset is being prepared. Ask again.\n"};
  later.headers = {{"Cache-Control", "no-store"}};
  return later;
}

void AssetPages::collect(std::chrono::milliseconds wait) {
  if (!packing_.valid() || packing_.wait_for(wait) != std::future_status::ready) return;
  cache_.push_front(packing_.get());
  cached_bytes_ += cache_.front().page.body.size();
  for (; cached_bytes_ > cache_bytes_ && cache_.size() > 1; cache_.pop_back())
    cached_bytes_ -= cache_.back().page.body.size();
}

std::optional<Page> AssetPages::cached(const std::string& path) {
  const auto found = std::ranges::find(cache_, path, &Packed::path);
  if (found == cache_.end()) return std::nullopt;
  cache_.splice(cache_.begin(), cache_, found);
  Page page = found->page;
  // The game may yet load what is absent now.
  if (page.status == 404) {
    cached_bytes_ -= page.body.size();
    cache_.pop_front();
  }
  return page;
}

}  // namespace orrery::server

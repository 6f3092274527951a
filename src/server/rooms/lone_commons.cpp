#include "server/rooms/lone_commons.hpp"

namespace orrery::server {
namespace {

using namespace store;

class LoneCommons final : public Commons {
 public:
  explicit LoneCommons(Host& host) : host_(host) {}

  void poll() override {
    while (!answers_.empty()) {
      for (const std::function<void()>& answer : std::exchange(answers_, {})) answer();
    }
  }
  void on_news(std::function<void()>) override {}
  std::uint64_t mark() override { return 0; }
  bool is_durable(std::uint64_t) const override { return true; }

  NodeId self() const override { return nodes_[0].id; }
  const std::vector<Node>& nodes() const override { return nodes_; }
  void set_contact(std::string contact) override { nodes_[0].contact = std::move(contact); }
  void set_load(std::uint64_t load) override { nodes_[0].load = load; }

  void locate(const std::string& world, std::function<void(Place)> done) override {
    answers_.emplace_back(
        [=, this] { done({host_.find(world) ? Place::Where::here : Place::Where::nowhere}); });
  }
  void reserve(const std::string& world, std::function<void(bool)> done) override {
    answers_.emplace_back([=, this] { done(host_.find(world) == nullptr); });
  }
  // Every world is loaded, and so speaks for itself.
  void set_card(const std::string&, std::string) override {}
  const std::map<std::string, Card, std::less<>>& cards() const override { return no_cards_; }
  void unload(const std::string&) override {}
  void erase(const std::string& world) override { host_.destroy(world); }

  void find_player(const std::string& id, std::function<void(PlayerRecord)> done) override {
    answers_.emplace_back([=, this] { done(players_.contains(id) ? players_.at(id) : PlayerRecord{id}); });
  }
  void claim_player(const std::string& id, const std::string& room, const std::string& session,
                    std::function<void(PlayerRecord)> done) override {
    answers_.emplace_back([=, this] {
      PlayerRecord& player = players_.try_emplace(id, PlayerRecord{id}).first->second;
      if (player.room.empty()) player.room = room;
      if (player.room == room) player.session = session;
      done(player);
    });
  }
  void move_player(const std::string& id, const std::string& from, const std::string& to) override {
    if (PlayerRecord* player = held(id, from)) player->room = to;
  }
  void release_player(const std::string& id, const std::string& from, std::optional<Bytes> profile) override {
    PlayerRecord* player = held(id, from);
    if (!player) return;
    *player = {.id = id, .profile = std::move(profile).value_or(player->profile)};
    if (player->profile.empty()) players_.erase(id);
  }
  void ask_to_release(const std::string& id, const std::string& room) override {
    answers_.emplace_back(
        [=, this] { host_.find(room) ? release_asked_(id, room) : release_player(id, room, std::nullopt); });
  }
  void on_release_asked(std::function<void(const std::string&, const std::string&)> handler) override {
    release_asked_ = std::move(handler);
  }

 private:
  PlayerRecord* held(const std::string& id, const std::string& room) {
    const auto found = players_.find(id);
    return found != players_.end() && found->second.room == room ? &found->second : nullptr;
  }

  Host& host_;
  std::vector<Node> nodes_{{1, {}, 0}};
  std::map<std::string, Card, std::less<>> no_cards_;
  std::map<std::string, PlayerRecord> players_;
  std::vector<std::function<void()>> answers_;
  std::function<void(const std::string&, const std::string&)> release_asked_;
};

}  // namespace

std::unique_ptr<Commons> make_lone_commons(Host& host) { return std::make_unique<LoneCommons>(host); }

}  // namespace orrery::server

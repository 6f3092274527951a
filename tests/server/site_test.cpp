#include <gmock/gmock.h>
#include <sys/stat.h>
#include <zlib.h>

#include <thread>

#include <nlohmann/json.hpp>

#include <orrery/core/error.hpp>

#include "core/schema/binary.hpp"
#include "server/site/asset_pages.hpp"
#include "server/site/public_folder.hpp"
#include "server/site/site.hpp"
#include "support/files.hpp"

namespace orrery::server {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::Pair;

/// Asks again while the answer is 202, as the page does.
template <class Ask>
std::optional<Page> when_ready(Ask ask) {
  for (;;) {
    std::optional<Page> page = ask();
    if (!page || page->status != 202) return page;
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

struct Unpacked {
  json index;
  std::string data;

  std::string at(const json& span) const { return data.substr(span[0], span[1]); }
};

Unpacked unpack(const std::string& body) {
  std::string whole(std::size_t{4} << 20U, '\0');
  uLongf size = whole.size();
  EXPECT_EQ(uncompress(reinterpret_cast<Bytef*>(whole.data()), &size,
                       reinterpret_cast<const Bytef*>(body.data()), body.size()),
            Z_OK);
  const auto length = ByteReader{std::as_bytes(std::span{whole})}.fixed<std::uint32_t>();
  return {json::parse(whole.substr(4, length)), whole.substr(4 + length, size - 4 - length)};
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

class SiteTest : public testing::Test {
 protected:
  SiteTest() {
    game.provide(assets);
    fs::create_directory(folder);
    options.title = "A \"game\"";
    options.public_folder = folder;
    site.emplace(options);
  }

  std::optional<Page> get(const std::string& path) {
    Request request;
    request.method = "GET";
    request.path = path;
    return when_ready([&] { return site->find(request, game); });
  }

  test::TempDir outer;
  fs::path folder = outer / "public";
  std::shared_ptr<Assets> assets = std::make_shared<Assets>();
  Game game;
  ServerOptions options;
  std::optional<Site> site;
};

TEST_F(SiteTest, TheBuiltInPagesHaveAPolicyAndAllTheirParts) {
  std::string parts;
  for (const char* path : {"/", "/play", "/status"}) {
    const Page page = get(path).value();
    EXPECT_THAT(page.headers, Contains(Pair("Content-Security-Policy", HasSubstr("default-src 'none'"))));
    for (std::size_t at = 0; (at = page.body.find("\"orrery/", at)) != std::string::npos;) {
      ++at;
      parts += get("/" + page.body.substr(at, page.body.find('"', at) - at)).value().body;
    }
  }
  EXPECT_TRUE(parts.find("three.js authors") != std::string::npos) << "Its licence asks for the notice";
  EXPECT_THAT(get("/orrery.js").value().content_type, HasSubstr("javascript"));
  EXPECT_EQ(json::parse(get("/game.json").value().body)["title"], options.title);
  EXPECT_FALSE(get("/elsewhere"));
}

TEST_F(SiteTest, AGamesOwnPageTakesThePlaceOfTheRootAlone) {
  const std::string built_in = get("/").value().body;
  test::write_file(folder / "index.html", "own");
  test::write_file(folder / "orrery.js", "own");
  test::write_file(folder / "art/Ship.PNG", "picture");
  test::write_file(folder / "help/index.html", "");
  fs::create_symlink("art/Ship.PNG", folder / "icon.png");
  EXPECT_EQ(get("/").value().body, "own");
  EXPECT_EQ(get("/play").value().body, built_in);
  EXPECT_NE(get("/orrery.js").value().body, "own");
  EXPECT_EQ(get("/art/Ship.PNG").value().content_type, "image/png");
  EXPECT_EQ(get("/icon.png").value().body, "picture");
  EXPECT_EQ(get("/help/").value().body, "");
  EXPECT_FALSE(get("/art/"));
}

TEST_F(SiteTest, NothingOutsideThePublicFolderIsServed) {
  test::write_file(outer / "secret.txt", "secret");
  test::write_file(outer / "public2/secret.txt", "secret");
  test::write_file(folder / "in/open.txt", "open");
  fs::create_symlink(outer / "secret.txt", folder / "link.txt");
  fs::create_directory_symlink("../public2", folder / "door");
  ASSERT_TRUE(get("/in/open.txt"));
  for (const std::string& path :
       {"/../secret.txt"s, "/in/../../secret.txt"s, "/in/../in/open.txt"s, "/%2e%2e/secret.txt"s,
        "/..\\secret.txt"s, "/../public2/secret.txt"s, "/link.txt"s, "/door/secret.txt"s, "../secret.txt"s,
        "/" + (outer / "secret.txt").string(), ""s, "/" + std::string(5000, 'a') + ".txt"}) {
    EXPECT_FALSE(get(path)) << path;
  }
}

TEST_F(SiteTest, RulesStoresKeysAndDotFilesStayPrivateInsideIt) {
  const std::vector<std::string> names{"game.lua",    "GAME.LUA",    "game.lua~",    "game.db",
                                       "game.db-wal", "game.db-shm", "game.db-lock", "key.pem",
                                       ".env",        ".notes.txt",  ".git/a.txt",   "no_ending"};
  for (const std::string& name : names) {
    test::write_file(folder / name, "private");
    EXPECT_FALSE(get("/" + name)) << name;
  }
  fs::create_symlink("game.lua", folder / "rules.txt");
  fs::create_symlink(".notes.txt", folder / "notes.txt");
  test::write_file(folder / "closed.json", "SQLite format 3\0 and its pages"s);
  test::write_file(folder / "open.json", "");
  test::write_file(folder / "open.json-lock", "");
  ASSERT_EQ(mkfifo((folder / "pipe.txt").c_str(), 0600), 0);
  for (const std::string& path : {"/rules.txt"s, "/notes.txt"s, "/closed.json"s, "/open.json"s, "/pipe.txt"s,
                                  "/game.lua\0.txt"s, "/game.lua/"s}) {
    EXPECT_FALSE(get(path)) << path;
  }
}

TEST_F(SiteTest, ABigFileAndAMissingFolderAreRefusedClearly) {
  test::write_file(folder / "big.bin", "");
  fs::resize_file(folder / "big.bin", PublicFolder::largest_file + 1);
  EXPECT_EQ(get("/big.bin").value().status, 403U);
  EXPECT_THAT(get("/big.bin").value().body, HasSubstr("64 MiB"));
  options.public_folder = outer / "absent";
  EXPECT_THAT([&] { Site{options}; }, testing::ThrowsMessage<Error>(HasSubstr("absent")));
}

TEST_F(SiteTest, AModelComesWholeAndWhatItsPartsShareComesOnce) {
  const auto mesh = assets->model(shapes::sphere)->parts[0].mesh;
  const auto image = std::make_shared<const Image>(Image{2, 1, {1, 2, 3, 4, 5, 6, 7, 8}});
  const auto material = std::make_shared<const Material>(Material{.texture = image, .wrap_v = Wrap::mirror});
  glm::mat4 moved{1.0F};
  moved[3][1] = 5;
  const AssetId id = assets->add({{mesh, material}, {mesh, material, moved}});

  const Unpacked model = unpack(get("/orrery/model/" + std::to_string(id.value)).value().body);
  ASSERT_EQ(model.index["parts"].size(), 2U);
  EXPECT_EQ(model.index["parts"][1]["transform"][13], 5);
  ASSERT_EQ(model.index["meshes"].size(), 1U);
  EXPECT_TRUE(model.at(model.index["meshes"][0]["vertices"]) == bytes_of(mesh->vertices));
  EXPECT_TRUE(model.at(model.index["meshes"][0]["indices"]) == bytes_of(mesh->indices));
  ASSERT_EQ(model.index["materials"].size(), 1U);
  EXPECT_EQ(model.index["materials"][0]["wrap"], json({0, 2}));
  EXPECT_EQ(model.at(model.index["textures"][0]["pixels"]), bytes_of(image->rgba));
}

TEST_F(SiteTest, AnUnknownAssetOrOneOfAnotherKindNamesNoFile) {
  const AssetId rocket = assets->load(ORRERY_SOURCE_DIR "/examples/models/rocket.glb");
  EXPECT_EQ(get("/orrery/model/" + std::to_string(rocket.value)).value().status, 200U);
  for (const std::string& path : {"/orrery/material/" + std::to_string(rocket.value), "/orrery/model/77"s}) {
    const Page page = get(path).value();
    EXPECT_EQ(page.status, 404U);
    EXPECT_THAT(page.body, testing::Not(HasSubstr("rocket")));
  }
  for (const char* path :
       {"/orrery/model/", "/orrery/model/01", "/orrery/model/1x", "/orrery/model/rocket.glb"})
    EXPECT_FALSE(get(path)) << path;
}

TEST_F(SiteTest, TheCacheOfAssetsKeepsTheNewestWithinItsBound) {
  AssetPages pages{1000};
  const auto path_of = [](const AssetId& id) { return "/orrery/material/" + std::to_string(id.value); };
  AssetId newest;
  for (std::uint8_t shade = 0; shade < 20; ++shade) {
    newest = assets->add_texture({1, 1, {shade, 0, 0, 255}});
    EXPECT_EQ(when_ready([&] { return pages.find(path_of(newest), game); }).value().status, 200U);
    EXPECT_LE(pages.cached_bytes(), 1000U);
  }
  EXPECT_EQ(pages.find(path_of(newest), Game{}).value().status, 200U)
      << "Only the cache has it for this game";
}

}  // namespace
}  // namespace orrery::server

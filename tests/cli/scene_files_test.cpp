// The scene of tests/compatibility, as it was first saved and as people save it.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

const fs::path fixture = ORRERY_SOURCE_DIR "/tests/compatibility/1.0/scene";
const std::string composed = "\xC3\xA9t\xC3\xA9";
const std::string decomposed = "e\xCC\x81te\xCC\x81";

/// A later release may add fields to an object.
void expect_holds(const json& found, const json& wanted, const std::string& place = "") {
  if (!wanted.is_structured()) {
    EXPECT_EQ(found, wanted) << place;
  } else if (wanted.is_array()) {
    ASSERT_EQ(found.size(), wanted.size()) << place;
    for (std::size_t i = 0; i < wanted.size(); ++i)
      expect_holds(found[i], wanted[i], place + "/" + std::to_string(i));
  } else {
    if (place.ends_with("/components")) {
      EXPECT_EQ(found.size(), wanted.size()) << place;
    }
    for (const auto& [key, value] : wanted.items()) {
      ASSERT_TRUE(found.contains(key)) << place << "/" << key;
      expect_holds(found[key], value, place + "/" + key);
    }
  }
}

class SceneFiles : public ProgramTest {
 protected:
  SceneFiles() { fs::copy(fixture, folder.path(), fs::copy_options::recursive); }

  void replace(const fs::path& file, const std::string& old, const std::string& replacement) const {
    std::string text = read_file(folder / file);
    ASSERT_THAT(text, HasSubstr(old));
    for (std::size_t at = 0; (at = text.find(old, at)) != text.npos; at += replacement.size())
      text.replace(at, old.size(), replacement);
    write_file(folder / file, text);
  }
  void rename(const fs::path& from, const fs::path& to) const { fs::rename(folder / from, folder / to); }

  json hash_of(const std::string& scene) const {
    return json::parse(json_of("orrery run " + scene + " --ticks 3"))["worlds"][0]["hash"];
  }
  void expect_as_clean(const std::string& scene, const json& hash) const {
    EXPECT_EQ(hash_of(scene), hash);
    expect_holds(json::parse(json_of("orrery inspect " + scene)), expected("inspected.json"));
    json_of("orrery check " + scene);
    EXPECT_EQ(run("orrery serve " + scene + " --listen 127.0.0.1:0 --for 0.01").status, 0);
  }
  void expect_named(const std::string& file, const std::string& cause) const {
    for (const std::string command :
         {"run ", "inspect ", "check ", "serve --listen 127.0.0.1:0 --for 0.01 "}) {
      const Outcome outcome = run("orrery " + command + "level.json");
      EXPECT_EQ(outcome.status, 1) << command;
      EXPECT_THAT(outcome.out + outcome.err, AllOf(HasSubstr(file), HasSubstr(cause))) << command;
    }
  }
  static json expected(const char* name) { return json::parse(read_file(fixture / name)); }
};

TEST_F(SceneFiles, OfTheFirstReleaseLoadToTheSameValues) {
  json_of("orrery run level.json --ticks 0 --store level.db");
  const std::string dump = "orrery dump level.db --world w0";
  expect_holds(json::parse(run(dump + " --game level.json").out), expected("loaded.json"));
  expect_holds(json::parse(json_of("orrery inspect level.json")), expected("inspected.json"));

  // Stores hold the ids of assets, which a dump without the game shows.
  const json stored = json::parse(run(dump).out);
  const json ids = expected("asset_ids.json");
  for (const auto& [place, id] : ids.items()) EXPECT_EQ(stored.at(json::json_pointer{place}), id) << place;
}

TEST_F(SceneFiles, FromWindowsGiveTheSameWorld) {
  const json clean = hash_of("level.json");
  rename("parts/paint.png", "parts/PAINT.PNG");
  rename("parts/wedge.gltf", "parts/WEDGE.GLTF");
  replace("parts/WEDGE.GLTF", "paint.png", R"(..\\parts\\PAINT.PNG)");
  for (const char* scene : {"level.json", "parts/tower.json"}) {
    replace(scene, "paint.png", "PAINT.PNG");
    replace(scene, "wedge.gltf", "WEDGE.GLTF");
  }
  replace("level.json", "parts/", R"(parts\\)");
  for (const char* file : {"level.json", "parts/tower.json", "parts/WEDGE.GLTF"}) {
    replace(file, "\n", "\r\n");
    write_file(folder / file, "\xEF\xBB\xBF" + read_file(folder / file));
  }
  rename("level.json", "LEVEL.JSON");
  expect_as_clean("LEVEL.JSON", clean);

  rename("parts/tower.json", "parts/TOWER.JSON");
  replace("LEVEL.JSON", "tower.json", "TOWER.JSON");  // A world holds this name, so its hash changes.
  expect_holds(json::parse(json_of("orrery inspect LEVEL.JSON")), expected("inspected.json"));
}

TEST_F(SceneFiles, WithSpacesAccentsAndLinksGiveTheSameWorld) {
  const json clean = hash_of("level.json");
  rename("parts/wedge.bin", "parts/un " + composed + ".bin");
  replace("parts/wedge.gltf", "wedge.bin", "un%20%C3%A9t%C3%A9.bin");
  fs::create_symlink("parts/wedge.gltf", folder / ("my " + decomposed + ".gltf"));
  replace("level.json", "parts/wedge.gltf", "my " + decomposed + ".gltf");
  fs::create_directory(folder / composed);
  fs::create_symlink("../level.json", folder / composed / (decomposed + ".json"));
  expect_as_clean(composed + "/" + decomposed + ".json", clean);
}

TEST_F(SceneFiles, NameAFileThatAnotherSystemWouldHaveFound) {
  for (const std::string name : {"tower.json", "wedge.gltf", "wedge.bin", "paint.png"}) {
    const std::string capital = static_cast<char>(name[0] - 'a' + 'A') + name.substr(1);
    rename("parts/" + name, "parts/" + capital);
    expect_named("'" + capital + "' is there", "upper and lower case");
    rename("parts/" + capital, "parts/" + name);
  }
  rename("parts", "Parts");
  expect_named("'Parts' is there", "upper and lower case");
  rename("Parts", decomposed);
  fs::create_symlink("gone", folder / "parts");
  expect_named("leads to 'gone'", "link");
  replace("level.json", "parts", composed);
  expect_named(decomposed, "accents");
}

TEST_F(SceneFiles, NameAWayOfSavingThatCannotBeRead) {
  for (const std::string file : {"level.json", "parts/tower.json", "parts/wedge.gltf"}) {
    const std::string clean = read_file(folder / file);
    std::string wide;
    for (const char letter : clean) wide += {letter, '\0'};
    const std::pair<std::string, const char*> ways[] = {
        {"\xFF\xFE" + wide, "UTF-16"},
        {wide, "UTF-16"},
        {clean.substr(0, clean.rfind('}')) + ",}", "comma"},
        {"version https://git-lfs.github.com/spec/v1\nsize 1\n", "git lfs pull"}};
    for (const auto& [text, cause] : ways) {
      write_file(folder / file, text);
      expect_named(file, cause);
    }
    write_file(folder / file, clean);
  }
}

TEST_F(SceneFiles, OfALaterVersionAreRefusedBeforeTheirKeysAreRead) {
  replace("parts/tower.json", R"("version": 1,)", R"("layers": [], "version": 2,)");
  expect_named("tower.json", "use a newer Orrery");
  replace("parts/tower.json", R"("version": 2)", R"("version": 0)");
  expect_named("tower.json", "from 1 up");
  replace("parts/tower.json", R"("version": 0)", R"("version": 1.0)");
  expect_named("tower.json", "no field 'layers'");
}

}  // namespace
}  // namespace orrery::test

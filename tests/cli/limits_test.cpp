// docs/limits.md, tried on the real program. The caps are guards against a refusal that comes too late.

#include <sys/stat.h>
#include <zlib.h>

#include <array>
#include <format>
#include <functional>

#include <orrery/scene/limits.hpp>

#include "cli/program.hpp"
#include "core/schema/binary.hpp"
#include "scene/gltf_sample.hpp"
#include "support/databases.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using nlohmann::json;
using testing::HasSubstr;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
const std::string caps = "--cpu=300";  // A sanitizer reserves terabytes.
#else
const std::string caps = "--cpu=30 --data=2147483648";
#endif

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

std::string joined(std::size_t count, const std::function<std::string(std::size_t)>& item) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += (i == 0 ? "" : ",") + item(i);
  return all;
}

std::string big_endian(std::uint32_t number, int bytes = 4) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(number >> (8 * bytes));
  return text;
}

std::string deflated(const std::string& plain) {
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
            plain.size(), Z_BEST_SPEED);
  return packed.substr(0, size);
}

std::string deflated_zeros(std::size_t count) { return deflated(std::string(count, '\0')); }

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// In grey, with the data of one pixel unless it is given more.
std::string png_claiming(std::uint32_t side, const std::string& chunks = "",
                         const std::string& data = deflated_zeros(2)) {
  return "\x89PNG\r\n\x1A\n" + chunk("IHDR", big_endian(side) + big_endian(side) + "\x08\0\0\0\0"s) + chunks +
         chunk("IDAT", data) + chunk("IEND", "");
}

/// A progressive one in grey, with the data of one block. It can have 127 scans.
std::string jpeg_claiming(std::uint32_t side, int scans) {
  const auto segment = [](char mark, const std::string& data) {
    return "\xFF"s + mark + big_endian(data.size() + 2, 2) + data;
  };
  const std::string one_code = "\x01" + std::string(16, '\0');
  std::string bytes =
      "\xFF\xD8" + segment('\xDB', '\0' + std::string(64, 1)) +
      segment('\xC2', "\x08" + big_endian(side, 2) + big_endian(side, 2) + "\x01\x01\x11\0"s) +
      segment('\xC4', '\0' + one_code + '\x10' + one_code);
  for (int scan = 0; scan < scans; ++scan) {
    const char band = static_cast<char>(scan > 63 ? scan - 63 : scan);
    const char bits = scan == 0 ? '\0' : scan > 63 ? '\x10' : '\x01';
    bytes += segment('\xDA', "\x01\x01\0"s + band + band + bits) + '\x7F';
  }
  return bytes + "\xFF\xD9";
}

class Limits : public GltfSample {
 public:
  Limits() { fs::create_symlink(ORRERY_PROGRAMS "/orrery", dir / "orrery"); }

  Outcome run(const std::string& arguments) const {
    return Process{dir.path(), "/usr/bin/prlimit " + caps + " ./orrery " + arguments}.wait();
  }
  void expect_done(const std::string& arguments) const {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.err;
  }
  void expect_refusal(const std::string& arguments, const std::string& cause, int status = 1) const {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_LT(outcome.err.size(), 10'000) << arguments;
    EXPECT_THAT(outcome.err.substr(0, 10'000), HasSubstr(cause)) << arguments;
  }

  /// Each starts the document afresh afterwards.
  void expect_model_refused(const std::string& cause) {
    save("model.gltf", std::exchange(document, original_).dump());
    expect_refusal("inspect model.gltf", cause);
  }
  void expect_model_read() {
    save("model.gltf", std::exchange(document, original_).dump());
    expect_done("inspect model.gltf");
  }
  void expect_scene_refused(const std::string& text, const std::string& cause) const {
    save("scene.json", text);
    expect_refusal("run scene.json --ticks 1", cause);
  }
  void expect_lua_refused(const std::string& text, const std::string& cause) const {
    save("game/game.lua", text);
    expect_refusal("run game --ticks 1", cause);
  }

  /// The rest is a hole, which takes no room on the disk.
  void save_padded(const std::string& name, const std::string& start, std::uintmax_t size) const {
    fs::resize_file(save(name, start), size);
  }
  /// Makes the first accessor that long, with data to match.
  void give_vertices(std::size_t count) {
    save_padded("long.bin", buffer, 12 * count);
    document["buffers"][0] = {{"uri", "long.bin"}, {"byteLength", 12 * count}};
    document["bufferViews"][0]["byteLength"] = 12 * count;
    document["accessors"][0]["count"] = count;
    primitive()["attributes"] = {{"POSITION", 0}};
  }
  /// One part and one material for each.
  void show_images(const json& images) {
    const json first = primitive();
    document["images"] = images;
    for (std::size_t i = 0; i < images.size(); ++i) {
      document["textures"][i] = {{"source", i}};
      document["materials"][i]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = i;
      (document["meshes"][0]["primitives"][i] = first)["material"] = i;
    }
  }
  json& primitive() { return document["meshes"][0]["primitives"][0]; }
  void repeat_primitive(std::size_t times) { document["meshes"][0]["primitives"] = json(times, primitive()); }

 private:
  json original_ = document;
};

TEST_F(Limits, AModelsClaimsAreHeldAgainstItsData) {
  const std::pair<const char*, json> claims[] = {{"/accessors/0/count", 30'000'000},
                                                 {"/accessors/0/count", 1e300},
                                                 {"/accessors/0/count", -1},
                                                 {"/accessors/0/byteOffset", ~std::uint64_t{0}},
                                                 {"/accessors/1/byteOffset", 36.5},
                                                 {"/bufferViews/0/byteStride", std::uint64_t{1} << 63U},
                                                 {"/bufferViews/0/byteLength", 4'000'000'000},
                                                 {"/bufferViews/0/byteOffset", ~std::uint64_t{0} - 50}};
  for (const auto& [place, value] : claims) {
    SCOPED_TRACE(place);
    document[json::json_pointer{place}] = value;
    expect_model_refused("not valid glTF");
  }
  document["accessors"][0]["count"] = 4'000'000'000;
  expect_model_refused("over 30000000 vertices");
  document["buffers"][0] = {{"uri", "data:;base64,AAAA"}, {"byteLength", 200'000'000}};
  expect_model_refused("3 of 200000000 bytes");
  document["buffers"][0]["byteLength"] = ~std::uint64_t{0};
  expect_model_refused("buffers are over");

  const std::string whole = glb();
  for (const std::size_t length_at : {std::size_t{8}, std::size_t{12}, whole.find("BIN\0"s) - 4}) {
    save("model.glb", std::string{whole}.replace(length_at, 4, "\xF0\xFF\xFF\xFF"));
    expect_refusal("inspect model.glb", "cut short");
  }
}

TEST_F(Limits, ASparseAccessorCannotBeHugeForNothing) {
  const auto make_sparse = [&](std::size_t count, std::size_t changes) {
    document["accessors"][0] = json::parse(R"({"componentType": 5126, "type": "VEC3", "sparse": {
      "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 0, "byteOffset": 12}}})");
    document["accessors"][0]["count"] = count;
    document["accessors"][0]["sparse"]["count"] = changes;
  };
  make_sparse(3, 1);
  expect_model_read();
  make_sparse(30'000'000, 1);
  expect_model_refused("more elements than its buffer");
  make_sparse(3, 4'000'000'000);
  expect_model_refused("too many values");
  make_sparse(30'000'000, 30'000'000);
  expect_model_refused("reaches past its buffer");
}

TEST_F(Limits, AModelCannotMultiplyItsData) {
  give_vertices(3'000'000);
  repeat_primitive(1000);
  expect_model_refused("over 30000000 vertices");

  give_vertices(3'000'000);
  document["accessors"][3] = {{"bufferView", 0}, {"componentType", 5125}, {"count", 3}, {"type", "SCALAR"}};
  primitive()["indices"] = 3;
  repeat_primitive(2000);
  expect_model_refused("pick from over");

  give_vertices(3'000'000);
  document["buffers"] = json(1000, document["buffers"][0]);
  expect_model_refused("buffers are over");

  save_padded("padded.bin", buffer, 100'000'000);
  document["buffers"] = json(100'000, {{"uri", "padded.bin"}, {"byteLength", 96}});
  expect_model_refused("over 2 GiB");

  // Morph targets are left out, so they cost nothing.
  give_vertices(30'000);
  primitive()["targets"] = json(100'000, {{"POSITION", 0}});
  expect_model_read();

  repeat_primitive(65'537);
  for (std::size_t i = 0; i < 65'537; ++i) document["meshes"][0]["primitives"][i]["material"] = i;
  expect_model_refused("over 65536 materials");
}

TEST_F(Limits, AModelsNodesCannotMultiplyOrLoop) {
  const auto instance = [&](std::size_t count) {
    document["accessors"][3] = {{"componentType", 5126}, {"count", count}, {"type", "VEC3"}};
    document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 3;
  };
  for (const std::size_t count : {max_model_nodes, ~std::size_t{0}}) {
    instance(count);
    expect_model_refused("over 1000000 nodes");
  }
  instance(10'000);
  repeat_primitive(10'000);
  expect_model_refused("over 1000000 nodes, instances or parts");

  for (std::size_t i = 0; i < 60; ++i) document["nodes"].push_back({{"children", {i, i}}});
  expect_model_refused("two parents");
  document["nodes"] = json::parse(R"([{"mesh": 0, "children": [1]}, {"children": [0]}])");
  expect_model_refused("in a loop");
  for (std::size_t i = 0; i < 100'000; ++i) document["nodes"].push_back({{"children", {i}}});
  expect_model_refused("over 256 deep");
}

TEST_F(Limits, AModelsTextIsMeasuredBeforeItIsHeld) {
  save("deep.gltf", R"({"extras": )" + std::string(50'000'000, '['));
  expect_refusal("inspect deep.gltf", "over 64 deep");
  save("wide.gltf", R"({"extras": [)" + repeated("{},", 20'000'000));
  expect_refusal("inspect wide.gltf", "over 20000000 values");
  save_padded("huge.glb", glb(), max_asset_file_bytes + 1);
  expect_refusal("inspect huge.glb", std::format("limit of {} MiB", max_asset_file_bytes >> 20U));
}

TEST_F(Limits, AnImageIsRefusedByItsHeader) {
  for (const std::uint32_t side : {8193U, 100'000U, 0x7FFF'FFFFU}) {
    save("paint.png", png_claiming(side));
    expect_model_refused(std::format("is {0} by {0} pixels", side));
  }
  save("paint.png", jpeg_claiming(65'000, 1));
  expect_model_refused("is 65000 by 65000 pixels");
  for (const std::string& bytes : {png_claiming(8192), jpeg_claiming(8192, 1)}) {
    save("paint.png", bytes);
    expect_model_refused("cut short or damaged");
  }

  json images;
  for (int i = 0; i < 20; ++i) {
    save(std::format("{}.png", i), png_claiming(8192));
    images.push_back({{"uri", std::format("{}.png", i)}});
  }
  show_images(images);
  expect_model_refused("pixels in all");
}

TEST_F(Limits, AnImageCannotInflateOrGoOnWithoutEnd) {
  const std::string packed = "key\0\0"s + deflated_zeros(7'000'000);
  save("paint.png", png_claiming(1, chunk("iCCP", packed) + repeated(chunk("zTXt", packed), 900)));
  expect_model_read();
  save("paint.png", png_claiming(1, "", deflated_zeros(300'000'000)));
  expect_model_refused("over 1 MiB of data");

  save("paint.png", jpeg_claiming(8, 100));
  expect_model_read();
  save("paint.png", jpeg_claiming(8, 101));
  expect_model_refused("more than 100 scans");

  // Images that share one long view are one image.
  const std::string png = png_claiming(1);
  save_padded("long.bin", png, 50'000'000);
  document["buffers"][1] = {{"uri", "long.bin"}, {"byteLength", 50'000'000}};
  document["bufferViews"][1] = {{"buffer", 1}, {"byteLength", 50'000'000}};
  show_images(json(1000, {{"bufferView", 1}, {"mimeType", "image/png"}}));
  expect_model_read();
}

TEST_F(Limits, ADeepInterlacedImageIsDecodedWhole) {
  // Two by two in 16-bit grey: the first pass has a pixel, the sixth a pixel, and the last a row.
  const std::string rows = "\0\x11\x11\0\x22\x22\0\x33\x33\x44\x44"s;
  save("paint.png", "\x89PNG\r\n\x1A\n" + chunk("IHDR", big_endian(2) + big_endian(2) + "\x10\0\0\0\x01"s) +
                        chunk("IDAT", deflated(rows)) + chunk("IEND", ""));
  const std::vector<std::uint8_t> rgba{0x11, 0x11, 0x11, 255, 0x22, 0x22, 0x22, 255,
                                       0x33, 0x33, 0x33, 255, 0x44, 0x44, 0x44, 255};
  EXPECT_EQ(load()->parts.at(0).material->texture->rgba, rgba);
}

TEST_F(Limits, APipeADeviceOrAFolderIsNotRead) {
  for (const char* name : {"pipe.json", "pipe.glb", "pipe.csv", "pipe.lua"})
    ASSERT_EQ(mkfifo((dir / name).c_str(), 0600), 0);
  fs::create_symlink("/dev/zero", dir / "zero.json");
  fs::create_directory(dir / "folder.json");
  for (const auto& [name, cause] :
       {std::pair{"pipe.json"s, "is a pipe"}, {"zero.json", "or a device"}, {"folder.json", "is a folder"}}) {
    SCOPED_TRACE(name);
    expect_refusal("inspect " + name, cause);
    expect_scene_refused(R"({"entities": [{"prefab": ")" + name + R"("}]})", cause);
    expect_scene_refused(R"({"entities": [{"components": {"Drawn": {"model": ")" + name + R"("}}}]})", cause);
    for (const char* list : {"buffers", "images"}) {
      document[list][0]["uri"] = name;
      expect_model_refused(cause);
    }
  }
  expect_refusal("run pipe.glb", "is a pipe");
  expect_refusal("run pipe.lua", "pipe.lua");
  save("empty.json", "{}");
  expect_refusal("sweep empty.json --merge pipe.csv", "pipe.csv");
  expect_refusal("sweep empty.json --out pipe.csv", "not a plain file");
}

TEST_F(Limits, ASceneThatIsTooLargeDeepOrWideIsRefused) {
  save_padded("huge.json", "{", (256U << 20U) + 1);
  expect_refusal("run huge.json", "256 MiB");
  expect_scene_refused(R"({"entities": [)" + repeated(R"({"children": [)", 1'000'000), "128 deep");
  expect_scene_refused(R"({"entities": [)" + repeated("{},", 10'000'000) + "{}]}", "over 1,000,000 entities");
  const auto unknown = [](std::size_t i) { return std::format(R"("C{}": {{}})", 2'000'000 - i); };
  expect_scene_refused(R"({"entities": [{"components": {)" + joined(1'000'000, unknown) + "}}]}",
                       "4,096 components");
  expect_scene_refused(R"({"entities": [)" + repeated("0,", 1U << 25U), "33,554,432 values");
  expect_scene_refused(R"({"entities": [{"parent": ")" + std::string(10'000'000, 'a') + R"("}]})",
                       "no entity's id");
}

TEST_F(Limits, PrefabsCannotMultiplyOrLoop) {
  const auto doubling = [](std::size_t levels, const std::string& first) {
    return R"({"prefabs": {"P0": )" + first + "," +
           joined(levels,
                  [](std::size_t i) {
                    return std::format(
                        R"("P{0}": {{"children": [{{"prefab": "P{1}"}}, {{"prefab": "P{1}"}}]}})", i + 1, i);
                  }) +
           "}}";
  };
  const std::string long_text(1'000'000, 'a');
  expect_scene_refused(doubling(60, "{}"), "over 1,000,000 entities");
  expect_scene_refused(doubling(17, R"({"name": ")" + long_text + R"("})"), "over 512 MiB");
  std::string long_id = doubling(12, "{}");
  long_id.back() = ',';
  expect_scene_refused(long_id + R"("entities": [{"prefab": "P12", "id": ")" + long_text + R"("}]})",
                       "over 512 MiB");

  for (int i = 0; i < 100; ++i)
    save(std::format("{}.json", i), std::format(R"({{"entities": [{{"prefab": "{}.json"}}]}})", i + 1));
  save("100.json", "{}");
  expect_refusal("run 0.json", "over 64 deep");
  fs::create_directory_symlink(".", dir / "here");
  expect_scene_refused(R"({"entities": [{"prefab": "here/scene.json"}]})", "inside itself");
}

TEST_F(Limits, ALongChainOfLargeModelsIsReadOnce) {
  give_vertices(300'000);
  save();
  save("chain.json", R"({"entities": [{"id": 0},)" + joined(200'000, [](std::size_t i) {
                       return std::format(
                           R"({{"id": {}, "parent": {}, "components": {{"Transform": {{"position":
                         [1, 0, 0]}}, "Drawn": {{"model": "model.gltf"}}}}}})",
                           i + 1, i);
                     }) + "]}");
  const json found = json::parse(run("inspect chain.json --json").out);
  EXPECT_EQ(found["triangles"], 20'000'000'000);
  EXPECT_EQ(found["max"][0], 200'001);
  expect_done("run chain.json --ticks 2");
}

TEST_F(Limits, ASweepsGridAndTablesAreBounded) {
  save();
  const std::string sweep = "sweep model.gltf --ticks 1 ";
  expect_refusal(sweep + "--vary friction=0:1e300:1e-300", "more than 100000 values", 2);
  expect_refusal(sweep + "--vary friction=0:1:0.0001 --vary bounce=0:1:0.0001", "more than 100000 variants",
                 2);
  expect_refusal(sweep + "--vary friction=0:1:0.001 --seeds 1000000", "more than 1000000 runs", 2);

  save_padded("huge.csv", "run,", std::uintmax_t{1} << 36U);
  expect_refusal(sweep + "--merge huge.csv", "over 1 GiB");
  save_padded("long.csv", "run,", std::uintmax_t{1} << 30U);
  expect_refusal(sweep + "--out long.csv", "line of over 4 MiB");
  save("wide.csv", "run,check" + std::string(1'000'000, ',') + "\n");
  expect_refusal(sweep + "--merge wide.csv", "over 16,384 columns");
}

TEST_F(Limits, AStoresRecordCannotClaimToBeHuge) {
  save("empty.json", "{}");
  expect_done("run empty.json --ticks 0 --store run.db");
  // A zstd frame that says that it holds 8 GiB, and does: each block is one byte, 131,072 times.
  const std::string frame = "\x28\xB5\x2F\xFD\xC0\x38" + bytes_of<std::uint64_t>({std::uint64_t{8} << 30U}) +
                            repeated("\x02\0\x10\0"s, 65'535) + "\x03\0\x10\0"s;
  std::string hex;
  for (const char byte : frame) hex += std::format("{:02x}", static_cast<unsigned char>(byte));

  const auto column = [&](const std::string& name) {
    return static_cast<std::uint64_t>(
        std::stoll(query(dir / "run.db", "SELECT " + name + " FROM orrery_snapshots")));
  };
  const std::array columns{column("world"), column("step"),  column("number"),
                           column("time"),  column("epoch"), column("tick")};
  const std::uint64_t checksum =
      hash_bytes(std::as_bytes(std::span{frame}), hash_bytes(std::as_bytes(std::span{columns})));
  query(dir / "run.db", std::format("UPDATE orrery_snapshots SET data = x'{}', checksum = {}", hex,
                                    static_cast<std::int64_t>(checksum)));
  expect_refusal("run empty.json --ticks 1 --store run.db", "'w0'");
  EXPECT_THAT(run("verify run.db").out, HasSubstr("cannot be decompressed"));
}

TEST_F(Limits, LuaThatIsTooLargeDeepOrGreedyIsRefused) {
  save_padded("game/game.lua", "--", std::uintmax_t{1} << 36U);
  expect_refusal("run game", "4 MiB");
  expect_lua_refused("local a = " + std::string(1'000'000, '('), "nest too deep");
  expect_lua_refused("local a = " + std::string(1'000'000, '{'), "nest too deep");
  expect_lua_refused("local a = '" + std::string(3'000'000, 'a') + "' .. 'a'", "1 MiB");
  expect_lua_refused("local a = ('a'):rep(1 << 40)", "1 MiB");
  expect_lua_refused("local a = 'a' while true do a = a .. a end", "1 MiB");
  expect_lua_refused("local all = {} for i = 1, 1 << 40 do all[i] = { i } end", "memory");
  expect_lua_refused("while true do end", "steps");
  expect_lua_refused("local function f() return 1 + f() end f()", "game.lua:1");
  expect_lua_refused("local a = ('a'):rep(5000):find(('a*'):rep(30) .. 'b')", "steps");
  expect_lua_refused("local a = {} a.a = a component 'A' (a)", "64 deep");
}

TEST_F(Limits, AFlagPastItsRangeIsWrongUsage) {
  save("empty.json", "{}");
  for (const std::string flag :
       {"run --worlds 1000001", "run --ticks 1000000001", "run --ticks 99999999999999999999999",
        "run --worlds -1", "run --threads 1025", "run --max-restarts 1000001", "run --keep-every 1000000001",
        "sweep --seeds 1000001", "sweep --warm-up 1000000001", "view --size 8193x100", "serve --for 1e300",
        "serve --max-rooms 1000001", "serve --max-connections 1000001", "serve --max-message-bytes 16777217",
        "serve --max-input-rate 100001"}) {
    const std::size_t name = flag.find("--");
    expect_refusal(flag + " empty.json", flag.substr(name, flag.rfind(' ') - name), 2);
  }
}

}  // namespace
}  // namespace orrery::test

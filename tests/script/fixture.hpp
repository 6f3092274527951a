#pragma once

#include <map>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/core/world.hpp>
#include <orrery/script/script.hpp>

#include "support/files.hpp"

namespace orrery::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// By name. Each text's first line is its line 1, once a newline at its very start is dropped.
using Files = std::map<std::string, std::string>;

Game load(const std::string& lua, Game game = {}, const ScriptLimits& limits = {});
Game load_files(const Files& files, Game game = {}, const ScriptLimits& limits = {});

/// Each as "game.lua:3: …", without the folder. Empty if the script loads.
std::vector<std::string> mistakes_in(const std::string& lua);
std::vector<std::string> mistakes_in_files(const Files& files);

/// What it throws, or "".
std::string error_of(FunctionRef<void()> work);
/// Runs `body` as a start hook, on the line after the declarations, and returns its error or "".
std::string run(const std::string& body, const std::string& declarations = "",
                const ScriptLimits& limits = {});

void step(World& world, int ticks);
/// As JSON.
std::string resource(const WorldView& world, const std::string& type);
std::vector<std::string> components(const WorldView& world, const std::string& type);

}  // namespace orrery::test

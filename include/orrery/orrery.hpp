#pragma once

/// The core: games, worlds, snapshots and deltas.

#include <orrery/core/delta.hpp>
#include <orrery/core/emit.hpp>
#include <orrery/core/error.hpp>
#include <orrery/core/game.hpp>
#include <orrery/core/snapshot.hpp>
#include <orrery/core/workers.hpp>
#include <orrery/core/world.hpp>

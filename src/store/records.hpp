#pragma once

#include <orrery/core/delta.hpp>

#include "store/backend.hpp"

namespace orrery::store {

/// Records that follow `head`, in its epoch.
Record entry_record(const Head& head, std::uint64_t id, const Delta& delta);
Record snapshot_record(const Head& head, const Snapshot& snapshot);

/// Whether the record's columns and data are as they were written.
bool intact(const Record& record);
/// The record must be intact.
Snapshot snapshot_from(const Record& record, const Game& game);

}  // namespace orrery::store

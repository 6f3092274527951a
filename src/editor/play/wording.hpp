#pragma once

/// Values in words, for people.

#include <string>

#include <orrery/core/world_view.hpp>
#include <orrery/host/settings.hpp>

namespace orrery::editor {

/// Its name, or else its kind of agent, and its id: "Wolf 12v1".
std::string name_and_id(const WorldView& world, Entity entity);
/// "Ann, points 3". Text and entities speak for themselves, and one that has died is named as in `earlier`.
std::string fields_in_words(const WorldView& world, const WorldView& earlier, const Type& record,
                            const void* value);

/// "12,400"
std::string count_in_words(std::uint64_t count);
/// "1.2 MiB"
std::string bytes_in_words(std::size_t bytes);
/// "0.035 ms"
std::string time_in_words(Seconds time);

}  // namespace orrery::editor

#include "editor/play/wording.hpp"

#include <format>

#include <orrery/agents/agents.hpp>
#include <orrery/scene/components.hpp>

namespace orrery::editor {

std::string name_and_id(const WorldView& world, Entity entity) {
  if (!world.alive(entity)) return entity ? to_string(entity) : "nobody";
  const Name* name = world.game().knows(type_of<Name>()) ? world.try_get<Name>(entity) : nullptr;
  if (name && !name->text.empty()) return name->text + " " + to_string(entity);
  const std::optional<AgentView> agent = inspect_agent(world, entity);
  return (agent ? agent->behaviour : "Entity") + " " + to_string(entity);
}

std::string fields_in_words(const WorldView& world, const WorldView& earlier, const Type& record,
                            const void* value) {
  std::string words;
  for (const Field& field : record.fields) {
    const void* part = static_cast<const std::byte*>(value) + field.offset;
    if (!words.empty()) words += ", ";
    if (field.type->kind == Kind::text) {
      words += *static_cast<const std::string*>(part);
    } else if (field.type->kind == Kind::entity) {
      const Entity entity = *static_cast<const Entity*>(part);
      words += name_and_id(world.alive(entity) ? world : earlier, entity);
    } else {
      words += field.name + " " + to_json(*field.type, part);
    }
  }
  return words;
}

std::string count_in_words(std::uint64_t count) {
  return count < 1000 ? std::to_string(count)
                      : std::format("{},{:03}", count_in_words(count / 1000), count % 1000);
}

std::string bytes_in_words(std::size_t bytes) {
  const double kibibytes = static_cast<double>(bytes) / 1024;
  if (bytes < 1024) return std::format("{} B", bytes);
  return kibibytes < 1024 ? std::format("{:.1f} KiB", kibibytes)
                          : std::format("{:.1f} MiB", kibibytes / 1024);
}

std::string time_in_words(Seconds time) { return std::format("{:.3f} ms", time.count() * 1000); }

}  // namespace orrery::editor

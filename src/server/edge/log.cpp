#include "server/edge/log.hpp"

#include <chrono>
#include <cstdio>
#include <format>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

namespace orrery::server {

Log::Log(Sink sink) : sink_(std::move(sink)) {}

void Log::write(Level level, std::string_view event, std::initializer_list<Field> fields) const {
  using Json = nlohmann::ordered_json;
  constexpr const char* levels[] = {"info", "warning", "error"};
  const auto now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  Json object{
      {"time", std::format("{:%FT%TZ}", now)}, {"level", levels[static_cast<int>(level)]}, {"event", event}};
  for (const Field& field : fields) {
    std::visit([&](auto value) { object.emplace(std::string{field.name}, value); }, field.value);
  }
  std::string line = object.dump(-1, ' ', true, Json::error_handler_t::replace);
  if (sink_) return sink_(line);
  line += '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace orrery::server

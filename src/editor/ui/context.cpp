#include "editor/ui/context.hpp"

#include <utility>

#include "editor/ui/picture.hpp"

namespace orrery::editor {
namespace {

constexpr std::size_t most_messages = 200;

}  // namespace

bool Context::attempt(FunctionRef<void()> work) try {
  work();
  return true;
} catch (const std::exception& error) {
  warn(error.what());
  return false;
}

void Context::note(std::string text, bool is_error) {
  if (!messages_.empty() && messages_.back().text == text) messages_.pop_back();
  if (messages_.size() == most_messages) messages_.pop_front();
  messages_.push_back({std::move(text), is_error, Clock::now()});
}

bool Context::end_frame() {
  std::erase_if(pictures_, [](Picture* picture) { return !picture->end_frame(); });
  return std::exchange(is_awake_, false);
}

}  // namespace orrery::editor

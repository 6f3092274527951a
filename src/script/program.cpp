#include "script/program.hpp"

#include "script/declare/loading.hpp"

namespace orrery::script {

Program::Program(const std::filesystem::path& path, const ScriptLimits& script_limits)
    : folder(path), limits(script_limits) {}

Program::~Program() = default;

std::unique_ptr<Machine> Program::lease() {
  if (const std::scoped_lock lock{mutex_}; !idle_.empty()) {
    std::unique_ptr<Machine> machine = std::move(idle_.back());
    idle_.pop_back();
    return machine;
  }
  auto machine = std::make_unique<Machine>(*this);
  Loading again{*machine, nullptr};
  again.run();
  if (!again.mistakes().empty()) throw ScriptError{again.mistakes()};
  count_machine();
  return machine;
}

void Program::count_machine() {
  const std::scoped_lock lock{mutex_};
  idle_.reserve(++machines_);  // So that giving one back cannot fail.
}

void Program::give_back(std::unique_ptr<Machine> machine) noexcept {
  const std::scoped_lock lock{mutex_};
  idle_.push_back(std::move(machine));
}

void Program::adopt(std::unique_ptr<Machine> machine) {
  count_machine();
  give_back(std::move(machine));
}

std::size_t Program::machines() const {
  const std::scoped_lock lock{mutex_};
  return machines_;
}

const Claims& Program::claims(const WorldView& world) {
  std::call_once(claims_found_, [&] { claims_ = Claims{world.game()}; });
  return claims_;
}

}  // namespace orrery::script

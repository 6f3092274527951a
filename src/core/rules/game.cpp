#include <orrery/core/game.hpp>

#include <orrery/core/error.hpp>

#include "core/rules/rules.hpp"
#include "core/schema/names.hpp"

namespace orrery {

using namespace detail;

namespace {

void add_stage(Rules& rules, std::string name, std::string_view other, std::ptrdiff_t offset) {
  rules.require_open("add the stage " + quote(name));
  std::vector<std::string>& stages = rules.stages;
  if (name.empty() || std::ranges::count(stages, name) > 0) {
    throw Error{Code::invalid_argument,
                "the stage name " + quote(name) + " is empty or taken; choose another"};
  }
  const auto found = std::ranges::find(stages, other);
  if (found == stages.end()) {
    throw Error{Code::not_found, "the game has no stage " + quote(other) + "; " +
                                     suggest(other, {stages.begin(), stages.end()})};
  }
  stages.insert(found + offset, std::move(name));
}

}  // namespace

System& SystemOptions::edit() const {
  rules_->require_open("change the system " + quote(system_->name));
  return *system_;
}

SystemOptions& SystemOptions::in(std::string stage) {
  edit().stage = std::move(stage);
  return *this;
}

SystemOptions& SystemOptions::before(std::string system) {
  edit().before.push_back(std::move(system));
  return *this;
}

SystemOptions& SystemOptions::after(std::string system) {
  edit().after.push_back(std::move(system));
  return *this;
}

SystemOptions& SystemOptions::every(std::uint32_t ticks) {
  if (ticks == 0) {
    throw Error{Code::invalid_argument,
                "system " + quote(system_->name) + " cannot run every 0 ticks; give 1 or more"};
  }
  edit().every = ticks;
  return *this;
}

SystemOptions& SystemOptions::when(std::function<bool(const World&)> condition) {
  auto& current = edit().condition;
  if (current) {
    condition = [first = std::move(current), second = std::move(condition)](const World& world) {
      return first(world) && second(world);
    };
  }
  current = std::move(condition);
  return *this;
}

Game::Game() : rules_(std::make_shared<Rules>()) {}

SystemOptions Game::add_system(std::string name, SystemFunction function) {
  rules_->require_open("add the system " + quote(name));
  if (name.empty() || std::ranges::count(rules_->systems, name, &System::name) > 0) {
    throw Error{Code::invalid_argument,
                "the system name " + quote(name) + " is empty or taken; choose another"};
  }
  return {*rules_, rules_->systems.emplace_back(std::move(name), std::move(function), rules_->registry)};
}

void Game::stage_before(std::string name, std::string_view other) {
  add_stage(*rules_, std::move(name), other, 0);
}
void Game::stage_after(std::string name, std::string_view other) {
  add_stage(*rules_, std::move(name), other, 1);
}

void Game::on_start(std::function<void(World&)> hook) {
  rules_->require_open("add a start hook");
  rules_->start_hooks.push_back(std::move(hook));
}

void Game::set_tick_rate(double rate) {
  rules_->require_open("set the tick rate");
  require_tick_rate(rate);
  rules_->tick_rate = rate;
}

double Game::tick_rate() const { return rules_->tick_rate; }

void Game::parameters(const Type& type) {
  rules_->require_open("declare parameters");
  const Type& own = declare(type);
  if (rules_->parameters && rules_->parameters != &own) {
    throw Error{Code::misuse, "the game's parameters are already " + rules_->parameters->name +
                                  "; put the fields of " + own.name + " in it"};
  }
  rules_->parameters = &own;
}

void Game::set_generation_limit(std::uint32_t generations) {
  rules_->require_open("set the generation limit");
  if (generations == 0 || generations > max_generation_limit) {
    throw Error{Code::invalid_argument,
                "a generation limit is from 1 to " + std::to_string(max_generation_limit)};
  }
  rules_->generation_limit = generations;
}

const Type& Game::declare(const Type& type) const { return rules_->registry.resolve(type); }
bool Game::knows(const Type& type) const { return rules_->registry.knows(type); }
const Type& Game::type(std::string_view name) const { return rules_->registry.type_named(name); }
std::vector<const Type*> Game::types() const { return rules_->registry.types(); }

void Game::replicate(const Type& type) {
  rules_->require_open("replicate " + type.name);
  const Type& own = declare(type);
  std::vector<const Type*>& types = rules_->replicated;
  const auto place = std::ranges::lower_bound(types, own.name, {}, &Type::name);
  if (place == types.end() || *place != &own) types.insert(place, &own);
}

std::vector<const Type*> Game::replicated() const { return rules_->replicated; }

Query Game::query(const Signature& signature) const { return {rules_, rules_->registry.plan(signature)}; }

Query Game::query(const QueryTerms& terms) const {
  if (terms.write.size() + terms.read.size() + terms.optional.size() > max_parameters) {
    throw Error{Code::limit, "a query reads and writes at most 16 components; list the others under `with`"};
  }
  Terms resolved;
  const auto add = [&](const std::vector<std::string>& names, Use use) {
    for (const std::string& name : names) {
      resolved.push_back({use, static_cast<std::uint8_t>(resolved.size()), &type(name)});
    }
  };
  add(terms.write, Use::write);
  add(terms.read, Use::read);
  add(terms.optional, Use::read_optional);
  add(terms.with, Use::with);
  add(terms.without, Use::without);
  return {rules_, rules_->registry.plan(std::move(resolved))};
}

void Game::provide(std::string_view name, std::shared_ptr<void> service) {
  rules_->provide(name, std::move(service));
}
std::shared_ptr<void> Game::service(std::string_view name) const { return rules_->service(name); }

}  // namespace orrery

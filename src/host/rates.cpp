#include <orrery/host/rates.hpp>

#include <cmath>
#include <format>

#include <orrery/core/error.hpp>

namespace orrery {
namespace {

void require_positive(std::string_view name, std::optional<double> rate) {
  if (!rate || (*rate > 0 && std::isfinite(*rate))) return;
  throw Error{
      Code::invalid_argument,
      std::format("the {} rate is a number of times a second above 0, and cannot be {}", name, *rate)};
}

}  // namespace

void set_rates(Game& game, const Rates& rates) {
  require_positive("send", rates.send);
  require_positive("snapshot", rates.snapshot);
  game.provide(std::make_shared<Rates>(rates));
}

Rates rates_of(const Game& game) {
  const auto rates = game.service<Rates>();
  return rates ? *rates : Rates{};
}

}  // namespace orrery

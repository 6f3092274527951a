#include "race.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <numeric>
#include <optional>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

double nanoseconds(Clock clock) {
  if (clock == Clock::children) {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3;
  }
  timespec now{};
  clock_gettime(clock == Clock::thread ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

double sample(const Method& method, const Contender& contender) {
  if (contender.prepare) contender.prepare();
  const auto now = [&] { return contender.clock ? contender.clock() : nanoseconds(method.clock); };
  const double start = now();
  for (int repeat = 0; repeat < method.repeats; ++repeat) contender.work();
  return (now() - start) / method.repeats / method.units;
}

void require_same_results(const std::vector<Contender>& contenders) {
  std::optional<std::uint64_t> expected;
  for (const Contender& contender : contenders) {
    if (!contender.result) continue;
    const std::uint64_t result = contender.result();
    if (result != expected.value_or(result))
      throw std::runtime_error{contender.name + " computed another result"};
    expected = result;
  }
}

}  // namespace

const Figure& Figures::operator[](const std::string& prefix) const {
  const Figure* fastest = nullptr;
  for (const Figure& figure : figures_) {
    if (figure.name.starts_with(prefix) && (!fastest || figure.value < fastest->value)) fastest = &figure;
  }
  if (!fastest) throw std::logic_error{"no contender is named " + prefix};
  return *fastest;
}

Figures race(const Method& method, const std::vector<Contender>& contenders) {
  std::vector<std::vector<double>> samples(contenders.size());
  for (const Contender& contender : contenders) sample(method, contender);  // To warm up.
  // What ran just before changes a contender's time, so each round has another order.
  std::vector<std::size_t> order(contenders.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random{static_cast<std::uint32_t>(contenders.size())};
  for (int round = 0; round < method.samples; ++round) {
    std::ranges::shuffle(order, random);
    for (const std::size_t at : order) samples[at].push_back(sample(method, contenders[at]));
  }
  require_same_results(contenders);
  std::vector<Figure> medians;
  medians.reserve(contenders.size());
  for (std::size_t at = 0; at < contenders.size(); ++at)
    medians.push_back({contenders[at].name, median_of(samples[at])});
  return Figures{std::move(medians)};
}

}  // namespace bench

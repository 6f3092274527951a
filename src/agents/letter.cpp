#include "agents/letter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace orrery::agents {

Recipient Letter::sender() const {
  return {.entity = from, .world = world ? *world : "", .request = purpose == Purpose::request ? number : 0};
}

const std::string& Letter::type_name() const {
  const bool is_packed = type->name == declared_name<Packed> && type->layout == type_of<Packed>().layout;
  return is_packed ? static_cast<const Packed*>(content())->type : type->name;
}

const std::string* keep_text(Arena& arena, const std::string& text) {
  void* place = arena.allocate(sizeof(std::string), alignof(std::string));
  arena.copy(type_of<std::string>(), place, &text);
  return static_cast<const std::string*>(place);
}

void sort_deliveries(std::vector<Delivery>& deliveries, std::vector<Delivery>& spare) {
  constexpr auto index_of = [](const Delivery& delivery) { return delivery.to.index; };
  if (std::ranges::is_sorted(deliveries, {}, index_of)) return;
  if (deliveries.size() < 64) return static_cast<void>(std::ranges::stable_sort(deliveries, {}, index_of));

  // A radix sort, in as few passes as the highest index allows.
  constexpr int max_digit_bits = 11;
  std::uint32_t all = 0;
  for (const Delivery& delivery : deliveries) all |= delivery.to.index;
  const int bits = std::bit_width(all);
  const int passes = (bits + max_digit_bits - 1) / max_digit_bits;
  const int digit_bits = (bits + passes - 1) / passes;
  const std::uint32_t mask = (1U << digit_bits) - 1;
  std::array<std::size_t, 1U << max_digit_bits> starts;
  spare.resize(deliveries.size());
  for (int shift = 0; shift < bits; shift += digit_bits) {
    std::fill_n(starts.begin(), mask + 1, 0);
    for (const Delivery& delivery : deliveries) ++starts[delivery.to.index >> shift & mask];
    std::exclusive_scan(starts.begin(), starts.begin() + mask + 1, starts.begin(), std::size_t{0});
    for (const Delivery& delivery : deliveries) spare[starts[delivery.to.index >> shift & mask]++] = delivery;
    deliveries.swap(spare);
  }
}

}  // namespace orrery::agents

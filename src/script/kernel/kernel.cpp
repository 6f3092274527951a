#include "script/kernel/kernel.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "core/schema/kinds.hpp"

namespace orrery::script {
namespace {

using Action = Kernel::Action;

/// Few enough that a short function's registers stay in the first cache.
constexpr std::size_t lanes = 128;
constexpr double exact_integers = 0x1p53;

template <class Visit>
decltype(auto) with_scalar(Kind kind, Visit visit) {
  return kind == Kind::boolean ? visit(bool{}) : detail::with_number(kind, visit);
}

/// As Lua's `%`, whose result has the sign of the divisor.
double modulo(double left, double right) {
  const double rest = std::fmod(left, right);
  return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

class Runner {
 public:
  Runner(const Kernel& kernel, std::size_t width)
      : kernel_(kernel),
        width_(width),
        registers_(std::make_unique_for_overwrite<double[]>(kernel.operations.size() * width)) {}

  /// Fills the registers that are the same in each row.
  bool prepare(const World& world, const Tick& tick) {
    for (std::size_t at = 0; at < kernel_.operations.size(); ++at) {
      const Kernel::Operation& operation = kernel_.operations[at];
      if (operation.action > Action::resource) continue;
      double value = operation.constant;
      if (operation.action == Action::tick_dt) value = tick.dt;
      if (operation.action == Action::tick_number) value = static_cast<double>(tick.number);
      if (operation.action == Action::resource) {
        const void* resource = world.try_resource(*operation.field.owner);
        if (!resource) return false;
        load(operation.field, resource, 1, &value);
      }
      std::fill_n(at_register(at), width_, value);
    }
    return true;
  }

  /// Writes nothing unless it can do all of these rows.
  bool run(const Rows& rows, std::size_t first, std::size_t count) {
    count_ = count;
    for (std::size_t at = 0; at < kernel_.operations.size(); ++at) {
      const Kernel::Operation& operation = kernel_.operations[at];
      if (operation.action == Action::load) {
        const Kernel::Field& field = operation.field;
        load(field, detail::offset_by(rows.read(field.column), first * field.owner->size), count,
             at_register(at));
      } else if (operation.action > Action::load && !apply(operation, at_register(at))) {
        return false;
      }
    }
    for (const auto& [field, source] : kernel_.stores)
      store(field, detail::offset_by(rows.write(field.column), first * field.owner->size),
            at_register(source));
    return true;
  }

 private:
  double* at_register(std::size_t number) const { return registers_.get() + number * width_; }

  static void load(const Kernel::Field& field, const void* records, std::size_t count,
                   double* __restrict to) {
    const std::byte* from = detail::offset_by(records, field.offset);
    const std::size_t stride = field.owner->size;
    with_scalar(field.shape->kind, [&]<class Scalar>(Scalar) {
      for (std::size_t row = 0; row < count; ++row)
        to[row] = static_cast<double>(*reinterpret_cast<const Scalar*>(from + row * stride));
    });
  }

  void store(const Kernel::Field& field, void* records, const double* __restrict from) const {
    std::byte* to = detail::offset_by(records, field.offset);
    const std::size_t stride = field.owner->size;
    const std::size_t count = count_;
    with_scalar(field.shape->kind, [&]<class Scalar>(Scalar) {
      for (std::size_t row = 0; row < count; ++row)
        *reinterpret_cast<Scalar*>(to + row * stride) = static_cast<Scalar>(from[row]);
    });
  }

  template <class Compute>
  bool map(const Kernel::Operation& operation, double* __restrict to, Compute compute) const {
    const double* left = at_register(operation.left);
    const double* right = at_register(operation.right);
    for (std::size_t row = 0, count = count_; row < count; ++row) to[row] = compute(left[row], right[row]);
    return true;
  }

  template <class Test>
  bool all(const Kernel::Operation& operation, const double* values, Test test) const {
    const double* mask = at_register(operation.mask);
    std::int64_t failures = 0;
    for (std::size_t row = 0, count = count_; row < count; ++row)
      failures |= (mask[row] != 0) & !test(values[row]);
    return failures == 0;
  }

  bool fit(const Kernel::Operation& operation, double* to) const {
    const Shape& shape = *operation.field.shape;
    const auto least = static_cast<double>(shape.least);
    const auto most = static_cast<double>(shape.most);
    const auto inside = [=](double value) { return (value >= least) & (value <= most); };
    if (shape.kind == Kind::f32)
      return map(operation, to, [](double value, double) { return static_cast<float>(value); }) &&
             all(operation, to, inside);
    if (shape.kind == Kind::f64)
      return map(operation, to, [](double value, double) { return value; }) && all(operation, to, inside);
    return map(operation, to, [](double value, double) { return value + 0.0; }) &&
           all(operation, to, [=](double value) {
             return inside(value) & (std::abs(value) < exact_integers) & (value == std::floor(value));
           });
  }

  /// An integer has no negative zero, so one that only may be an integer cannot be that here.
  bool integral(const Kernel::Operation& operation, double* to) const {
    const double zero = operation.constant == 1 ? 0.0 : -0.0;
    map(operation, to, [=](double value, double) { return value + zero; });
    return all(operation, to, [](double value) {
      return (std::abs(value) < exact_integers) &
             (std::bit_cast<std::uint64_t>(value) != std::bit_cast<std::uint64_t>(-0.0));
    });
  }

  bool select(const Kernel::Operation& operation, double* __restrict to) const {
    const double* left = at_register(operation.left);
    const double* right = at_register(operation.right);
    const double* mask = at_register(operation.mask);
    for (std::size_t row = 0, count = count_; row < count; ++row)
      to[row] = mask[row] != 0 ? left[row] : right[row];
    return true;
  }

  bool apply(const Kernel::Operation& operation, double* to) const {
    const auto by = [&](auto compute) { return map(operation, to, compute); };
    switch (operation.action) {
      case Action::add:
        return by(std::plus{});
      case Action::subtract:
        return by(std::minus{});
      case Action::multiply:
        return by(std::multiplies{});
      case Action::divide:
        return by(std::divides{});
      case Action::floor_divide:
        return by([](double left, double right) { return std::floor(left / right); });
      case Action::modulo:
        return by(modulo);
      case Action::power:
        return by([](double left, double right) { return right == 2 ? left * left : std::pow(left, right); });
      case Action::negate:
        return by([](double value, double) { return -value; });
      case Action::least:
        return by([](double left, double right) { return right < left ? right : left; });
      case Action::greatest:
        return by([](double left, double right) { return left < right ? right : left; });
      case Action::absolute:
        return by([](double value, double) { return std::abs(value); });
      case Action::floor:
        return by([](double value, double) { return std::floor(value); });
      case Action::ceiling:
        return by([](double value, double) { return std::ceil(value); });
      case Action::square_root:
        return by([](double value, double) { return std::sqrt(value); });
      case Action::sine:
        return by([](double value, double) { return std::sin(value); });
      case Action::cosine:
        return by([](double value, double) { return std::cos(value); });
      case Action::less:
        return by(std::less{});
      case Action::at_most:
        return by(std::less_equal{});
      case Action::equal:
        return by(std::equal_to{});
      case Action::select:
        return select(operation, to);
      case Action::integral:
        return integral(operation, to);
      case Action::nonzero:
        return by([](double value, double) { return value; }) &&
               all(operation, to, [](double value) { return value != 0; });
      default:
        return fit(operation, to);
    }
  }

  const Kernel& kernel_;
  std::size_t width_;
  std::size_t count_ = 0;
  std::unique_ptr<double[]> registers_;
};

}  // namespace

std::size_t Kernel::run(World& world, const Query& query, const Tick& tick) const {
  const std::size_t width = std::min(lanes, world.count(query));
  Runner runner{*this, width};
  std::size_t done = 0;
  bool going = width > 0 && runner.prepare(world, tick);
  if (!going) return 0;
  world.each(query, [&](const Rows& rows) {
    for (std::size_t first = 0; going && first < rows.size(); first += width) {
      const std::size_t count = std::min(width, rows.size() - first);
      going = runner.run(rows, first, count);
      if (going) done += count;
    }
  });
  return done;
}

}  // namespace orrery::script

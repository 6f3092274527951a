#pragma once

/// Turns a function's parameter types into terms, and calls it on rows.

#include <type_traits>
#include <utility>

#include <orrery/core/changes.hpp>
#include <orrery/core/commands.hpp>
#include <orrery/core/detail/signature.hpp>
#include <orrery/core/lookup.hpp>
#include <orrery/core/random.hpp>
#include <orrery/core/system_parameters.hpp>

namespace orrery {
class World;
}

namespace orrery::detail {

/// Neighbouring rows, and what each parameter is bound to.
struct Batch {
  std::size_t size;
  const Entity* entities;
  Tick tick;
  Random random{0};
  void* slots[max_parameters];
};

struct EventSpan {
  const void* data;
  std::size_t size;
};

/// One specialisation a kind of parameter: `declare` adds its terms and `at` gives the argument for a row.
template <class T, bool Writes>
struct Binding {
  static constexpr bool in_loops = true, writes = Writes;
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back({Writes ? Use::write : Use::read, slot, &component_type<T>()});
  }
  Binding(const Batch& batch, std::size_t slot) : column(static_cast<T*>(batch.slots[slot])) {}
  std::conditional_t<Writes, T&, const T&> at(std::size_t row) const { return column[row]; }
  T* column;
};

template <class T, bool Ignored>
struct Binding<T*, Ignored> {
  static constexpr bool in_loops = true, writes = !std::is_const_v<T>;
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back(
        {writes ? Use::write_optional : Use::read_optional, slot, &component_type<std::remove_const_t<T>>()});
  }
  Binding(const Batch& batch, std::size_t slot) : column(static_cast<T*>(batch.slots[slot])) {}
  T* at(std::size_t row) const { return column ? column + row : nullptr; }
  T* column;
};

template <bool Ignored>
struct Binding<Entity, Ignored> {
  static constexpr bool in_loops = true, writes = false;
  static void declare(Terms& terms, std::uint8_t slot) { terms.push_back({Use::entity, slot}); }
  Binding(const Batch& batch, std::size_t) : entities(batch.entities) {}
  Entity at(std::size_t row) const { return entities[row]; }
  const Entity* entities;
};

/// An argument that is the same for every row. Being a local copy, it cannot alias a column.
template <class T, bool InLoops>
struct Constant {
  static constexpr bool in_loops = InLoops, writes = false;
  T& at(std::size_t) { return value; }
  T value;
};

template <bool Ignored>
struct Binding<Tick, Ignored> : Constant<const Tick, true> {
  static void declare(Terms&, std::uint8_t) {}
  Binding(const Batch& batch, std::size_t) : Constant{batch.tick} {}
};

template <class Filter, Use Test, class... Components>
struct FilterBinding : Constant<Filter, true> {
  static void declare(Terms& terms, [[maybe_unused]] std::uint8_t slot) {
    terms.insert(terms.end(), {Term{Test, slot, &component_type<Components>()}...});
  }
  FilterBinding(const Batch&, std::size_t) : Constant<Filter, true>{} {}
};

template <class... Components, bool Ignored>
struct Binding<With<Components...>, Ignored> : FilterBinding<With<Components...>, Use::with, Components...> {
  using Binding::FilterBinding::FilterBinding;
};

template <class... Components, bool Ignored>
struct Binding<Without<Components...>, Ignored>
    : FilterBinding<Without<Components...>, Use::without, Components...> {
  using Binding::FilterBinding::FilterBinding;
};

/// A parameter that wraps the `Target` to which its slot points.
template <class Wrapper, class Target>
struct Wrapping : Constant<Wrapper, false> {
  Wrapping(const Batch& batch, std::size_t slot)
      : Constant<Wrapper, false>{Wrapper(*static_cast<Target*>(batch.slots[slot]))} {}
};

template <class T, bool Ignored>
struct Binding<Resource<T>, Ignored> : Wrapping<Resource<T>, T> {
  using Binding::Wrapping::Wrapping;
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back({std::is_const_v<T> ? Use::read_resource : Use::write_resource, slot,
                     &component_type<std::remove_const_t<T>>()});
  }
};

template <class T, bool Ignored>
struct Binding<Service<T>, Ignored> : Wrapping<Service<T>, T> {
  using Binding::Wrapping::Wrapping;
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back(
        {std::is_const_v<T> ? Use::read_service : Use::write_service, slot, nullptr, service_name<T>()});
  }
};

template <class T, bool Ignored>
struct Binding<Emit<T>, Ignored> : Wrapping<Emit<T>, ValueList> {
  using Binding::Wrapping::Wrapping;
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back({Use::emit, slot, &component_type<T>()});
  }
};

template <class T, bool Ignored>
struct Binding<Changes<T>, Ignored> : Wrapping<Changes<T>, Comparison> {
  using Binding::Wrapping::Wrapping;
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back({Use::changes, slot, &component_type<T>()});
  }
};

template <class T, bool Ignored>
struct Binding<Lookup<T>, Ignored> : Wrapping<Lookup<T>, Directory> {
  using Binding::Wrapping::Wrapping;
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back({Use::lookup, slot, &component_type<T>()});
  }
};

template <bool Ignored>
struct Binding<Commands, Ignored> {
  static constexpr bool in_loops = false, writes = false;
  static void declare(Terms& terms, std::uint8_t slot) { terms.push_back({Use::commands, slot}); }
  Binding(const Batch& batch, std::size_t slot)
      : entities(batch.entities), commands(*static_cast<CommandBuffer*>(batch.slots[slot])) {}
  Commands& at(std::size_t row) {
    commands.caller_ = entities + row;
    return commands;
  }
  const Entity* entities;
  Commands commands;
};

template <class T, bool Ignored>
struct Binding<Events<T>, Ignored> : Constant<Events<T>, false> {
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back({Use::read_events, slot, &component_type<T>()});
  }
  Binding(const Batch& batch, std::size_t slot)
      : Binding(*static_cast<const EventSpan*>(batch.slots[slot])) {}
  explicit Binding(EventSpan span)
      : Constant<Events<T>, false>{{static_cast<const T*>(span.data), span.size}} {}
};

template <bool Writes>
struct Binding<World, Writes> {
  static constexpr bool in_loops = false, writes = Writes;
  static void declare(Terms& terms, std::uint8_t slot) {
    terms.push_back({Writes ? Use::write_world : Use::read_world, slot});
  }
  Binding(const Batch& batch, std::size_t slot) : world(static_cast<World*>(batch.slots[slot])) {}
  World& at(std::size_t) const { return *world; }
  World* world;
};

template <bool Ignored>
struct Binding<Random, Ignored> {
  static constexpr bool in_loops = false, writes = false;
  static void declare(Terms& terms, std::uint8_t slot) { terms.push_back({Use::random, slot}); }
  Binding(const Batch& batch, std::size_t) : entities(batch.entities), source(batch.random), stream(source) {}
  Random& at(std::size_t row) { return stream = source.keyed(entities[row].bits()); }
  const Entity* entities;
  Random source;
  Random stream;
};

template <class P>
using BindingFor = Binding<std::remove_cvref_t<P>,
                           std::is_lvalue_reference_v<P> && !std::is_const_v<std::remove_reference_t<P>>>;

template <class... Parameters>
struct ParameterList {
  static_assert(sizeof...(Parameters) <= max_parameters, "A system or loop takes at most 16 parameters");
  static constexpr bool in_loops = (BindingFor<Parameters>::in_loops && ...);
  static constexpr bool writes = (BindingFor<Parameters>::writes || ...);

  static const Signature& signature() {
    static const Signature& cached = []() -> const Signature& {
      Terms terms;
      [[maybe_unused]] std::uint8_t slot = 0;
      (BindingFor<Parameters>::declare(terms, slot++), ...);
      return make_signature(std::move(terms));
    }();
    return cached;
  }

  template <class F>
  [[gnu::always_inline]] static void call(F& function, const Batch& batch) {
    bind(function, batch, std::index_sequence_for<Parameters...>{});
  }

 private:
  template <class F, std::size_t... Slot>
  [[gnu::always_inline]] static void bind(F& function, const Batch& batch, std::index_sequence<Slot...>) {
    loop(function, batch.size, BindingFor<Parameters>(batch, Slot)...);
  }

  template <class F, class... Bindings>
  [[gnu::always_inline]] static void loop(F& function, std::size_t size, Bindings... bindings) {
    for (std::size_t row = 0; row < size; ++row) function(bindings.at(row)...);
  }
};

/// `List` is the `ParameterList` of a function or of a lambda that names its parameter types.
template <class F>
struct Callable {
  static_assert(sizeof(F) == 0,
                "Name the type of each parameter, not auto: the types say what is read and written");
};

template <class F>
  requires requires { &F::operator(); }
struct Callable<F> : Callable<decltype(&F::operator())> {};

template <class Result, bool NoExcept, class... Parameters>
struct Callable<Result (*)(Parameters...) noexcept(NoExcept)> {
  using List = ParameterList<Parameters...>;
  static constexpr bool is_const = true, can_throw = !NoExcept;
};

template <class Result, class F, bool NoExcept, class... Parameters>
struct Callable<Result (F::*)(Parameters...) const noexcept(NoExcept)>
    : Callable<Result (*)(Parameters...) noexcept(NoExcept)> {};

template <class Result, class F, bool NoExcept, class... Parameters>
struct Callable<Result (F::*)(Parameters...) noexcept(NoExcept)>
    : Callable<Result (*)(Parameters...) noexcept(NoExcept)> {
  static constexpr bool is_const = false;
};

template <class F>
using ParametersOf = typename Callable<std::decay_t<F>>::List;

template <class Parameter>
auto only_parameter(ParameterList<Parameter>*) {
  static_assert(std::is_lvalue_reference_v<Parameter>, "Take the component as T&, or only a copy is edited");
  return std::type_identity<std::remove_cvref_t<Parameter>>{};
}

/// `T`, or if that is void, the type of the one parameter of `F`.
template <class T, class F>
struct Patched : std::type_identity<T> {};
template <class F>
struct Patched<void, F> : decltype(only_parameter(static_cast<ParametersOf<F>*>(nullptr))){};

}  // namespace orrery::detail

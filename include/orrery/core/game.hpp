#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/detail/binding.hpp>
#include <orrery/core/query.hpp>

namespace orrery {

class World;

namespace detail {

class Rules;
struct Internals;
struct System;

struct SystemFunction {
  const Signature* signature;
  std::shared_ptr<const void> callable;
  void (*call)(const void* callable, const Batch& batch);
  bool can_throw;
};

}  // namespace detail

/// Says when a system runs. Systems of a stage run in the order of their declaration unless told otherwise.
class SystemOptions {
 public:
  /// The default is "systems".
  SystemOptions& in(std::string stage);
  SystemOptions& before(std::string system);
  /// This system also sees the effects of that one's commands.
  SystemOptions& after(std::string system);
  /// Runs on the ticks whose number is a multiple of `ticks`. Its `Tick::dt` is that many ticks long.
  SystemOptions& every(std::uint32_t ticks);
  SystemOptions& when(std::function<bool(const World&)> condition);

 private:
  friend class Game;
  SystemOptions(detail::Rules& rules, detail::System& system) : rules_(&rules), system_(&system) {}
  detail::System& edit() const;

  detail::Rules* rules_;
  detail::System* system_;
};

/// The rules that worlds share. A copy refers to the same game, and its worlds keep it alive.
/// Systems, stages, hooks and settings are fixed once the first world exists. Types, queries and services may
/// be added at any time, from any thread.
class Game {
 public:
  Game();

  /// The parameter types of `function` say what it reads and writes:
  ///
  /// - `T&` writes a component and `const T&` reads it; `T*` and `const T*` are null where it is absent.
  /// - `Entity`, `With<T...>`, `Without<T...>`, `Tick`, `Random&`, `Commands&`.
  /// - `Resource<T>`, `Service<T>`, `Events<T>`, `Emit<T>`, `Changes<T>`, `Lookup<T>`.
  /// - `const World&` reads anything. `World&` does anything, and runs alone.
  ///
  /// It is called for each matching entity or, if no parameter concerns an entity, once a tick. In a world of
  /// 2,048 entities or more, calls may run on several threads at once. A system keeps no state of its own.
  /// If every system is `noexcept` and takes only components, a tick need not keep a copy to undo itself.
  template <class F>
  SystemOptions system(std::string name, F function) {
    using Traits = detail::Callable<F>;
    static_assert(Traits::is_const, "A system keeps no state, so it cannot be mutable. Use a Resource");
    const auto call = [](const void* callable, const detail::Batch& batch) {
      Traits::List::call(*static_cast<const F*>(callable), batch);
    };
    return add_system(std::move(name), {&Traits::List::signature(), std::make_shared<F>(std::move(function)),
                                        call, Traits::can_throw});
  }

  /// Adds a stage next to another. The built-in ones are "inputs", "agents", "systems" and "physics".
  void stage_before(std::string name, std::string_view other);
  void stage_after(std::string name, std::string_view other);

  /// Runs in each new or reset world, but not in one that is forked or loaded.
  void on_start(std::function<void(World&)> hook);

  /// Ticks a second. The default is 60.
  void set_tick_rate(double rate);
  double tick_rate() const;

  /// Gives each world a resource of this type, whose fields `WorldOptions::parameters` can set by name.
  template <class T>
  void parameters() {
    parameters(detail::component_type<T>());
  }
  void parameters(const Type& type);

  /// An id is retired once it has been used this many times, so that no old handle comes back to life.
  void set_generation_limit(std::uint32_t generations);

  /// Makes a type known by name, as its first use would. Returns the game's own `Type` for that name.
  template <class T>
  const Type& declare() const {
    return declare(detail::component_type<T>());
  }
  const Type& declare(const Type& type) const;
  /// Whether the game has met this type, and not another of its name. Unlike a use, asking registers nothing.
  bool knows(const Type& type) const;
  /// Throws `Code::not_found` with the nearest valid name.
  const Type& type(std::string_view name) const;
  /// In the order of their names.
  std::vector<const Type*> types() const;

  /// Marks a component as one that players receive.
  template <class T>
  void replicate() {
    replicate(detail::component_type<T>());
  }
  void replicate(const Type& type);
  /// In the order of their names.
  std::vector<const Type*> replicated() const;

  /// `query<With<Position>, Without<Frozen>>()`
  template <class... Parameters>
  Query query() const {
    static_assert(detail::ParameterList<Parameters...>::in_loops,
                  "A query takes components, With and Without");
    return query(detail::ParameterList<Parameters...>::signature());
  }
  Query query(const QueryTerms& terms) const;

  /// A service for every world that has none of its own.
  template <class T>
  void provide(std::shared_ptr<T> service) {
    provide(detail::service_name<T>(), std::move(service));
  }
  /// Null if there is none.
  template <class T>
  std::shared_ptr<T> service() const {
    return std::static_pointer_cast<T>(service(detail::service_name<T>()));
  }

  friend bool operator==(const Game&, const Game&) = default;

 private:
  friend class WorldView;
  friend struct detail::Internals;
  explicit Game(std::shared_ptr<detail::Rules> rules) : rules_(std::move(rules)) {}

  SystemOptions add_system(std::string name, detail::SystemFunction function);
  Query query(const detail::Signature& signature) const;
  void provide(std::string_view name, std::shared_ptr<void> service);
  std::shared_ptr<void> service(std::string_view name) const;

  std::shared_ptr<detail::Rules> rules_;
};

}  // namespace orrery

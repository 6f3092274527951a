#include <algorithm>

#include "script/kernel/compiler.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

using Form = Node::Form;

constexpr std::size_t max_operations = 2000;

}  // namespace

std::shared_ptr<const Kernel> compile_kernel(Machine& machine, const ScriptSystem& system,
                                             const FunctionSyntax& function) {
  // Such a function cannot spend the budget, which the kernel therefore need not count.
  if (function.steps > machine.program.limits.steps_per_entity) return nullptr;
  const int top = lua_gettop(machine.lua);
  std::shared_ptr<const Kernel> kernel;
  try {
    kernel = std::make_shared<Kernel>(KernelCompiler{machine, system, function}.compile());
  } catch (const KernelCompiler::Unfit&) {
    kernel = nullptr;
  }
  lua_settop(machine.lua, top);
  return kernel;
}

KernelCompiler::KernelCompiler(Machine& machine, const ScriptSystem& system, const FunctionSyntax& function)
    : machine_(machine), system_(system), function_(function) {}

Kernel KernelCompiler::compile() {
  constant(1);
  const std::size_t columns = system_.columns.size();
  for (std::size_t at = 1; at < function_.parameters.size(); ++at) {
    const Variable* parameter = function_.parameters[at];
    if (at <= system_.required) {
      const Named& named = *system_.columns[at - 1];
      variables_.emplace(parameter, Term{Sort::place, 0, {at - 1, named.own, 0, &named.shape}});
    } else if (at == columns + 1 || at == columns + 2) {
      variables_.emplace(parameter, Term{at == columns + 1 ? Sort::tick : Sort::world});
    }
  }
  statement(*function_.body);
  for (Kernel::Store& store : kernel_.stores)
    store.source = fields_.at({store.field.column, store.field.offset});
  return std::move(kernel_);
}

std::size_t KernelCompiler::emit(const Kernel::Operation& operation) {
  require(kernel_.operations.size() < max_operations);
  kernel_.operations.push_back(operation);
  return kernel_.operations.size() - 1;
}

void KernelCompiler::statement(const Node& node) {
  if (node.form == Form::block) {
    for (const Node* part : node.parts) statement(*part);
  } else if (node.form == Form::branch) {
    branch(node.parts);
  } else if (node.form == Form::leave) {
    mask_ = constant(0);
  } else {
    require(node.form == Form::declare || node.form == Form::assign);
    const std::vector<Term> values = values_for(node);
    // Lua assigns from the last to the first.
    for (std::size_t at = values.size(); at-- > 0;) {
      const Node& target = *node.parts[0]->parts[at];
      node.form == Form::declare ? void(variables_.insert_or_assign(target.variable, values[at]))
                                 : assign(target, values[at]);
    }
  }
}

std::vector<KernelCompiler::Term> KernelCompiler::values_for(const Node& node) {
  require(node.parts[0]->parts.size() == node.parts[1]->parts.size());
  std::vector<Term> values;
  for (const Node* part : node.parts[1]->parts) values.push_back(value(*part));
  return values;
}

void KernelCompiler::branch(std::span<const Node* const> parts) {
  if (parts.empty()) return;
  if (parts.size() == 1) return statement(*parts[0]);
  const Term condition = value(*parts[0]);
  require(condition.sort == Sort::boolean);
  const std::size_t outer = mask_;
  mask_ = both(outer, condition.source);
  statement(*parts[1]);
  const std::size_t taken = mask_;
  mask_ = both(outer, opposite(condition.source));
  branch(parts.subspan(2));
  mask_ = emit({Action::greatest, taken, mask_});
}

KernelCompiler::Term KernelCompiler::merge(const Term& taken, const Term& otherwise, std::size_t mask) {
  require((taken.is_number() && otherwise.is_number()) ||
          (taken.sort == Sort::boolean && otherwise.sort == Sort::boolean));
  if (mask == always) return taken;
  return {taken.sort == otherwise.sort ? taken.sort : Sort::number,
          emit({Action::select, taken.source, otherwise.source, mask})};
}

void KernelCompiler::assign(const Node& target, const Term& value) {
  if (target.form == Form::local) {
    const auto found = variables_.find(target.variable);
    require(found != variables_.end());
    found->second = merge(value, found->second, mask_);
    return;
  }
  require(target.form == Form::member);
  const Term owner = expression(*target.parts[0]);
  require(owner.sort == Sort::place);
  write(member(owner, target.text).field, value);
}

void KernelCompiler::write(const Kernel::Field& field, const Term& value) {
  require(field.column < system_.written);
  if (field.shape->kind == Kind::vector) {
    require(value.sort == Sort::vector && value.parts.size() == field.shape->type->length);
    for (std::size_t axis = 0; axis < value.parts.size(); ++axis)
      write(member({Sort::place, 0, field}, std::string_view{"xyzw"}.substr(axis, 1)).field,
            value.parts[axis]);
    return;
  }
  const bool is_flag = field.shape->kind == Kind::boolean;
  require(is_flag ? value.sort == Sort::boolean : value.is_number() && field.shape->kind <= Kind::f64);
  std::size_t held = is_flag
                         ? value.source
                         : emit({.action = Action::fit, .left = value.source, .mask = mask_, .field = field});
  if (mask_ != always) held = emit({Action::select, held, read(field).source, mask_});
  fields_[{field.column, field.offset}] = held;
  const auto same = [&](const Kernel::Store& store) {
    return store.field.column == field.column && store.field.offset == field.offset;
  };
  if (std::ranges::none_of(kernel_.stores, same)) kernel_.stores.push_back({field, held});
}

}  // namespace orrery::script

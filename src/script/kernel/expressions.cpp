#include <algorithm>
#include <cmath>

#include "script/kernel/compiler.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"
#include "script/values/values.hpp"

namespace orrery::script {
namespace {

using Form = Node::Form;

constexpr int max_depth = 100;

/// Whether the value at `index` is that function of Lua's own `math`.
bool is_math(Machine& machine, int index, std::string_view name) {
  machine.push(Held::math);
  machine.get_field(-1, name);
  const bool same = lua_rawequal(machine.lua, -1, index) != 0;
  lua_pop(machine.lua, 2);
  return same;
}

}  // namespace

KernelCompiler::Term KernelCompiler::expression(const Node& node) {
  require(++depth_ < max_depth);
  machine_.reserve(8);
  const Term term = [&]() -> Term {
    switch (node.form) {
      case Form::literal:
        if (node.text == "true" || node.text == "false")
          return {Sort::boolean, constant(node.text == "true")};
        lua_stringtonumber(machine_.lua, std::string{node.text}.c_str());
        return from_lua();
      case Form::local:
      case Form::global:
        return name(node);
      case Form::member:
        return member(expression(*node.parts[0]), node.text);
      case Form::unary:
        return unary(node);
      case Form::binary:
        return binary(node);
      case Form::call:
        return call(node);
      default:
        throw Unfit{};
    }
  }();
  --depth_;
  return term;
}

KernelCompiler::Term KernelCompiler::value(const Node& node) {
  Term term = expression(node);
  if (term.sort == Sort::place) return read(term.field);
  require(term.sort <= Sort::vector);
  return term;
}

KernelCompiler::Term KernelCompiler::name(const Node& node) {
  if (node.form == Form::global) {
    machine_.push(Held::globals);
    machine_.get_field(-1, node.text);
    return from_lua();
  }
  if (const auto found = variables_.find(node.variable); found != variables_.end()) return found->second;
  require(std::ranges::count(function_.parameters, node.variable) == 0);
  machine_.push_kept(system_.each.slot);
  for (int at = 1; const char* upvalue = lua_getupvalue(machine_.lua, -1, at); ++at) {
    if (upvalue == node.text) return from_lua();
    lua_pop(machine_.lua, 1);
  }
  throw Unfit{};  // Lua has folded a <const> away.
}

/// Takes the value on top of Lua's stack, and leaves it there.
KernelCompiler::Term KernelCompiler::from_lua() {
  lua_State* lua = machine_.lua;
  if (lua_isboolean(lua, -1)) return {Sort::boolean, constant(lua_toboolean(lua, -1))};
  if (lua_type(lua, -1) == LUA_TNUMBER) {
    require(!lua_isinteger(lua, -1) || std::abs(lua_tonumber(lua, -1)) < 0x1p53);
    return {lua_isinteger(lua, -1) ? Sort::integer : Sort::real, constant(lua_tonumber(lua, -1))};
  }
  if (const Vector* vector = vector_at(machine_, -1); vector && !vector->is_quaternion) {
    Term term{Sort::vector};
    for (int axis = 0; axis < vector->size; ++axis)
      term.parts.push_back({Sort::real, constant(vector->axes[axis])});
    return term;
  }
  require(lua_istable(lua, -1) || lua_isfunction(lua, -1));
  return {Sort::frozen, static_cast<std::size_t>(lua_gettop(lua))};
}

KernelCompiler::Term KernelCompiler::member(const Term& owner, std::string_view key) {
  const int axis = axis_named(key);
  if (owner.sort == Sort::vector) {
    require(axis >= 0 && std::cmp_less(axis, owner.parts.size()));
    return owner.parts[axis];
  }
  if (owner.sort == Sort::tick) {
    require(key == "dt" || key == "number");
    return key == "dt" ? Term{Sort::real, emit({Action::tick_dt})}
                       : number(Sort::integer, emit({Action::tick_number}));
  }
  if (owner.sort == Sort::world) {
    const Catalog& catalog = machine_.program.catalog;
    const Named* named = catalog.find(key);
    if (key == "parameters" && !catalog.in_place_of(key, Role::resource)) named = catalog.parameters;
    require(named && (named->role == Role::resource || named == catalog.parameters));
    return {Sort::place, 0, {in_resource, named->own, 0, &named->shape}};
  }
  if (owner.sort == Sort::frozen) {
    require(lua_istable(machine_.lua, static_cast<int>(owner.source)));
    machine_.get_field(push_contents(machine_, static_cast<int>(owner.source)), key);
    return from_lua();
  }
  require(owner.sort == Sort::place);
  Kernel::Field field = owner.field;
  if (field.shape->kind == Kind::vector) {
    require(axis >= 0 && std::cmp_less(axis, field.shape->type->length) &&
            field.shape->element->kind >= Kind::f32);
    field.shape = field.shape->element.get();
    field.offset += axis * field.shape->type->size;
  } else {
    field.shape = field.shape->find(key);
    require(field.shape != nullptr);
    field.offset += field.shape->offset;
  }
  return {Sort::place, 0, field};
}

KernelCompiler::Term KernelCompiler::read(const Kernel::Field& field) {
  const Kind kind = field.shape->kind;
  if (kind == Kind::vector) {
    Term vector{Sort::vector};
    for (std::size_t axis = 0; axis < field.shape->type->length; ++axis)
      vector.parts.push_back(
          read(member({Sort::place, 0, field}, std::string_view{"xyzw"}.substr(axis, 1)).field));
    return vector;
  }
  require(kind <= Kind::f64);
  const Sort sort = kind == Kind::boolean ? Sort::boolean : kind >= Kind::f32 ? Sort::real : Sort::integer;
  const bool is_resource = field.column == in_resource;
  if (const auto found = fields_.find({field.column, field.offset}); found != fields_.end())
    return {sort, found->second};
  std::size_t source = emit({.action = is_resource ? Action::resource : Action::load, .field = field});
  // In every row, since a row that the mask leaves out is written back from this.
  if (kind == Kind::i64 || kind == Kind::u64) source = emit({Action::integral, source, 0, always, 1});
  if (!is_resource) fields_[{field.column, field.offset}] = source;
  return {sort, source};
}

KernelCompiler::Term KernelCompiler::number(Sort sort, std::size_t source) {
  if (sort == Sort::real) return {sort, source};
  return {sort, emit({Action::integral, source, 0, mask_, sort == Sort::integer ? 1.0 : 0.0})};
}

KernelCompiler::Term KernelCompiler::unary(const Node& node) {
  Term operand = value(*node.parts[0]);
  if (node.text == "(") return operand;
  if (node.text == "not" && operand.sort == Sort::boolean) return {Sort::boolean, opposite(operand.source)};
  require(node.text == "-" && operand.sort != Sort::boolean);
  if (operand.is_number()) return number(operand.sort, emit({Action::negate, operand.source}));
  for (Term& axis : operand.parts) axis.source = emit({Action::negate, axis.source});
  return operand;
}

KernelCompiler::Term KernelCompiler::binary(const Node& node) {
  const std::string_view sign = node.text;
  const Term left = value(*node.parts[0]);
  const Term right = value(*node.parts[1]);
  const bool truths = left.sort == Sort::boolean && right.sort == Sort::boolean;
  if (sign == "and" || sign == "or") {
    require(truths);
    return {Sort::boolean,
            emit({sign == "and" ? Action::least : Action::greatest, left.source, right.source})};
  }
  if (sign == "==" || sign == "~=") {
    require(truths || (left.is_number() && right.is_number()));
    const std::size_t same = emit({Action::equal, left.source, right.source});
    return {Sort::boolean, sign == "==" ? same : opposite(same)};
  }
  if (sign == "<" || sign == "<=" || sign == ">" || sign == ">=") {
    require(left.is_number() && right.is_number());
    const auto [low, high] =
        sign[0] == '<' ? std::pair{left.source, right.source} : std::pair{right.source, left.source};
    return {Sort::boolean, emit({sign.size() == 1 ? Action::less : Action::at_most, low, high})};
  }
  if (left.sort != Sort::vector && right.sort != Sort::vector) return arithmetic(sign, left, right);
  const bool both_vectors = left.sort == right.sort;
  require(both_vectors ? left.parts.size() == right.parts.size() &&
                             (sign == "+" || sign == "-" || sign == "*" || sign == "/")
                       : sign == "*" || sign == "/");
  Term result{Sort::vector};
  for (std::size_t axis = 0; axis < std::max(left.parts.size(), right.parts.size()); ++axis)
    result.parts.push_back(arithmetic(sign, left.parts.empty() ? left : left.parts[axis],
                                      right.parts.empty() ? right : right.parts[axis]));
  return result;
}

KernelCompiler::Term KernelCompiler::arithmetic(std::string_view sign, const Term& left, const Term& right) {
  static const std::map<std::string_view, Action> actions = {
      {"+", Action::add},           {"-", Action::subtract}, {"*", Action::multiply}, {"/", Action::divide},
      {"//", Action::floor_divide}, {"%", Action::modulo},   {"^", Action::power}};
  const auto found = actions.find(sign);
  require(found != actions.end() && left.is_number() && right.is_number());
  const bool is_real = sign == "/" || sign == "^" || left.sort == Sort::real || right.sort == Sort::real;
  const Sort sort = is_real ? Sort::real : left.sort == right.sort ? left.sort : Sort::number;
  const bool fails_on_zero = !is_real && (sign == "//" || sign == "%");
  const std::size_t second = fails_on_zero ? emit({Action::nonzero, right.source, 0, mask_}) : right.source;
  return number(sort, emit({found->second, left.source, second}));
}

KernelCompiler::Term KernelCompiler::call(const Node& node) {
  const Term callee = expression(*node.parts[0]);
  require(callee.sort == Sort::frozen && node.parts.size() > 1);
  const auto is = [&](std::string_view name) {
    return is_math(machine_, static_cast<int>(callee.source), name);
  };
  std::vector<Term> arguments;
  for (const Node* part : std::span{node.parts}.subspan(1))
    require(arguments.emplace_back(value(*part)).is_number());
  Term result = arguments[0];
  if (is("min") || is("max")) {
    for (const Term& other : std::span{arguments}.subspan(1)) {
      result = {result.sort == other.sort ? result.sort : Sort::number,
                emit({is("min") ? Action::least : Action::greatest, result.source, other.source})};
    }
    return result;
  }
  if (is("clamp") && arguments.size() == 3) {
    const Term& low = arguments[1];
    const Term& high = arguments[2];
    const Term capped = merge(high, result, emit({Action::less, high.source, result.source}));
    return merge(low, capped, emit({Action::less, result.source, low.source}));
  }
  require(arguments.size() == 1);
  if (is("abs")) return {result.sort, emit({Action::absolute, result.source})};
  if (is("floor") || is("ceil"))
    return number(Sort::integer, emit({is("floor") ? Action::floor : Action::ceiling, result.source}));
  require(is("sqrt") || is("sin") || is("cos"));
  return {Sort::real, emit({is("sqrt")  ? Action::square_root
                            : is("sin") ? Action::sine
                                        : Action::cosine,
                            result.source})};
}

}  // namespace orrery::script

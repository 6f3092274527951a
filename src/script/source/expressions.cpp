#include <utility>

#include "script/source/parser.hpp"

namespace orrery::script {
namespace {

/// How tightly an operator binds on each side.
struct Binding {
  int left;
  int right;
};

constexpr int unary_binding = 12;

Binding binding_of(const Token& token) {
  static const std::map<std::string_view, Binding> bindings = {
      {"or", {1, 1}},  {"and", {2, 2}},  {"<", {3, 3}},   {">", {3, 3}},   {"<=", {3, 3}},  {">=", {3, 3}},
      {"~=", {3, 3}},  {"==", {3, 3}},   {"|", {4, 4}},   {"~", {5, 5}},   {"&", {6, 6}},   {"<<", {7, 7}},
      {">>", {7, 7}},  {"..", {9, 8}},   {"+", {10, 10}}, {"-", {10, 10}}, {"*", {11, 11}}, {"/", {11, 11}},
      {"%", {11, 11}}, {"//", {11, 11}}, {"^", {14, 13}}};
  const auto found = bindings.find(token.text);
  return found == bindings.end() ? Binding{0, 0} : found->second;
}

MethodCall method_call(const Node& receiver, const Node& call) {
  using Form = Node::Form;
  const bool is_agents_world = receiver.form == Form::member && receiver.text == "world" &&
                               receiver.parts[0]->form == Form::local && receiver.parts[0]->text == "self";
  MethodCall made{
      {call.text, call.line}, receiver.form == Form::local || is_agents_world ? receiver.text : "", {}};
  for (const Node* argument : call.parts)
    made.texts.push_back(argument->form == Form::text ? argument->text : "");
  return made;
}

}  // namespace

Node* Parser::expressions() {
  Node* list = node(Form::block, peek());
  do {
    list->parts.push_back(expression());
  } while (skip(","));
  return list;
}

const Node* Parser::expression(int limit) {
  const Node* left = nullptr;
  if (sees("not") || sees("-") || sees("#") || sees("~")) {
    const Token& sign = take();
    left = node(Form::unary, sign, {expression(unary_binding)});
  } else {
    left = operand();
  }
  while (binding_of(peek()).left > limit) {
    const Token& sign = take();
    left = node(Form::binary, sign, {left, expression(binding_of(sign).right)});
  }
  return left;
}

const Node* Parser::operand() {
  if (peek().sort == Token::Sort::number || sees("true") || sees("false")) return node(Form::literal, take());
  if (peek().sort == Token::Sort::text) return string();
  if (sees("nil") || sees("...")) return node(Form::other, take());
  if (sees("{")) {
    const Node* built = table();
    // It has become a call, which would take the start of the next statement for more arguments.
    if (sees("(")) after_[at_ - 1] += ";";
    return built;
  }
  if (sees("function")) return function(take().line, false);
  return suffixed();
}

const Node* Parser::suffixed() {
  const Token& first = take();
  const Node* value = nullptr;
  if (first.sort == Token::Sort::name) {
    value = resolve(first);
  } else {
    value = node(Form::unary, first, {expression()});
    take();
  }
  while (true) {
    if (skip(".")) {
      value = member(value);
    } else if (skip("[")) {
      expression();
      value = node(Form::other, take());
    } else if (skip(":")) {
      Node* call = node(Form::other, take());
      arguments(*call);
      syntax_.method_calls.push_back(method_call(*value, *call));
      value = call;
    } else if (sees("(") || sees("{") || peek().sort == Token::Sort::text) {
      Node* call = node(Form::call, peek(), {value});
      arguments(*call);
      if (value->form == Form::global && value->text == "kind" && call->parts.size() > 1 &&
          call->parts[1]->form == Form::text)
        syntax_.kinds_declared.insert(call->parts[1]->text);
      value = call;
    } else {
      return value;
    }
  }
}

Node* Parser::member(const Node* owner) {
  const Token& name = take();
  if (owner->form == Form::local) owner->variable->members.push_back({name.text, name.line});
  return node(Form::member, name, {owner});
}

void Parser::arguments(Node& call) {
  if (peek().sort == Token::Sort::text) return call.parts.push_back(string());
  if (sees("{")) {
    before_[at_] += "(";
    call.parts.push_back(table());
    after_[at_ - 1] += ")";
    return;
  }
  take();
  if (!sees(")")) {
    for (const Node* argument : expressions()->parts) call.parts.push_back(argument);
  }
  take();
}

const Node* Parser::string() {
  Node* literal = node(Form::text, take());
  std::string_view& text = literal->text;
  const std::size_t mark = text[0] == '[' ? text.find('[', 1) + 1 : 1;
  text = text.substr(mark, text.size() - 2 * mark);
  syntax_.strings.push_back({text, literal->line});
  syntax_.words.insert(text);
  return literal;
}

const Node* Parser::table() {
  const std::size_t opening = at_;
  TableSyntax built{take().line, {}, {}};
  while (!sees("}")) {
    if (peek().sort == Token::Sort::name && peek(1).text == "=") {
      built.keys.push_back({peek().text, peek().line});
      at_ += 2;
    } else if (skip("[")) {
      const Node* key = expression();
      if (key->form == Form::text) built.keys.push_back({key->text, key->line});
      at_ += 2;
    } else {
      built.item_lines.push_back(peek().line);
    }
    expression();
    if (!skip(",")) skip(";");
  }
  for (std::set<std::string_view> seen; const Mention& key : built.keys) {
    if (!seen.insert(key.name).second && !built.repeated_key) built.repeated_key = key;
  }
  if (!built.keys.empty() || depth_ == 0) {
    before_[opening] += " " + std::string{note_name} + "(";
    after_[at_] += "," + std::to_string(syntax_.tables.size()) + ")";
    syntax_.tables.push_back(std::move(built));
  }
  return node(Form::other, take());
}

const Node* Parser::function(int line, bool is_method) {
  const Stretch stretch = begin_stretch();
  const std::size_t outer = scope_.size();
  const auto outer_labels = std::exchange(labels_, {});
  ++depth_;
  FunctionSyntax& made = syntax_.functions.emplace_back();
  made.first_line = line;
  made.parameters_line = take().line;
  if (is_method) made.parameters.push_back(declare({Token::Sort::name, "self", line}));
  while (!sees(")")) {
    if (!skip(",") && !skip("...")) made.parameters.push_back(declare(take()));
  }
  const std::size_t closing = at_++;
  made.body = statements();
  made.last_line = peek().line;
  made.steps = meter(stretch, closing);
  --depth_;
  labels_ = outer_labels;
  scope_.resize(outer);
  return node(Form::other, take());
}

}  // namespace orrery::script

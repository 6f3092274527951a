/// Names, the meter and statements.

#include "script/source/parser.hpp"

#include <algorithm>
#include <ranges>

#include "script/messages.hpp"

namespace orrery::script {
namespace {

/// What a turn of a loop or a call costs besides its tokens.
constexpr std::size_t steps_a_turn = 8;

std::string taking(std::size_t steps) {
  const std::string fuel{fuel_name};
  return " " + fuel + "=" + fuel + "-" + std::to_string(steps) + " if " + fuel + "<0 then " + fuel + "=" +
         std::string{refill_name} + "(" + fuel + ") end ";
}

}  // namespace

void parse(std::string_view source, Syntax& syntax) { Parser{source, syntax}.parse_file(); }

Parser::Parser(std::string_view source, Syntax& syntax)
    : source_(source), syntax_(syntax), tokens_(tokens_of(source)) {}

void Parser::parse_file() {
  for (const Token& token : tokens_) {
    if (token.sort == Token::Sort::name) syntax_.words.insert(token.text);
  }
  statements();
  syntax_.metered = metered_text();
}

bool Parser::skip(std::string_view symbol) {
  if (!sees(symbol)) return false;
  ++at_;
  return true;
}

Node* Parser::node(Form form, const Token& token, std::vector<const Node*> parts) {
  return &syntax_.nodes.emplace_back(Node{form, token.line, token.text, std::move(parts)});
}

void Parser::check_name(const Token& name) {
  if (name.text != "_ENV" && !name.text.starts_with(reserved_prefix)) return;
  syntax_.complaints.push_back({name.line, "the name " + quote(name.text) + " is reserved; choose another"});
}

Variable* Parser::declare(const Token& name) {
  check_name(name);
  return scope_.emplace_back(&syntax_.variables.emplace_back(Variable{name.text, depth_}));
}

Node* Parser::resolve(const Token& name) {
  check_name(name);
  for (Variable* variable : std::views::reverse(scope_)) {
    if (variable->name != name.text) continue;
    ++variable->uses;
    Node* local = node(Form::local, name);
    local->variable = variable;
    return local;
  }
  const bool called = sees("(") || sees("{") || peek().sort == Token::Sort::text;
  if (called) syntax_.globals_called.insert(name.text);
  if (!sees("="))
    syntax_.globals_read.push_back({{name.text, name.line}, called, sees(".") || sees(":") || sees("[")});
  return node(Form::global, name);
}

void Parser::note_assignment(const Node& target) {
  const auto refuse = [&](const std::string& what, const std::string& remedy) {
    syntax_.complaints.push_back({target.line, "a function cannot assign to " + quote(target.text) + ", " +
                                                   what + ", since all worlds share the script; " + remedy});
  };
  if (target.form == Form::global) {
    syntax_.globals_set.insert(target.text);
    if (depth_ > 0) refuse("a global", "make it local, or keep it in a resource or a component");
  }
  if (target.form != Form::local) return;
  target.variable->reassigned = true;
  if (target.variable->depth == depth_) return;
  if (target.variable->depth > 0) return void(syntax_.upvalues_set.emplace(target.text, target.line));
  refuse("a variable of the file's top level", "keep it in a resource or a component");
}

int Parser::meter(const Stretch& stretch, std::size_t token) {
  const std::size_t own = at_ - stretch.first_token - (paid_ - stretch.paid);
  paid_ += own;
  after_[token] += taking(own + steps_a_turn);
  return static_cast<int>(own + steps_a_turn);
}

std::string Parser::metered_text() const {
  const std::string upvalues = joined(std::vector{fuel_name, refill_name, note_name});
  std::string text = "local " + upvalues + " return function(...) do local _ = {" + upvalues + "} end ";
  const char* copied = source_.data();
  for (std::size_t at = 0; at + 1 < tokens_.size(); ++at) {
    const std::string_view token = tokens_[at].text;
    text += std::string_view{copied, std::to_address(token.begin())};
    if (const auto found = before_.find(at); found != before_.end()) text += found->second;
    text += token;
    if (const auto found = after_.find(at); found != after_.end()) text += found->second;
    copied = std::to_address(token.end());
  }
  return text + " end";
}

bool Parser::block_ends() const {
  return peek().sort == Token::Sort::end || sees("end") || sees("else") || sees("elseif") || sees("until");
}

Node* Parser::statements() {
  Node* list = node(Form::block, peek());
  while (!block_ends()) {
    if (!skip(";")) list->parts.push_back(statement());
  }
  return list;
}

Node* Parser::block() {
  const std::size_t outer = scope_.size();
  Node* list = statements();
  scope_.resize(outer);
  return list;
}

const Node* Parser::statement() {
  const Token& first = peek();
  if (sees("if")) return branch();
  if (skip("local")) return local();
  if (skip("do")) {
    const Node* inner = block();
    take();
    return inner;
  }
  if (skip("return")) {
    if (block_ends() || sees(";")) return node(Form::leave, first);
    expressions();
  } else if (sees("while") || sees("for") || sees("repeat")) {
    loop();
  } else if (sees("function")) {
    named_function();
  } else if (sees("goto")) {
    jump();
  } else if (skip("::")) {
    labels_.emplace(peek().text, at_);
    at_ += 2;
  } else if (!skip("break")) {
    return assignment_or_call();
  }
  return node(Form::other, first);
}

const Node* Parser::branch() {
  Node* choice = node(Form::branch, peek());
  take();
  do {
    choice->parts.push_back(expression());
    take();
    choice->parts.push_back(block());
  } while (skip("elseif"));
  if (skip("else")) choice->parts.push_back(block());
  take();
  return choice;
}

void Parser::loop() {
  const Stretch stretch = begin_stretch();
  const std::size_t outer = scope_.size();
  if (skip("while")) {
    expression();
  } else if (skip("for")) {
    std::vector<Token> names{take()};
    while (skip(",")) names.push_back(take());
    take();
    expressions();
    for (const Token& name : names) declare(name);
  }
  const std::size_t opening = at_++;  // `do` or `repeat`.
  statements();
  if (take().text == "until") expression();
  scope_.resize(outer);
  meter(stretch, opening);
}

void Parser::jump() {
  const auto label = labels_.find(peek(1).text);
  if (label != labels_.end()) before_[at_] += taking(at_ - label->second + steps_a_turn);
  at_ += 2;
}

const Node* Parser::local() {
  const Token& first = peek();
  if (skip("function")) {
    declare(take());
    function(first.line, false);
    return node(Form::other, first);
  }
  std::vector<Token> names;
  bool closes = false;
  do {
    names.push_back(take());
    if (!skip("<")) continue;
    closes |= take().text == "close";
    take();
  } while (skip(","));
  const Node* values = skip("=") ? expressions() : node(Form::block, first);
  Node* targets = node(Form::block, first);
  for (const Token& name : names) {
    Node* target = node(Form::local, name);
    target->variable = declare(name);
    targets->parts.push_back(target);
  }
  return node(closes ? Form::other : Form::declare, first, {targets, values});
}

void Parser::named_function() {
  const int line = take().line;
  const Node* target = resolve(take());
  bool is_method = false;
  while (sees(".") || sees(":")) {
    is_method = take().text == ":";
    target = member(target);
  }
  note_assignment(*target);
  if (target->form == Form::member) syntax_.methods_defined.insert(target->text);
  function(line, is_method);
}

const Node* Parser::assignment_or_call() {
  const Token& first = peek();
  const Node* start = suffixed();
  if (!sees("=") && !sees(",")) return node(Form::other, first);
  Node* targets = node(Form::block, first, {start});
  while (skip(",")) targets->parts.push_back(suffixed());
  take();
  for (const Node* target : targets->parts) note_assignment(*target);
  return node(Form::assign, first, {targets, expressions()});
}

}  // namespace orrery::script

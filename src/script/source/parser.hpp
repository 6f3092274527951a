#pragma once

#include <map>

#include "script/source/syntax.hpp"
#include "script/source/tokens.hpp"

namespace orrery::script {

/// Fills a `Syntax` in one pass.
class Parser {
 public:
  Parser(std::string_view source, Syntax& syntax);
  void parse_file();

 private:
  using Form = Node::Form;

  /// Where a stretch of code began whose tokens are paid for together.
  struct Stretch {
    std::size_t first_token;
    std::size_t paid;
  };

  // Tokens
  const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  bool sees(std::string_view symbol) const {
    return peek().sort == Token::Sort::symbol && peek().text == symbol;
  }
  bool skip(std::string_view symbol);
  const Token& take() { return tokens_[at_++]; }
  Node* node(Form form, const Token& token, std::vector<const Node*> parts = {});

  // Names
  Variable* declare(const Token& name);
  Node* resolve(const Token& name);
  void check_name(const Token& name);
  void note_assignment(const Node& target);

  // The meter
  Stretch begin_stretch() const { return {at_, paid_}; }
  /// Makes the code take the stretch's steps after that token, and returns them.
  int meter(const Stretch& stretch, std::size_t token);
  std::string metered_text() const;

  // Statements
  bool block_ends() const;
  Node* statements();
  Node* block();
  const Node* statement();
  const Node* branch();
  void loop();
  void jump();
  const Node* local();
  void named_function();
  const Node* assignment_or_call();

  // Expressions
  Node* expressions();
  const Node* expression(int limit = 0);
  const Node* operand();
  const Node* suffixed();
  Node* member(const Node* owner);
  void arguments(Node& call);
  const Node* string();
  const Node* table();
  const Node* function(int line, bool is_method);

  std::string_view source_;
  Syntax& syntax_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::vector<Variable*> scope_;
  int depth_ = 0;
  std::map<std::string_view, std::size_t> labels_;  ///< The first of each name in the function at hand.
  std::size_t paid_ = 0;                            ///< Tokens in the stretches that have ended.
  std::map<std::size_t, std::string> before_;       ///< What is put around each token.
  std::map<std::size_t, std::string> after_;
};

}  // namespace orrery::script

#include "script/source/tokens.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace orrery::script {
namespace {

constexpr std::array<std::string_view, 22> keywords = {
    "and", "break", "do",  "else", "elseif", "end",    "false",  "for",  "function", "goto",  "if",
    "in",  "local", "nil", "not",  "or",     "repeat", "return", "then", "true",     "until", "while"};
constexpr std::array<std::string_view, 10> long_symbols = {
    "...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_word(char letter) {
  return is_digit(letter) || letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}
bool is_newline(char letter) { return letter == '\n' || letter == '\r'; }

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  Token next() {
    skip_blanks();
    const std::size_t start = at_;
    const int line = line_;
    Token::Sort sort = scan();
    const std::string_view text = source_.substr(start, at_ - start);
    if (sort == Token::Sort::name && std::ranges::count(keywords, text) > 0) sort = Token::Sort::symbol;
    return {sort, text, line};
  }

 private:
  bool ended() const { return at_ >= source_.size(); }
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }
  bool sees(std::string_view text) const { return source_.substr(at_).starts_with(text); }

  /// As in Lua, CR LF and LF CR each end one line.
  void advance() {
    const char letter = source_[at_++];
    if (!is_newline(letter)) return;
    ++line_;
    if (is_newline(peek()) && peek() != letter) ++at_;
  }

  void skip_blanks() {
    while (!ended()) {
      if (sees("--")) {
        at_ += 2;
        if (skip_long_brackets()) continue;
        while (!ended() && !is_newline(peek())) ++at_;
      } else if (peek() == ' ' || (peek() >= '\t' && peek() <= '\r')) {
        advance();
      } else {
        return;
      }
    }
  }

  bool skip_long_brackets() {
    if (peek() != '[') return false;
    std::size_t level = 0;
    while (peek(level + 1) == '=') ++level;
    if (peek(level + 1) != '[') return false;
    const std::string closing = "]" + std::string(level, '=') + "]";
    const std::size_t end = source_.find(closing, at_ + level + 2) + closing.size();
    while (at_ < end) advance();
    return true;
  }

  void skip_quoted() {
    const char mark = source_[at_++];
    while (peek() != mark) {
      if (peek() == '\\') ++at_;
      advance();
    }
    ++at_;
  }

  void skip_number() {
    const char exponent = sees("0x") || sees("0X") ? 'p' : 'e';
    while (is_word(peek()) || peek() == '.') {
      if ((source_[at_++] | 0x20) == exponent && (peek() == '+' || peek() == '-')) ++at_;
    }
  }

  Token::Sort scan() {
    if (ended()) return Token::Sort::end;
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      skip_number();
      return Token::Sort::number;
    }
    if (is_word(peek())) {
      while (is_word(peek())) ++at_;
      return Token::Sort::name;
    }
    if (peek() == '"' || peek() == '\'') {
      skip_quoted();
      return Token::Sort::text;
    }
    if (skip_long_brackets()) return Token::Sort::text;
    const auto* symbol =
        std::ranges::find_if(long_symbols, [&](std::string_view text) { return sees(text); });
    at_ += symbol == long_symbols.end() ? 1 : symbol->size();
    return Token::Sort::symbol;
  }

  std::string_view source_;
  std::size_t at_ = 0;
  int line_ = 1;
};

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  Lexer lexer{source};
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().sort != Token::Sort::end) tokens.push_back(lexer.next());
  return tokens;
}

}  // namespace orrery::script

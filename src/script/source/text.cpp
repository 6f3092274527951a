#include "script/source/text.hpp"

#include <algorithm>
#include <charconv>
#include <memory>

#include <lua.hpp>

#include <orrery/core/error.hpp>

#include "core/schema/json_document.hpp"

namespace orrery::script {
namespace {

constexpr std::string_view byte_order_mark = "\uFEFF";

/// What a word processor or a web page puts in place of Lua's signs.
struct Lookalike {
  std::string_view letter;
  std::string_view remedy;
};
constexpr std::string_view for_quote = "a typographic quote; write a plain \" or '";
constexpr std::string_view for_dash = "a typographic dash; write a plain - or --";
constexpr Lookalike lookalikes[] = {{"“", for_quote},
                                    {"”", for_quote},
                                    {"„", for_quote},
                                    {"‘", for_quote},
                                    {"’", for_quote},
                                    {"«", for_quote},
                                    {"–", for_dash},
                                    {"—", for_dash},
                                    {"−", for_dash},
                                    {"…", "a typographic ellipsis; write three dots"},
                                    {"\u00A0", "a no-break space; write a plain one"},
                                    {"\u200B", "a zero-width space; type the line again"},
                                    {byte_order_mark, "a byte-order mark; type the line again"}};

std::string_view line_of(std::string_view text, int line) {
  while (--line > 0) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

/// Lua shows only the first byte of a letter that is not ASCII, as in "near '<\226>'".
std::string cause_of(std::string_view message, std::string_view line) {
  const std::size_t mark = message.rfind("near '<\\");
  int byte = 0;
  if (mark != std::string_view::npos)
    std::from_chars(&message[mark + 8], message.data() + message.size(), byte);
  const bool is_unfinished = message.starts_with("unfinished string");
  for (const auto& [letter, remedy] : lookalikes) {
    const bool fits = is_unfinished ? remedy == for_quote : static_cast<unsigned char>(letter[0]) == byte;
    if (fits && line.find(letter) != std::string_view::npos) return ": this line has " + std::string{remedy};
  }
  return byte > 127 ? ": a letter that is not ASCII can stand only in a string or a comment" : "";
}

}  // namespace

std::string cleaned(std::string_view saved) {
  if (saved.starts_with(byte_order_mark)) saved.remove_prefix(byte_order_mark.size());
  if (saved.starts_with("#!")) saved.remove_prefix(std::min(saved.find_first_of("\r\n"), saved.size()));
  while (saved.ends_with('\x1A')) saved.remove_suffix(1);
  std::string text;
  text.reserve(saved.size());
  for (std::size_t at = 0; at < saved.size(); ++at) {
    text += saved[at] == '\r' ? '\n' : saved[at];
    // Lua takes each of these pairs for one line's end, in a long string too.
    if (const std::string_view pair = saved.substr(at, 2); pair == "\r\n" || pair == "\n\r") ++at;
  }
  return text;
}

std::optional<Complaint> syntax_error(const std::string& text) {
  if (text.starts_with(LUA_SIGNATURE[0])) return Complaint{0, "it is compiled Lua; give the source text"};
  const std::unique_ptr<lua_State, decltype(&lua_close)> state{luaL_newstate(), lua_close};
  if (!state) throw std::bad_alloc{};
  const int status = luaL_loadbufferx(state.get(), text.data(), text.size(), "=", "t");
  if (status == LUA_OK) return std::nullopt;
  if (status == LUA_ERRMEM) throw std::bad_alloc{};
  if (text.find('\0') != std::string::npos) return Complaint{0, "it is UTF-16 or binary; save it as UTF-8"};
  if (status != LUA_ERRSYNTAX) return Complaint{0, std::string{too_deep}};
  const std::string message = lua_tostring(state.get(), -1);  // ":12: unexpected symbol"
  Complaint complaint{0, message};
  const auto [rest, failure] = std::from_chars(&message[1], &message[message.size()], complaint.line);
  if (failure == std::errc{}) complaint.message = rest + 2;
  complaint.message += cause_of(complaint.message, line_of(text, complaint.line));
  return complaint;
}

std::optional<Complaint> encoding_error(const Syntax& syntax) {
  for (const Mention& string : syntax.strings) {
    try {
      std::string json;
      write_json(json, string.name);
    } catch (const Error&) {
      return Complaint{string.line, "this string is not UTF-8; save the file as UTF-8"};
    }
  }
  return std::nullopt;
}

}  // namespace orrery::script

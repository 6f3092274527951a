/// JSON text as a flat array of values that know their place in it.

#include <algorithm>
#include <charconv>

#include <nlohmann/json.hpp>

#include "core/schema/json_document.hpp"
#include "core/schema/names.hpp"

namespace orrery {

using detail::quote;
using Form = JsonValue::Form;

namespace {

constexpr std::size_t max_json_values = 1U << 25U;

/// Lets the parser's events ask how far it has read.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char& operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }

  const char** at;
};

/// `read` counts the letters up to the end of a token, and perhaps one more.
std::size_t line_at(std::string_view text, std::size_t read) {
  return 1 + std::ranges::count(text.substr(0, std::max<std::size_t>(read, 1) - 1), '\n');
}

void dump_to(std::string& out, const JsonValue& value) {
  const bool object = value.is(Form::object);
  if (value.is(Form::text)) return write_json(out, value.text());
  if (!object && !value.is(Form::list)) {
    out += value.text();
    return;
  }
  out += object ? '{' : '[';
  for (const JsonValue& item : value) {
    if (&item != &*value.begin()) out += ", ";
    if (object) {
      write_json(out, item.key());
      out += ": ";
    }
    dump_to(out, item);
  }
  out += object ? '}' : ']';
}

}  // namespace

/// Takes the events of nlohmann's parser.
class JsonDocument::Builder {
 public:
  explicit Builder(JsonDocument& document)
      : text_(document.text_), values_(document.values_), free_(document.letters_.get()) {}

  void run() {
    const char* end = text_.data() + text_.size();
    nlohmann::json::sax_parse(Cursor{&read_}, Cursor{&end}, this, nlohmann::json::input_format_t::json, true,
                              /*ignore_comments=*/true);
    // The parser takes a zero byte for the end.
    if (read_[-1] == '\0') refuse(read_ - text_.data(), "it has a zero byte. Save it as UTF-8 text");
  }

  bool null() { return add(Form::null, "null"); }
  bool boolean(bool value) { return add(Form::boolean, value ? "true" : "false"); }
  // Of the negative numbers, only "-0" comes here as zero.
  bool number_integer(std::int64_t value) { return value == 0 ? add(Form::number, "-0") : add_whole(value); }
  bool number_unsigned(std::uint64_t value) { return add_whole(value); }
  bool number_float(double /*value*/, const std::string& token) { return add(Form::number, token); }
  bool string(const std::string& text) { return add(Form::text, text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_array(std::size_t /*size*/) { return open(Form::list); }
  bool start_object(std::size_t /*size*/) { return open(Form::object); }

  bool key(const std::string& name) {
    key_size_ = name.size();
    std::ranges::copy(name, free_);
    return true;
  }

  bool end_array() {
    values_[open_.back()].extent_ = values_.size() - open_.back();
    open_.pop_back();
    return true;
  }

  bool end_object() {
    const JsonValue& object = values_[open_.back()];
    end_array();
    members_.clear();
    for (const JsonValue& member : object) members_.emplace_back(member.key(), std::uint32_t{member.offset_});
    std::ranges::sort(members_);
    const auto twice = std::ranges::adjacent_find(members_, {}, &Member::first);
    if (twice != members_.end()) {
      refuse(twice[1].second, quote(twice->first) + " is given twice in one object; keep one");
    }
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                                const std::exception& error) const {
    std::string_view cause = error.what();
    // What comes before these is the library's own number and place.
    for (const std::string_view mark : {"] ", " - "}) {
      if (const auto at = cause.find(mark); at != cause.npos) cause.remove_prefix(at + mark.size());
    }
    const std::string said{cause.substr(0, cause.find("; last read"))};
    std::string remedy;
    if (said.starts_with("unexpected '}'; expected string") ||
        said.starts_with("unexpected ']'; expected '['")) {
      remedy = ". Remove the comma before it";
    } else if (said.starts_with("unexpected end")) {
      remedy = ". It is cut short, or lacks a closing bracket";
    } else if (said.starts_with("unexpected")) {
      remedy = ". Look for a missing comma, colon or bracket";
    } else if (said.starts_with("invalid literal")) {
      remedy =
          ". Put names, text and \"nan\" in straight double quotes, start comments with //, and write .5 as "
          "0.5";
    } else if (said.find("backslash") != said.npos || said.find("'\\u'") != said.npos) {
      remedy = ". In a path, write / or \\\\";
    } else if (said.find("UTF-8") != said.npos) {
      remedy = ". Save it as UTF-8";
    }
    refuse(read_ - text_.data(), said + remedy);
  }

 private:
  using Member = std::pair<std::string_view, std::uint32_t>;

  [[noreturn]] void refuse(std::size_t read, const std::string& cause, Code code = Code::bad_data) const {
    throw Error{code, "line " + std::to_string(line_at(text_, read)) + ": " + cause};
  }

  bool add(Form form, std::string_view text) {
    if (values_.size() == max_json_values)
      refuse(read_ - text_.data(), "it has over 33,554,432 values; split it up", Code::limit);
    JsonValue value;
    value.letters_ = free_;
    value.key_size_ = std::exchange(key_size_, 0);
    value.size_ = text.size();
    value.offset_ = read_ - text_.data();
    value.form_ = static_cast<std::uint32_t>(form);
    free_ = std::ranges::copy(text, free_ + value.key_size_).out;
    if (!open_.empty()) ++values_[open_.back()].size_;
    values_.push_back(value);
    return true;
  }

  bool add_whole(auto number) {
    char digits[24];
    return add(Form::number, {digits, std::to_chars(digits, std::end(digits), number).ptr});
  }

  bool open(Form form) {
    if (open_.size() == max_json_depth) {
      refuse(read_ - text_.data(), "it nests more than 128 deep; flatten it", Code::limit);
    }
    add(form, {});
    open_.push_back(values_.size() - 1);
    return true;
  }

  std::string_view text_;
  const char* read_ = text_.data();
  std::vector<JsonValue>& values_;
  char* free_;
  std::uint32_t key_size_ = 0;
  std::vector<std::size_t> open_;
  std::vector<Member> members_;
};

JsonDocument::JsonDocument(std::string text) : text_(std::move(text)) {
  if (text_.size() > max_json_bytes) throw Error{Code::limit, "it is over 256 MiB; split it up"};
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") ||
      std::string_view{text_}.substr(0, 4).find('\0') != std::string_view::npos) {
    throw Error{Code::bad_data, "it is UTF-16 or binary; save it as UTF-8 text"};
  }
  if (text_.empty()) throw Error{Code::bad_data, "it is empty; write at least {}"};
  // No token is longer for being parsed, so the values' pointers into this stay good.
  letters_ = std::make_unique_for_overwrite<char[]>(text_.size() + 1);
  Builder{*this}.run();
}

std::size_t JsonDocument::line_of(const JsonValue& value) const { return line_at(text_, value.offset_); }

const JsonValue* JsonValue::find(std::string_view name) const {
  if (!is(Form::object)) return nullptr;
  for (const JsonValue& member : *this) {
    if (member.key() == name) return &member;
  }
  return nullptr;
}

std::string JsonValue::dump() const {
  std::string out;
  dump_to(out, *this);
  return out;
}

std::string JsonValue::path_to(const JsonValue& inner) const {
  std::size_t index = 0;
  for (const JsonValue& item : *this) {
    if (&item <= &inner && &inner < &item + item.extent_) {
      return (is(Form::list) ? "[" + std::to_string(index) + "]" : "." + std::string{item.key()}) +
             item.path_to(inner);
    }
    ++index;
  }
  return {};
}

void JsonValue::refuse(const std::string& complaint, Code code) const {
  throw JsonError{code, complaint, *this, *this};
}

void JsonValue::refuse_unlike(const std::string& wanted) const {
  const std::string shown = dump();
  std::size_t size = std::min<std::size_t>(shown.size(), 60);
  while (size < shown.size() && (shown[size] & 0xC0) == 0x80) ++size;  // To the end of a UTF-8 letter.
  refuse("needs " + wanted + ", not " + shown.substr(0, size));
}

void JsonValue::require_fields(std::span<const std::string_view> names) const {
  if (!is(Form::object)) refuse_unlike("an object");
  for (const JsonValue& member : *this) {
    if (std::ranges::find(names, member.key()) != names.end()) continue;
    const std::string remedy = detail::suggest(member.key(), {names.begin(), names.end()});
    throw JsonError{Code::bad_data, "has no field " + quote(member.key()) + "; " + remedy, *this, member};
  }
}

void write_json(std::string& out, std::string_view text) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) {
    out.append(1, '"').append(text).append(1, '"');
    return;
  }
  try {
    out += nlohmann::json(text).dump();
  } catch (const nlohmann::json::exception&) {
    const std::string shown =
        nlohmann::json(text.substr(0, 60)).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
    throw Error{Code::bad_data,
                "the text " + shown + " is not UTF-8, which JSON needs; keep bytes in a list"};
  }
}

}  // namespace orrery

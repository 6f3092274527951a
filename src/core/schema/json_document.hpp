#pragma once

/// For formats that hold components among other things. For one value, see `to_json` and `from_json`.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/error.hpp>
#include <orrery/core/function_ref.hpp>
#include <orrery/core/type.hpp>

namespace orrery {

inline constexpr std::size_t max_json_bytes = std::size_t{256} << 20U;
inline constexpr std::size_t max_json_depth = 128;

/// One value in a `JsonDocument`. Its items follow it in memory, so it is only ever used by reference.
class JsonValue {
 public:
  enum class Form : std::uint8_t { null, boolean, number, text, list, object };

  struct iterator {
    const JsonValue* at;
    const JsonValue& operator*() const { return *at; }
    void operator++() { at += at->extent_; }
    bool operator==(const iterator&) const = default;
  };

  bool is(Form form) const { return form_ == static_cast<std::uint32_t>(form); }
  /// Its name in the object that holds it.
  std::string_view key() const { return {letters_, key_size_}; }
  /// Text without its quotes, or a number, `true`, `false` or `null` as it was written.
  std::string_view text() const { return {letters_ + key_size_, has_items() ? 0 : size_}; }

  /// The items of a list, or the members of an object.
  iterator begin() const { return {this + 1}; }
  iterator end() const { return {this + extent_}; }
  std::size_t size() const { return has_items() ? size_ : 0; }
  /// Null if this is not an object with that member.
  const JsonValue* find(std::string_view name) const;
  /// Itself and all that it holds, at any depth.
  std::span<const JsonValue> all() const { return {this, extent_}; }

  /// On one line, with no comments.
  std::string dump() const;
  /// The way from here to a value that it holds: ".list[1].note".
  std::string path_to(const JsonValue& inner) const;

  /// Each throws a `JsonError` about this value. `complaint` reads on from its place: "cannot be empty".
  [[noreturn]] void refuse(const std::string& complaint, Code code = Code::bad_data) const;
  [[noreturn]] void refuse_unlike(const std::string& wanted) const;
  /// Throws unless it is an object whose members all have one of these names.
  void require_fields(std::span<const std::string_view> names) const;

 private:
  friend class JsonDocument;
  JsonValue() = default;
  bool has_items() const { return is(Form::list) || is(Form::object); }

  const char* letters_ = nullptr;
  std::uint32_t key_size_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t extent_ = 1;
  std::uint32_t offset_ : 29 = 0;
  std::uint32_t form_ : 3 = 0;
};

/// A mistake in a well-formed document. Catch it while the document lives, and put the place before it.
class JsonError : public Error {
 public:
  JsonError(Code code, const std::string& complaint, const JsonValue& value, const JsonValue& culprit)
      : Error{code, complaint}, value_(&value), culprit_(&culprit) {}
  /// What the complaint is about.
  const JsonValue& value() const { return *value_; }
  /// That, or its member that is to blame.
  const JsonValue& culprit() const { return *culprit_; }

 private:
  const JsonValue* value_;
  const JsonValue* culprit_;
};

/// Parsed JSON, which may have comments and a byte-order mark.
class JsonDocument {
 public:
  /// Throws `Code::bad_data` with the line of a mistake, a repeated member being one, or `Code::limit`.
  explicit JsonDocument(std::string text);

  const JsonValue& root() const { return values_.front(); }
  /// From 1.
  std::size_t line_of(const JsonValue& value) const;

 private:
  class Builder;

  std::string text_;
  std::unique_ptr<char[]> letters_;
  std::vector<JsonValue> values_;
};

/// Each is offered every value but numbers, bools and text, and returns true if it dealt with it.
using JsonReadHook = FunctionRef<bool(const JsonValue& json, const Type& type, void* value)>;
using JsonWriteHook = FunctionRef<bool(std::string& out, const Type& type, const void* value)>;

/// Overwrites the fields that `json` names. Throws a `JsonError`, perhaps after writing some.
void read_json(const JsonValue& json, const Type& type, void* value, JsonReadHook hook);
/// Appends one line, with a space after each comma and colon. Where there is a `base`, it leaves out the
/// fields that are equal in that. Throws `Code::bad_data` for text that is not UTF-8.
void write_json(std::string& out, const Type& type, const void* value, const void* base, JsonWriteHook hook);
void write_json(std::string& out, std::string_view text);

}  // namespace orrery

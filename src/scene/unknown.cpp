#include "scene/unknown.hpp"

#include <map>

namespace orrery::scene {
namespace {

using Members = std::map<std::string_view, const JsonValue*>;

Members members_of(const JsonValue& object) {
  Members members;
  for (const JsonValue& member : object) members.emplace(member.key(), &member);
  return members;
}

bool are_objects(const JsonValue& left, const JsonValue& right) {
  return left.is(JsonValue::Form::object) && right.is(JsonValue::Form::object);
}

void add_member(std::string& members, std::string_view key, const std::string& json) {
  if (!members.empty()) members += ", ";
  write_json(members, key);
  members += ": " + json;
}

std::string merged(const JsonValue& base, const JsonValue& changes) {
  if (!are_objects(base, changes)) return changes.dump();
  Members unused = members_of(changes);
  std::string members;
  for (const JsonValue& member : base) {
    const auto change = unused.extract(member.key());
    add_member(members, member.key(), change ? merged(member, *change.mapped()) : member.dump());
  }
  for (const JsonValue& member : changes) {
    if (unused.contains(member.key())) add_member(members, member.key(), member.dump());
  }
  return "{" + members + "}";
}

std::string difference(const JsonValue& base, const JsonValue& wanted) {
  if (!are_objects(base, wanted)) return wanted.dump();
  const Members inherited = members_of(base);
  std::string members;
  for (const JsonValue& member : wanted) {
    const auto old = inherited.find(member.key());
    if (old == inherited.end()) {
      add_member(members, member.key(), member.dump());
    } else if (old->second->dump() != member.dump()) {
      add_member(members, member.key(), difference(*old->second, member));
    }
  }
  return "{" + members + "}";
}

}  // namespace

std::string unknown_with_override(const std::string& base, const JsonValue& changes) {
  return merged(JsonDocument{base}.root(), changes);
}

std::string unknown_override(const std::string& base, const std::string& wanted) {
  return difference(JsonDocument{base}.root(), JsonDocument{wanted}.root());
}

}  // namespace orrery::scene

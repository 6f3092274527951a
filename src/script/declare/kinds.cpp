#include "script/declare/kinds.hpp"

#include <algorithm>

#include "script/values/values.hpp"

namespace orrery::script {
namespace {

using Form = Datum::Form;

/// Pushes the option's value. The script gets what was written, and not what a field would round it to.
bool push_option(Loading& loading, const Options& given, const Declaration& use, const KindOption& option) {
  Machine& machine = loading.machine();
  const std::string& name = option.declared->key;
  const Datum* written = use.body.find(name);
  const Datum* datum = written ? written : option.field.initial;
  bool fits = written || !option.field.required;
  if (!fits) loading.report(use.spot, title(use) + " needs the option " + quote(name));
  if (written && option.declared->text == "callback") fits = static_cast<bool>(given.function(name));
  if (!option.field.type) {
    datum ? machine.push_kept(datum->slot) : lua_pushnil(machine.lua);
    return fits;
  }
  const Shape shape{*option.field.type, "`" + name + "` of " + title(use), &option.field.notes, nullptr};
  Value value{*option.field.type};
  if (datum) fits &= read_into(loading, *datum, shape, value.data());
  datum && datum->is(Form::number) && shape.kind == Kind::f32 ? machine.push_kept(datum->slot)
                                                              : push_value(machine, shape, value.data());
  return fits;
}

}  // namespace

CustomKind read_kind(Loading& loading, const Declaration& declaration) {
  const Options options{loading, declaration.body, title(declaration), {"doc", "options", "expand"}};
  CustomKind kind{options.text("doc"), {}, options.function("expand")};
  if (!declaration.body.find("expand"))
    loading.report(declaration.spot, title(declaration) + " needs `expand = function(name, options) … end`");
  for (const Datum& option : options.entries("options"))
    kind.options.push_back({&option, read_field_type(loading, option, declaration.name, true)});
  return kind;
}

void expand_kind(Loading& loading, const Declaration& kind_declaration, const Declaration& use) {
  Machine& machine = loading.machine();
  loading.blame(&kind_declaration);
  const CustomKind kind = read_kind(loading, kind_declaration);
  loading.blame(&use);
  std::vector<std::string_view> names;
  names.reserve(kind.options.size() + 1);
  for (const KindOption& option : kind.options) names.push_back(option.declared->key);
  const bool has_own_doc = std::ranges::count(names, "doc") > 0;
  names.emplace_back("doc");
  const Options given{loading, use.body, title(use), names};
  if (use.name.empty())
    loading.report(use.spot, use.word + " needs a name, as in " + use.word + " \"Name\" { … }");
  if (!kind.expand || use.name.empty()) return;
  loading.attempt(use.spot, [&] {
    machine.push_kept(kind.expand.slot);
    machine.push(use.name);
    lua_newtable(machine.lua);
    machine.push(has_own_doc ? "" : given.text("doc"));
    machine.set_field("doc");
    bool fits = true;
    for (const KindOption& option : kind.options) {
      fits &= push_option(loading, given, use, option);
      machine.set_field(option.declared->key);
    }
    fits ? machine.call(2, 0) : loading.excuse(use.name);
  });
}

}  // namespace orrery::script

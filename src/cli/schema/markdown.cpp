#include <algorithm>
#include <cctype>
#include <format>

#include <orrery/host/controls.hpp>
#include <orrery/host/measures.hpp>
#include <orrery/host/rates.hpp>
#include <orrery/host/views.hpp>

#include "cli/schema/catalogue.hpp"
#include "cli/schema/formats.hpp"

namespace orrery::cli {
namespace {

using Cells = std::vector<std::string>;

std::string text(std::string_view raw) {
  const std::string line = one_line(raw);
  const auto is_alphanumeric = [&](std::size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  const std::size_t first_after_digits = line.find_first_not_of("0123456789");
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const auto is_among = [&](std::string_view letters) {
      return letters.find(line[at]) != std::string_view::npos;
    };
    const bool starts_block =
        at == first_after_digits && (at == 0 ? is_among("-+=") : is_among(".)") && !is_alphanumeric(at + 1));
    const bool emphasises = line[at] == '_' && !(is_alphanumeric(at - 1) && is_alphanumeric(at + 1));
    if (starts_block || emphasises || is_among("\\`*[]<>|#&~$")) escaped += '\\';
    escaped += line[at];
  }
  return escaped;
}

std::string code(std::string_view raw) {
  const std::string line = one_line(raw);
  return line.empty() || line.find_first_of("`|") != std::string::npos ? text(line) : "`" + line + "`";
}

std::string paragraph(const std::string& markdown) { return markdown.empty() ? "" : markdown + "\n\n"; }

/// The first row has the titles. A column with nothing under its title is left out.
std::string table(const std::vector<Cells>& rows) {
  if (rows.size() < 2) return {};
  std::vector<std::string> lines(rows.size() + 1, "|");
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    if (std::all_of(rows.begin() + 1, rows.end(), [&](const Cells& row) { return row[column].empty(); }))
      continue;
    lines[1] += "---|";
    for (std::size_t row = 0; row < rows.size(); ++row)
      lines[row == 0 ? 0 : row + 1] += " " + rows[row][column] + " |";
  }
  std::string markdown;
  for (const std::string& line : lines) markdown += line + "\n";
  return markdown + "\n";
}

std::string heading(const std::string& name) { return "### " + text(name) + "\n\n"; }

std::string section(const std::string& title, const std::string& body) {
  return body.empty() ? "" : "## " + title + "\n\n" + body;
}

std::string field_type(const Type& type) {
  if (type.kind != Kind::enumeration || type.enumerators.empty()) return text(type_text(type));
  std::string names;
  for (const Enumerator& enumerator : type.enumerators)
    names += (names.empty() ? "" : ", ") + code(enumerator.name);
  return "one of " + names;
}

std::string facts_of(const TypeEntry& entry) {
  std::string facts;
  const auto add = [&](const std::string& fact) { facts += (facts.empty() ? "" : " ") + fact; };
  if (entry.seen_by == SeenBy::all) add("All players see it.");
  if (entry.seen_by == SeenBy::owner) add("Only its owner sees it.");
  if (entry.is_profile) add("It is part of a player's profile.");
  if (entry.type->is_tag()) add("It has no fields.");
  if (entry.type->unsaved) add("It is not saved.");
  if (!entry.was.empty()) add("It was " + code(entry.was) + ".");
  if (!entry.type->enumerators.empty()) add("It is " + field_type(*entry.type) + ".");
  return facts;
}

std::string describe_entry(const TypeEntry& entry) {
  std::vector<Cells> rows{{"Field", "Type", "Default", "Range", "Precision", "Was", "Description"}};
  for (const FieldEntry& field : entry.fields) {
    rows.push_back({code(field.notes.name), field_type(field.type), code(field.default_json),
                    range_text(field.notes),
                    field.notes.precision ? std::format("{}", *field.notes.precision) : "",
                    code(field.notes.was), text(field.notes.doc)});
  }
  return heading(entry.type->name) + paragraph(text(entry.doc)) + paragraph(facts_of(entry)) + table(rows);
}

/// An enumeration is spelled out in its field, unless that holds it in a container.
bool is_spelled_out(const Catalogue& catalogue, const Type& type) {
  const auto contains = [&](const FieldEntry& field) {
    const Type* held = field.type.element;
    while (held && held != &type) held = held->element;
    return held != nullptr;
  };
  return type.kind == Kind::enumeration &&
         std::ranges::none_of(catalogue.entries(), [&](const TypeEntry& entry) {
           return std::ranges::any_of(entry.fields, contains);
         });
}

std::string types_sections(const Catalogue& catalogue) {
  constexpr std::pair<Role, const char*> titles[] = {
      {Role::parameters, "Parameters"},       {Role::component, "Components"}, {Role::resource, "Resources"},
      {Role::input, "Player inputs"},         {Role::event, "Events"},         {Role::signal, "Signals"},
      {Role::action, "Parameters of actions"}};
  std::string markdown;
  for (const auto& [role, title] : titles) {
    std::string body;
    for (const TypeEntry* entry : catalogue.with_role(role)) body += describe_entry(*entry);
    markdown += section(title, body);
    if (role != Role::input) continue;
    body.clear();
    for (const TypeEntry* entry : catalogue.admin_inputs()) body += describe_entry(*entry);
    markdown += section("Admin inputs", body);
  }
  std::string parts;
  for (const TypeEntry& entry : catalogue.entries()) {
    if (!entry.role && !is_spelled_out(catalogue, *entry.type)) parts += describe_entry(entry);
  }
  return markdown + section("Types of fields", parts);
}

std::string articles_sections(const Game& game) {
  std::vector<std::string> kinds;
  std::map<std::string, std::string> bodies;
  for (const Article& article : articles_of(game)) {
    if (article.kind == "measure") continue;  // They have a table of their own.
    if (!bodies.contains(article.kind)) kinds.push_back(article.kind);
    std::string details;
    for (const Article::Detail& detail : article.details)
      details += std::format("- {}: {}\n", text(detail.label), text(detail.text));
    bodies[article.kind] +=
        heading(article.name) + paragraph(text(article.doc)) + details + (details.empty() ? "" : "\n");
  }
  std::string markdown;
  for (const std::string& kind : kinds) markdown += section("Declared with " + code(kind), bodies[kind]);
  return markdown;
}

std::string rates_section(const Game& game) {
  const Rates rates = rates_of(game);
  std::vector<Cells> rows{{"Of", "A second"}, {"Ticks", std::format("{}", game.tick_rate())}};
  rows.push_back({"Updates to players",
                  std::format("{}", std::min(rates.send.value_or(game.tick_rate()), game.tick_rate()))});
  if (rates.snapshot) rows.push_back({"Snapshots in a store", std::format("{}", *rates.snapshot)});
  return section("Rates", table(rows));
}

std::string view_section(const Game& game) {
  const ViewLimits limits = view_limits_of(game);
  const Controls controls = controls_of(game);
  std::string facts;
  if (limits.distance) {
    facts += std::format("- Entities within {} of their own{}\n", *limits.distance,
                         limits.place ? ", by " + code(limits.place->name) : "");
  }
  for (const ViewRule& rule : limits.rules)
    facts += "- An entity with " + code(rule.component->name) + " only where a rule allows it\n";
  if (controls.score)
    facts += "- " + code(controls.score->component + "." + controls.score->field) + " as the score\n";
  if (controls.camera == PlayerCamera::follow) facts += "- The world through a camera that follows them\n";
  return section("What players see", facts.empty() ? "" : facts + "\n");
}

std::string sweeps_section(const Game& game) {
  std::vector<Cells> measures{{"Measure", "Description"}};
  for (const Measure& measure : measures_of(game))
    measures.push_back({code(measure.name), text(measure.doc)});
  std::vector<Cells> endings{{"Ending"}};
  for (const Ending& ending : endings_of(game)) endings.push_back({code(ending.name)});
  return section("Sweeps", table(measures) + table(endings));
}

}  // namespace

std::string markdown_reference(const Game& game, const std::string& title) {
  std::string markdown = "# " + text(title) +
                         "\n\nWritten by `orrery schema`. Change the game, and not this file.\n\n" +
                         rates_section(game) + types_sections(Catalogue{game}) + view_section(game) +
                         articles_sections(game) + sweeps_section(game);
  markdown.pop_back();
  return markdown;
}

}  // namespace orrery::cli

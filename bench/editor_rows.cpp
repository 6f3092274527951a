/// One edit in a large scene, against the same in a small one.

#include <random>

#include <orrery/scene/hierarchy.hpp>

#include "editor/model/workspace.hpp"
#include "rows.hpp"
#include "support/files.hpp"

namespace bench {
namespace {

using namespace orrery;
using namespace orrery::editor;

constexpr std::size_t rows_on_screen = 40;

/// Named, drawn entities, of which the first of each `family` is the parent of the rest.
std::filesystem::path write_scene(const test::TempDir& folder, std::size_t size, std::size_t family) {
  World world{Game{}};
  Entity parent;
  for (std::size_t at = 0; at < size; ++at) {
    const Entity entity = world.spawn(Name{"Crate " + std::to_string(at)},
                                      Transform{.position = {at % 300, 0, at / 300}}, Drawn{});
    at % family == 0 ? void(parent = entity) : set_parent(world, entity, parent);
  }
  std::filesystem::path file = folder / "scene.json";
  Scene::of(world).save(file);
  return file;
}

/// A workspace with one scene, and someone who edits it.
class Designer {
 public:
  using Edit = void (*)(Document&, Entity);

  Designer(std::size_t size, std::size_t family)
      : workspace_({.game = {},
                    .folder = folder_.path(),
                    .first = {write_scene(folder_, size, family)},
                    .state_folder = folder_ / "state"}) {
    workspace_.finish_loading();
    entities_ = all_entities(workspace_.active()->world());
  }

  /// On an entity picked at random.
  void edit_and_undo(Edit edit) {
    Document& document = *workspace_.active();
    const Entity entity = entities_[random_() % entities_.size()];
    document.select(entity);
    edit(document, entity);
    if (!document.unsaved()) throw std::runtime_error{"an edit changed nothing"};
    show(document);
    document.undo();
    show(document);
  }

 private:
  /// What the window asks of the model in the next frame.
  void show(Document& document) {
    workspace_.update();
    const Outline& outline = document.outline();
    const std::size_t first = random_() % (outline.size() - rows_on_screen);
    for (std::size_t row = first; row < first + rows_on_screen; ++row)
      keep(label_of(document.world(), outline.row(row).entity));
    keep(pivot_of(document.world(), document.selection()));
  }

  test::TempDir folder_;
  Workspace workspace_;
  std::vector<Entity> entities_;
  std::mt19937 random_{1};
};

struct Row {
  std::string work;
  Designer::Edit edit;
};

void set_position(Document& document, Entity entity) {
  set_field(document, {&entity, 1}, type_of<Transform>(), "position.y", Value::of(2.5F));
}
void rename_entity(Document& document, Entity entity) { rename(document, entity, "Barrel"); }
void place_box(Document& document, Entity /*entity*/) { place(document, {LibraryItem::Kind::shape, "box"}); }
void duplicate_entity(Document& document, Entity entity) { duplicate(document, {&entity, 1}); }
void delete_entity(Document& document, Entity entity) { erase(document, {&entity, 1}); }

}  // namespace

void edit_scenes(Report& report) {
  const Row rows[] = {{"Set a field", set_position},
                      {"Rename", rename_entity},
                      {"Place a shape", place_box},
                      {"Duplicate", duplicate_entity},
                      {"Delete", delete_entity}};
  for (const std::size_t family : {1, 10}) {
    Designer large{100'000, family};
    Designer small{1000, family};
    for (const Row& row : rows) {
      const Figures figures =
          race({.units = 1, .repeats = 50}, {{"large", [&] { large.edit_and_undo(row.edit); }},
                                             {"in 1,000", [&] { small.edit_and_undo(row.edit); }}});
      report.time(row.work + " and undo it, 100,000 entities" + (family > 1 ? " in tens" : ""),
                  figures["large"], figures["in 1,000"], Must{5});
    }
  }
}

void editor_rows(Report& report) {
  edit_scenes(report);
  frames_with_tabs(report);
}

}  // namespace bench

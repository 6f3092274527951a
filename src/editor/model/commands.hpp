#pragma once

/// Each command is one undo step. One that throws has changed nothing, and its `Error` is for the user.
/// An empty list of entities is no error, and makes no step.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <orrery/core/value_view.hpp>

#include "editor/model/document.hpp"

namespace orrery::editor {

using Entities = std::span<const Entity>;

// Fields. A path is "" for the whole value, or names and places with dots between: "position", "position.x",
// "items.2.count". An optional's value is its place 0. A null entity stands for the resource of that type.

/// Throws `Code::not_found`.
ValueView field_at(ValueView value, std::string_view path);

/// Calls `change(type, field)` for each entity's field, then checks ranges, references and text.
void edit_field(Document& document, Entities entities, const Type& component, std::string_view path,
                FunctionRef<void(const Type&, void*)> change);
/// `value` has the field's type: `Value::of(2.5F)`.
void set_field(Document& document, Entities entities, const Type& component, std::string_view path,
               ValueView value);
/// As in a scene file, with assets' paths from the document's folder. A reference is "12v1".
void set_field_json(Document& document, Entities entities, const Type& component, std::string_view path,
                    std::string_view json);

// Components and resources

/// False for what is derived, unsaved, left out of scenes or the editor's own record, which commands refuse.
bool is_editable(const Game& game, const Type& type);
/// What an "add" menu offers, by name.
std::vector<const Type*> addable_components(const Game& game);
std::vector<const Type*> addable_resources(const Game& game);
/// The editable resources that a world has, by name.
std::vector<const Type*> resources_of(const WorldView& world);

/// As `first_value` gives it, where it is missing. A null entity stands for the resource here too.
void add_component(Document& document, Entities entities, const Type& component);
void remove_component(Document& document, Entities entities, const Type& component);
/// One of the entity's `UnknownComponents`.
void remove_unknown_component(Document& document, Entities entities, std::string_view name);

// Entities. What makes entities selects them, and returns them or their root.

/// Those that have no ancestor among the others, each once.
std::vector<Entity> topmost(const WorldView& world, Entities entities);

/// One with a name and a `Transform`, at its parent's origin.
Entity add_entity(Document& document, std::string name, Entity parent = {});
/// An empty name removes the `Name`.
void rename(Document& document, Entity entity, std::string name);
/// They keep their poses in the world. A null parent makes them roots. A circle is refused.
void reparent(Document& document, Entities entities, Entity parent);
/// With their descendants, beside the originals. References among them lead to the copies.
std::vector<Entity> duplicate(Document& document, Entities entities);
/// With their descendants.
void erase(Document& document, Entities entities);

// Poses. These act on the topmost of the entities that have a `Transform`. In a gesture they start from the
// poses at its beginning, so give the whole way that the pointer has come. A `snap` above 0 rounds the amount
// to a multiple of it.

/// The mean of their positions in the world, where handles go. Nothing if none has a `Transform`.
std::optional<glm::vec3> pivot_of(const WorldView& world, Entities entities);

/// `offset` is along `axes`, and each of its parts is snapped.
void move(Document& document, Entities entities, glm::vec3 offset, float snap = 0,
          glm::quat axes = glm::quat::wxyz(1, 0, 0, 0));
/// About an axis in the world's space through their pivot.
void rotate(Document& document, Entities entities, glm::vec3 axis, float degrees, float snap = 0);
/// Multiplies each one's own scale, and their distances from the pivot along `axes`. No factor becomes 0.
void scale(Document& document, Entities entities, glm::vec3 factors, float snap = 0,
           glm::quat axes = glm::quat::wxyz(1, 0, 0, 0));

}  // namespace orrery::editor

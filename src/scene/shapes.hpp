#pragma once

#include <orrery/scene/model.hpp>

namespace orrery::detail {

Mesh box_mesh();
Mesh sphere_mesh();
Mesh cylinder_mesh();
Mesh plane_mesh();
Mesh quad_mesh();

}  // namespace orrery::detail

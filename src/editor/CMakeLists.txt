find_package(imgui CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

orrery_module(editor USES core scene agents host store render physics script
                     PRIVATE imgui::imgui glfw nlohmann_json::nlohmann_json "${ORRERY_WGPU_LIBRARY}")
target_include_directories(orrery_editor SYSTEM PRIVATE "${ORRERY_WGPU_INCLUDE_DIR}")
target_compile_definitions(orrery_editor PRIVATE IMGUI_DEFINE_MATH_OPERATORS GLFW_INCLUDE_NONE)
target_compile_options(orrery_editor PRIVATE -Wno-missing-field-initializers)

find_file(ORRERY_EDITOR_FONT Ubuntu-R.ttf PATH_SUFFIXES fonts REQUIRED)
set_property(SOURCE ui/theme.cpp PROPERTY COMPILE_DEFINITIONS ORRERY_FONT="${ORRERY_EDITOR_FONT}")

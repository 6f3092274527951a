orrery_tests(core LINK ${CMAKE_DL_LIBS})

add_library(orrery_test_plugin MODULE plugin/plugin.cpp)
target_link_libraries(orrery_test_plugin PRIVATE Orrery::core)
set_target_properties(orrery_test_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
add_dependencies(orrery_core_tests orrery_test_plugin)
target_compile_definitions(orrery_core_tests PRIVATE ORRERY_PLUGIN="$<TARGET_FILE:orrery_test_plugin>")

# As it stands this file compiles. Each test switches one mistake on, and expects the compiler to name the remedy.
add_library(orrery_test_mistakes OBJECT refused/mistakes.cpp)
target_link_libraries(orrery_test_mistakes PRIVATE Orrery::core)
function(orrery_compile_error name mistake message)
  add_test(NAME core.CompileErrors.${name}
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -D${mistake} -I${PROJECT_SOURCE_DIR}/include
                   -isystem ${ORRERY_PFR_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/refused/mistakes.cpp)
  set_tests_properties(core.CompileErrors.${name} PROPERTIES LABELS core PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
endfunction()
orrery_compile_error(AMoveOnlyComponent MOVE_ONLY "in a service .*or store an asset id")
orrery_compile_error(AFieldThatCannotBeSaved POINTER_FIELD "orrery::unsaved")
orrery_compile_error(ASystemWithState MUTABLE_SYSTEM "Use a Resource")
orrery_compile_error(WritingToASnapshot WRITE_SNAPSHOT "only reads")
orrery_compile_error(AComponentThatHoldsItself RECURSIVE "cannot hold itself")
orrery_compile_error(AParameterWithNoType AUTO_PARAMETER "Name the type")
orrery_compile_error(PatchingACopy PATCH_A_COPY "only a copy")

# The two libraries of headers that Orrery's public headers include.
find_path(ORRERY_GLM_DIR glm/glm.hpp DOC "The folder that holds glm/glm.hpp" REQUIRED)

find_path(ORRERY_PFR_DIR boost/pfr/core_name.hpp DOC "The folder that holds boost/pfr.hpp")
if(NOT EXISTS "${ORRERY_PFR_DIR}/boost/pfr/core_name.hpp")
  message(FATAL_ERROR "Orrery reads the names of fields with Boost.PFR 1.84 or later, and found none that new. "
                      "It needs no other part of Boost, so clone it:\n"
                      "  git clone --depth 1 --branch boost-1.91.0 https://github.com/boostorg/pfr\n"
                      "and give the full path of its folder `include` in -DORRERY_PFR_DIR.")
endif()

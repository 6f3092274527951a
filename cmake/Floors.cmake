# The modules, from the lowest floor up. A module may use only modules on a lower floor.
set(orrery_floors "core" "scene agents" "host" "store net render physics" "script" "server editor" "cli")

# Gives orrery_all_modules, in floor order, and orrery_floor_of_<module>.
set(orrery_all_modules "")
set(orrery_floor 0)
foreach(names IN LISTS orrery_floors)
  math(EXPR orrery_floor "${orrery_floor} + 1")
  separate_arguments(names)
  foreach(module IN LISTS names)
    list(APPEND orrery_all_modules ${module})
    set(orrery_floor_of_${module} ${orrery_floor})
  endforeach()
endforeach()

orrery_module(agents USES core)
# Calls within the library go straight to their target.
target_link_options(orrery_agents PRIVATE LINKER:-Bsymbolic-functions)

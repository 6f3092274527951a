orrery_tests(script LINK orrery_lua)

# Under AddressSanitizer, GCC warns falsely inside <regex>.
if(ORRERY_SANITIZE)
  set_source_files_properties(reference_test.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()

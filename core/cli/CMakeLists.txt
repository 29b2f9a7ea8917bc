add_executable(cli main.c files.c help.c)
if(WIN32)
  enable_language(RC)
  target_sources(cli PRIVATE system_windows.c windows.rc)
else()
  target_sources(cli PRIVATE system_posix.c)
endif()
target_link_libraries(cli PRIVATE core)
set_target_properties(cli PROPERTIES
  OUTPUT_NAME opsplit
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INTERPROCEDURAL_OPTIMIZATION ${has_lto})
if(MINGW)
  # As much as Linux gives, for objects may be nested 2,000 deep.
  target_link_options(cli PRIVATE LINKER:--stack,8388608)
endif()
install(TARGETS cli RUNTIME DESTINATION bin)

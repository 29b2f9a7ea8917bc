# What the wheel holds beside its Python files: the C library and the single-file page.
# scikit-build-core runs this (see pyproject.toml).
cmake_minimum_required(VERSION 3.21)
project(opsplit_wheel LANGUAGES C)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)

if(EXISTS ${root}/PKG-INFO)
  # An sdist, which holds the page already, and so needs nothing but a C compiler.
  set(CJSON_DIR ${root}/build/cjson CACHE PATH "")
  add_subdirectory(.. core)
  install(PROGRAMS $<TARGET_FILE:opsplit> DESTINATION opsplit)
else()
  # pip hides packages from the build through PYTHONPATH, which Emscripten's Python must not inherit.
  execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH ${root}/build.sh
                  COMMAND_ERROR_IS_FATAL ANY)
  # The library's plain name is a link, which a wheel cannot hold.
  set(name libopsplit${CMAKE_SHARED_LIBRARY_SUFFIX})
  file(REAL_PATH ${root}/build/native/${name} library)
  install(PROGRAMS ${library} DESTINATION opsplit RENAME ${name})
endif()
install(FILES ${root}/build/viewer/viewer.html DESTINATION opsplit)
install(FILES ${root}/build/cjson/LICENSE DESTINATION opsplit RENAME LICENSE-cJSON OPTIONAL)

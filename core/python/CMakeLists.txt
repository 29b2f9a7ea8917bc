# What the wheel holds beside its Python files: the C library and the single-file page.
# scikit-build-core runs this (see pyproject.toml), and build.sh makes both.
cmake_minimum_required(VERSION 3.21)
project(opsplit_wheel LANGUAGES NONE)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)

# pip hides packages from the build through PYTHONPATH, which Emscripten's Python must not inherit.
execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=PYTHONPATH ${root}/build.sh
                COMMAND_ERROR_IS_FATAL ANY)

# The library's plain name is a link, which a wheel cannot hold.
file(REAL_PATH ${root}/build/native/libopsplit${CMAKE_SHARED_LIBRARY_SUFFIX} library)
install(PROGRAMS ${library} DESTINATION opsplit RENAME libopsplit.so)
install(FILES ${root}/build/viewer/viewer.html DESTINATION opsplit)

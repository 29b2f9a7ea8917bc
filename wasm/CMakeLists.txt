target_compile_options(core PRIVATE -flto -Os)

# A standalone module that exports those functions, and the kept input.
function(add_module name)
  list(TRANSFORM ARGN PREPEND _ OUTPUT_VARIABLE exports)
  list(JOIN exports "," exports)
  add_executable(${name} $<TARGET_OBJECTS:core>)
  set_target_properties(${name} PROPERTIES SUFFIX .wasm LINKER_LANGUAGE C)
  target_link_options(${name} PRIVATE
    -flto -Os --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=2MB
    -sINITIAL_MEMORY=8MB -sMAXIMUM_MEMORY=2GB -sABORTING_MALLOC=0 -Wl,--stack-first
    -sDEFAULT_TO_CXX=0 -sAUTO_NATIVE_LIBRARIES=0 # or a fresh machine spends a minute on unused libraries
    -sEXPORTED_FUNCTIONS=${exports},_input_open,_input_run,_input_close,_malloc,_free)
endfunction()

add_module(opsplit ${public_functions})

list(FILTER public_functions INCLUDE REGEX opsplit_result_)
add_module(starter ${public_functions})
target_sources(starter PRIVATE starter.c)
target_include_directories(starter PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_options(starter PRIVATE -flto -Os)
foreach(entry command_decompile command_diff command_breaks command_probe command_text
              command_specialised input_read_log explore_log)
  target_link_options(starter PRIVATE -Wl,--wrap=${entry})
endforeach()

# One standalone module that exports every function of the public header, and the kept input.
list(TRANSFORM public_functions PREPEND _ OUTPUT_VARIABLE exports)
list(JOIN exports "," exports)

add_executable(module $<TARGET_OBJECTS:core>)
target_compile_options(core PRIVATE -flto -Os) # the first visit waits for this download
set_target_properties(module PROPERTIES OUTPUT_NAME opsplit SUFFIX .wasm LINKER_LANGUAGE C)
target_link_options(module PRIVATE
  -flto -Os --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=2MB
  -sINITIAL_MEMORY=8MB -sMAXIMUM_MEMORY=2GB -sABORTING_MALLOC=0 -Wl,--stack-first
  -sDEFAULT_TO_CXX=0 -sAUTO_NATIVE_LIBRARIES=0 # or a fresh machine spends a minute on unused libraries
  -sEXPORTED_FUNCTIONS=${exports},_input_open,_input_run,_input_close,_malloc,_free)

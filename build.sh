#!/usr/bin/env bash
# Builds, serves, tests, measures and packages opsplit. Everything it makes goes into build/.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=scripts/tools.sh
. scripts/tools.sh

usage() {
  cat <<'END'
Usage: ./build.sh [COMMAND]
  (none)            build build/opsplit and build/site/
  serve             build, then serve the page on loopback (PORT picks the port)
  test              build, then run the linters, the type checks and all tests
  sweep             the long checks: every point of the standard library, many seeds
  fuzz [SECONDS]    run each fuzz target that long (600 by default)
  bench             print every performance figure beside its peer
  package           write build/opsplit-VERSION.tgz
  install [PREFIX]  install the command, the C library, its header and opsplit.pc
END
}

# compile FOLDER BUILD-TYPE [CMAKE-OPTION...], with the words of WRAP before cmake.
compile() {
  local folder=build/$1 type=$2
  shift 2
  need cmake:cmake make:make cc:gcc
  need_cjson
  [ -f "$folder/Makefile" ] || quietly ${WRAP+"${WRAP[@]}"} cmake -S core -B "$folder" -G "Unix Makefiles" \
    "-DCMAKE_BUILD_TYPE=$type" "-DCJSON_DIR=$CJSON_DIR" "$@"
  quietly ${WRAP+"${WRAP[@]}"} make -C "$folder" -j "$(getconf _NPROCESSORS_ONLN)"
}

build_native() {
  compile native Release
  cmp -s build/native/opsplit build/opsplit || install build/native/opsplit build/opsplit
}

build_wasm() {
  need_emscripten
  local WRAP=("${EMSCRIPTEN[@]}" emmake)
  [ -f build/wasm/Makefile ] || WRAP=("${EMSCRIPTEN[@]}")
  compile wasm Release "-DCMAKE_TOOLCHAIN_FILE=$("${EMSCRIPTEN[@]}" em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
}

case ${1:-build} in
native) build_native ;;
wasm) build_wasm ;;
-h | --help | help) usage ;;
*) usage >&2 && exit 2 ;;
esac

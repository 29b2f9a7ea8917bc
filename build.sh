#!/usr/bin/env bash
# Builds, serves, tests, measures and packages opsplit. Everything it makes goes into build/.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=scripts/tools.sh
. scripts/tools.sh
# shellcheck source=scripts/python-package.sh
. scripts/python-package.sh

usage() {
  cat <<'END'
Usage: ./build.sh [COMMAND]
  (none)            build build/opsplit and build/site/
  native, web       build only the one or the other
  serve             build, then serve the page on loopback (PORT picks the port)
  test [PART...]    build, then run all checks: lint, core, python, api, package, browser
  sweep             the long checks: every point of the standard library, many seeds
  fuzz [SECONDS]    run each fuzz target that long (600 by default)
  bench             print every performance figure beside its peer
  package           write the npm package, and the Python wheel and sdist, into build/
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
    "-DCMAKE_BUILD_TYPE=$type" -DCMAKE_RULE_MESSAGES=OFF "-DCJSON_DIR=$CJSON_DIR" "$@"
  quietly ${WRAP+"${WRAP[@]}"} make -s -k -C "$folder" -j "$CORES"
}

build_native() {
  compile native Release
  mkdir -p build/cjson
  cp -p "$CJSON_DIR"/{cJSON.c,cJSON.h,LICENSE} build/cjson # for the Python package
  cmp -s build/native/opsplit build/opsplit || install build/native/opsplit build/opsplit
}

build_wasm() {
  need_emscripten
  local WRAP=("${EMSCRIPTEN[@]}")
  EMSCRIPTEN_ROOT=$("${WRAP[@]}" em-config EMSCRIPTEN_ROOT)
  compile wasm Release "-DCMAKE_TOOLCHAIN_FILE=$EMSCRIPTEN_ROOT/cmake/Modules/Platform/Emscripten.cmake"
}

# is_stale OUTPUT INPUT...
is_stale() { [ ! -e "$1" ] || [ -n "$(find "${@:2}" -newer "$1" -print -quit)" ]; }

# The site, and the package's JavaScript.
build_web() {
  local wasm=build/wasm/wasm/opsplit.wasm
  need_packages
  build_wasm
  if is_stale build/runtimes.json package-lock.json scripts/prepare-site.mjs web/src/{engine/compiler.py,state/example.py.txt}; then
    say "Preparing the six Pyodide runtimes"
    quietly node scripts/prepare-site.mjs "$CJSON_DIR" "$EMSCRIPTEN_ROOT"
  fi
  if is_stale build/dist/binary.js wasm "$wasm"; then
    quietly tsc -p wasm
    printf 'export const base64 = "%s";\n' "$(base64 <"$wasm" | tr -d '\n')" >build/dist/binary.js
  fi
  if is_stale build/site/index.html web wasm "$wasm" build/runtimes.json package.json; then
    quietly vite build --config web/vite.config.mjs
  fi
}

build_all() {
  build_native
  build_web
}

PATH=$PWD/node_modules/.bin:$PATH
case ${1:-build} in
build)
  build_all
  say "Built build/opsplit and build/site/"
  ;;
serve)
  build_all
  exec node web/bin/opsplit-explorer.js ${PORT:+--port "$PORT"}
  ;;
native) build_native ;;
web) build_web ;;
package)
  build_web
  npm pack --ignore-scripts --pack-destination build --silent | sed 's|^|build/|'
  build_wheel
  build_sdist
  say "Built $WHEEL and $SDIST"
  ;;
install)
  build_native
  cmake --install build/native --prefix "${2:-/usr/local}"
  ;;
test | sweep | fuzz | bench)
  # shellcheck source=scripts/checks.sh
  . scripts/checks.sh
  "run_$1" "${@:2}"
  ;;
-h | --help | help) usage ;;
*) usage >&2 && exit 2 ;;
esac

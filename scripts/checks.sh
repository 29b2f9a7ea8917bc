# shellcheck shell=bash
# The commands test, sweep, fuzz and bench. Sourced by build.sh.
# shellcheck source=scripts/fuzz.sh
. scripts/fuzz.sh
# shellcheck source=scripts/other-systems.sh
. scripts/other-systems.sh

passed=0
failed=0
mapfile -t PYTHONS < <(sed -n 's/.*"pyodide-\(3\.[0-9]*\)".*/\1/p' package.json)

# Runs a command, and counts the tests that it lists. One that lists none is a test itself.
check() {
  local log=build/check.log status=0 good bad
  say "== $*"
  "$@" 2>&1 | tee $log || status=$?
  good=$(grep -acE '^ *(✓|\[ +OK \])' $log) || true
  bad=$(grep -acE '^ *(✘|×)' $log) || true
  if [ $status != 0 ]; then failed=$((failed + (bad ? bad : 1))); fi
  passed=$((passed + (good || status ? good : 1)))
}

conclude() {
  echo "$passed passed, $failed failed"
  [ $failed = 0 ]
}

# for_each COMMAND ITEM..., on all cores.
for_each() {
  local item status=0 running=0
  for item in "${@:2}"; do
    if ((running++ >= CORES)); then wait -n || status=1; fi
    "$1" "$item" &
  done
  for ((running = running < CORES ? running : CORES; running > 0; running--)); do wait -n || status=1; done
  return $status
}

# The corpus takes one core, which the build's downloads leave free.
build_for_tests() {
  need_packages
  if is_stale build/corpus tests/programs package-lock.json; then quietly node scripts/compile-corpus.mjs; fi &
  local corpus=$!
  build_all
  wait $corpus
}

build_unit_tests() {
  need /usr/include/cmocka.h:libcmocka-dev
  compile tests RelWithDebInfo -DOPSPLIT_CHECKS=tests
}

unit_test() { "build/tests/tests/test_$1"; }
in_pyodide() { node tests/python/run.mjs "$1"; }
tidy() { clang-tidy --quiet -p build/tests "$1" 2> >(grep -v ' generated\.$' >&2); }

lint() {
  local c_files python_source
  need clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck
  conda_env linters ruff=0.16.9 mypy=2.3.0
  mapfile -t c_files < <(find core wasm tests docs -name '*.[ch]')
  mapfile -t python_source < <(find scripts web core tests/bench -name '*.py')
  check clang-format --dry-run --Werror "${c_files[@]}"
  mapfile -t c_files < <(find core/src -name '*.c')
  check for_each tidy "${c_files[@]}"
  check biome ci --error-on-warnings --colors=off
  check tsc -p .
  check node scripts/check-baseline.mjs
  check "$TOOLS/linters/bin/ruff" check --quiet
  check "$TOOLS/linters/bin/ruff" format --check --quiet
  check "$TOOLS/linters/bin/mypy" --strict "${python_source[@]}"
  check shellcheck -x build.sh scripts/*.sh .ci/run
  check node scripts/generate-opcodes.mjs --check
}

test_core() {
  check for_each unit_test memory damage formats
  build_fuzzers
  check for_each fuzz_briefly "${FUZZ_TARGETS[@]}"
}

test_python() { check for_each in_pyodide "${PYTHONS[@]}"; }

test_api() {
  need pkg-config:pkg-config git:git cmark-gfm:cmark-gfm
  check env NO_COLOR=1 vitest run --dir tests/api --reporter verbose --testTimeout 120000 --hookTimeout 600000
  check env NO_COLOR=1 vitest run --config tests/page/vitest.config.mjs --reporter verbose
}

test_browser() {
  need_chromium
  need cmark-gfm:cmark-gfm
  check env FORCE_COLOR=0 playwright test --config tests/browser/playwright.config.mjs
}

# With arguments, only those parts.
run_test() {
  local part parts=("$@")
  [ $# != 0 ] || parts=(lint core python api package browser)
  build_for_tests
  build_unit_tests
  for part in "${parts[@]}"; do
    case $part in
    lint) lint ;;
    core | python | api | package | browser) "test_$part" ;;
    *) die "the parts of the tests are lint, core, python, api, package and browser" ;;
    esac
  done
  conclude
}

in_cpython() { OPSPLIT_LIBRARY=$PWD/build/native/libopsplit.so "$TOOLS/python-$1/bin/python" tests/python/main.py; }

sweep_torch() {
  local release
  for release in 2.10 2.14; do
    check env "OPSPLIT_LIBRARY=$PWD/build/native/libopsplit.so" "$TOOLS/torch-$release/bin/python" tests/torch/run_splits.py
  done
}

sweep_browsers() {
  need_chromium
  need firefox-esr:firefox-esr WebKitWebDriver:webkit2gtk-driver xvfb-run:xvfb xauth:xauth
  conda_env geckodriver geckodriver
  need cmark-gfm:cmark-gfm
  check env FORCE_COLOR=0 playwright test --config tests/browser/playwright.config.mjs --workers 1
}

# Native interpreters are several times quicker, and a second judge beside Pyodide's.
run_sweep() {
  local python
  build_for_tests
  build_unit_tests
  for python in "${PYTHONS[@]}"; do conda_env "python-$python" "python=$python"; done
  need_torch
  export OPSPLIT_SWEEP=1
  check for_each in_cpython "${PYTHONS[@]}"
  check unit_test memory
  test_api
  sweep_torch
  sweep_package
  sweep_other_systems
  sweep_browsers
  conclude
}

run_fuzz() {
  FUZZ_SECONDS=${1:-600}
  build_for_tests
  build_fuzzers
  check for_each fuzz_at_length "${FUZZ_TARGETS[@]}"
  conclude
}

run_bench() {
  build_all
  need_chromium
  need /usr/bin/time:time
  conda_env peers python=3.13 'pytorch=2.10.0=cpu_generic*' bytecode
  "$TOOLS/peers/bin/python" tests/bench/core.py
  node tests/bench/page.mjs
}

# shellcheck shell=bash
# Cross-compiles for Windows and macOS, and runs the Windows build under Wine. Sourced by checks.sh.

# program FILE WORD... writes a script that runs those words, and then its own arguments.
program() {
  mkdir -p "${1%/*}"
  printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" >"$1"
  chmod +x "$1"
}

# The package's own Python files and tests, on Python for Windows, with the library beside them.
package_under_wine() {
  local site=$PWD/build/windows/site
  rm -rf "$site"
  mkdir -p "$site"
  cp -r core/python/opsplit tests/package/*.py "$site"
  cp build/windows/libopsplit.dll build/viewer/viewer.html "$site/opsplit"
  (cd "$site" && wine "$TOOLS/python-windows/python.exe" -m unittest test_functions </dev/null 2>&1 | cat)
}

check_windows() {
  need x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32 wine:wine /usr/lib/wine/wine64:wine64
  conda_env python-windows --platform win-64 python=3.13
  compile windows Release -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc \
    -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres
  local -x WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
  WINEPREFIX=$(mktemp -d) # outside the checkout, as it holds a link to / that a linter would follow
  # Otherwise each command would start Wine's services again, and wait for them to end.
  wineserver --persistent=60 >/dev/null 2>&1 || true
  wine winecfg -v win10 >/dev/null 2>&1
  program build/windows/opsplit wine "$PWD/build/windows/opsplit.exe"
  check env NO_COLOR=1 "OPSPLIT_COMMAND=$PWD/build/windows/opsplit" \
    vitest run --dir tests/api --reporter verbose --testTimeout 300000 cli.test
  check package_under_wine
  wineserver --kill || true
  rm -rf "$WINEPREFIX"
}

# Nothing here can run what this builds.
check_macos() {
  conda_env zig zig
  program build/macos-tools/cc "$TOOLS/zig/bin/zig" cc -target aarch64-macos
  compile macos Release -DCMAKE_SYSTEM_NAME=Darwin "-DCMAKE_C_COMPILER=$PWD/build/macos-tools/cc" \
    -DCMAKE_INSTALL_NAME_TOOL=true
  check cmp --bytes 4 build/macos/libopsplit.dylib <(printf '\xcf\xfa\xed\xfe') # Mach-O's magic number
}

# Microsoft's compiler is not at hand. This shows only that the core needs nothing past ISO C.
is_iso_c() {
  cc -std=c11 -fsyntax-only -pedantic-errors -Werror=vla -Wno-overlength-strings -DOPSPLIT_VERSION='""' \
    -include base/without_gcc.h -Icore/src -Icore/include -isystem "$CJSON_DIR" "$1"
}

sweep_other_systems() {
  local sources
  mapfile -t sources < <(find core/src -name '*.c')
  check_windows
  check_macos
  check for_each is_iso_c "${sources[@]}"
}

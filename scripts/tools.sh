# shellcheck shell=bash
# Gets what the build needs. Each function is quick when its tool is there. Sourced by build.sh.

TOOLS=${OPSPLIT_TOOLS:-$PWD/build/tools}
EMSCRIPTEN_VERSION=3.1.58
CJSON_VERSION=1.7.15
# shellcheck disable=SC2034
CORES=$(getconf _NPROCESSORS_ONLN)

say() { printf '%s\n' "$*" >&2; }
die() { say "build.sh: $*" && exit 1; }
has() { command -v "$1" >/dev/null; }

# Shows a step's output only if it fails.
quietly() {
  local log
  log=$("$@" 2>&1) || { say "$log" && die "this failed: $*"; }
}

apt_install() {
  has apt-get || die "please install: $*"
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  say "Installing $*"
  quietly "${as_root[@]}" apt-get update
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# Each argument is PROGRAM:PACKAGE, or PATH-PATTERN:PACKAGE.
need() {
  local pair missing=()
  for pair in "$@"; do
    has "${pair%%:*}" || compgen -G "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"
}

# conda_env NAME PACKAGE...
conda_env() {
  local folder=$TOOLS/$1 manager
  shift
  [ "$(cat "$folder/.packages" 2>/dev/null)" != "$*" ] || return 0
  manager=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "please install micromamba (or conda), which is how this gets: $*"
  say "Installing $*"
  rm -rf "$folder"
  quietly "$manager" create -y -p "$folder" --override-channels -c conda-forge "$@"
  echo "$*" >"$folder/.packages"
}

# The releases that the sweep holds our words about TorchDynamo against.
need_torch() {
  conda_env torch-2.10 python=3.13 'pytorch=2.10.0=cpu_generic*' transformers torchvision
  conda_env torch-2.14 python=3.13 'pytorch=2.14.1=cpu_mkl*' transformers # no torchvision is built for it
}

need_packages() {
  has npm || die "please install Node.js 20.19 or later"
  cmp -s package-lock.json node_modules/.installed-lock && return
  say "Installing the npm packages"
  quietly npm ci --ignore-scripts --include=dev --no-audit --no-fund --global=false
  cp package-lock.json node_modules/.installed-lock
}

need_chromium() { [ -n "${CHROMIUM-}" ] || need chromium-headless-shell:chromium-headless-shell; }

# Sets EMSCRIPTEN to the words that run a command with emcc on its path.
need_emscripten() {
  local found
  EMSCRIPTEN=(env)
  found=$(emcc -dumpversion 2>/dev/null) || found=0
  printf '%s\n' "$EMSCRIPTEN_VERSION" "$found" | sort -C -V && return
  conda_env emscripten "emscripten=$EMSCRIPTEN_VERSION"
  # shellcheck disable=SC2034
  EMSCRIPTEN=(env "PATH=$TOOLS/emscripten/bin:$PATH" "CONDA_PREFIX=$TOOLS/emscripten")
}

# Debian's source package has the security fixes. The system's own apt lists stay untouched.
need_cjson() {
  local work=$TOOLS/apt list
  CJSON_DIR=${CJSON_DIR:-$TOOLS/cjson}
  [ ! -f "$CJSON_DIR/cJSON.c" ] || return 0
  has apt-get || die "set CJSON_DIR to a folder with the source of cJSON $CJSON_VERSION or later"
  need dpkg-source:dpkg-dev
  say "Getting the source of cJSON"
  rm -rf "$work"
  mkdir -p "$work"/{parts,lists/partial,cache,source}
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [ ! -f "$list" ] || sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"$work/parts/${list##*/}"
  done
  local apt=(apt-get -o "Dir::Etc::sourcelist=/dev/null" -o "Dir::Etc::sourceparts=$work/parts"
    -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache")
  quietly "${apt[@]}" update
  (cd "$work/source" && quietly "${apt[@]}" source cjson)
  mkdir -p "$CJSON_DIR"
  cp "$work"/source/cjson-*/{LICENSE,cJSON.h,cJSON.c} "$CJSON_DIR"
  rm -rf "$work"
}

# shellcheck shell=bash
# Builds and tests the Python package in core/python. Sourced by build.sh.

PACKAGING_PYTHON=$TOOLS/packaging/bin/python

AUDITWHEEL=(env "PATH=$TOOLS/packaging/bin:$PATH" auditwheel)

need_packaging() { conda_env packaging python=3.13 pip scikit-build-core python-build auditwheel patchelf; }

# Sets WHEEL to the file. Its build runs build.sh for the library and the viewer.
build_wheel() {
  need_packaging
  rm -rf build/opsplit-*.whl build/wheel
  quietly "$PACKAGING_PYTHON" -m pip wheel --no-index --no-build-isolation --no-deps --wheel-dir build/wheel .
  # This tags it with the oldest glibc that the library runs on.
  quietly "${AUDITWHEEL[@]}" repair --wheel-dir build build/wheel/*.whl
  WHEEL=$(echo build/opsplit-*.whl)
}

# Sets SDIST to the file, once the library and the viewer are built.
build_sdist() {
  need_packaging
  rm -f build/opsplit-*.tar.gz
  quietly "$PACKAGING_PYTHON" -m build --sdist --no-isolation --skip-dependency-check --outdir build .
  SDIST=$(echo build/opsplit-*.tar.gz)
}

# with_package REQUIREMENT COMMAND...
# Installs the package outside the checkout, where the command's interpreters find it.
with_package() {
  local folder
  folder=$(mktemp -d)
  export OPSPLIT_TOOLS=$TOOLS
  quietly "$PACKAGING_PYTHON" -m pip install --no-index --no-build-isolation --target "$folder" "$1"
  PYTHONPATH=$folder:$PWD/tests/package "${@:2}"
  rm -rf "$folder"
}

check_package_on() { check "$1" -m unittest test_functions test_command_line test_clients; }

check_pages_from_python() {
  need_chromium
  check env FORCE_COLOR=0 playwright test --config tests/package/playwright.config.mjs
}

check_package() {
  check_package_on "$PACKAGING_PYTHON"
  check_pages_from_python
}

wheel_is_manylinux() {
  local tag
  tag=$("${AUDITWHEEL[@]}" show "$WHEEL" | tr '\n' ' ' | grep -om1 'platform *tag: *"manylinux[^"]*' | cut -d'"' -f2)
  [[ -n $tag && $WHEEL = *"$tag"* ]]
}

# On a path that has a C compiler and CMake, and nothing else. It takes a build type.
check_sdist() {
  local folder tool
  folder=$(mktemp -d)
  mkdir "$folder/bin"
  for tool in cc gcc as ld ar ranlib strip make cmake uname; do ln -s "$(command -v $tool)" "$folder/bin"; done
  check env -i "PATH=$folder/bin" "$PACKAGING_PYTHON" -m pip install --quiet --no-index --no-build-isolation \
    --no-cache-dir --config-settings "cmake.build-type=$1" --target "$folder/site" "$SDIST"
  PYTHONPATH=$folder/site:$PWD/tests/package check_package_on "$PACKAGING_PYTHON"
  rm -rf "$folder"
}

test_package() {
  build_wheel
  build_sdist
  check wheel_is_manylinux
  with_package "$WHEEL" check_package
  check_sdist Debug
}

check_package_everywhere() {
  local version
  for version in "${PYTHONS[@]}"; do check_package_on "$TOOLS/python-$version/bin/python"; done
  for version in 2.10 2.14; do check "$TOOLS/torch-$version/bin/python" -m unittest discover -s tests/package -p "test_capture*.py"; done
  check_pages_from_python
}

# A git repository in that folder, of the files as they are now, committed or not.
copy_repository() {
  git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$1"
  git -C "$1" init -q
  git -C "$1" add .
  git -C "$1" -c user.name=test -c user.email=test@example.invalid commit -qm test
}

# On every interpreter, under each PyTorch, in a notebook, and from a git URL.
sweep_package() {
  local repository
  conda_env notebook python=3.13 pip notebook=7
  build_wheel
  with_package "$WHEEL" check_package_everywhere
  build_sdist
  check_sdist Release
  repository=$(mktemp -d)
  copy_repository "$repository"
  with_package "git+file://$repository" check_package_on "$PACKAGING_PYTHON"
  rm -rf "$repository"
}

# shellcheck shell=bash
# Builds and tests the Python package in core/python. Sourced by build.sh.

PACKAGING_PYTHON=$TOOLS/packaging/bin/python

need_packaging() { conda_env packaging python=3.13 pip scikit-build-core; }

# Sets WHEEL to the file. Its build runs build.sh for the library and the viewer.
build_wheel() {
  need_packaging
  rm -f build/opsplit-*.whl
  quietly "$PACKAGING_PYTHON" -m pip wheel --no-index --no-build-isolation --no-deps --wheel-dir build .
  WHEEL=$(echo build/opsplit-*.whl)
}

# package_tests PYTHON REQUIREMENT TEST-MODULE...
# Installs the package outside the checkout, and runs tests/package on that interpreter.
package_tests() {
  local folder status=0
  folder=$(mktemp -d)
  OPSPLIT_TOOLS=$TOOLS quietly "$PACKAGING_PYTHON" -m pip install --no-index --no-build-isolation --target "$folder" "$2"
  (cd "$folder" && PYTHONPATH=$folder:$OLDPWD/tests/package "$1" -m unittest -v "${@:3}") || status=$?
  rm -rf "$folder"
  return $status
}

test_package() {
  build_wheel
  check package_tests "$PACKAGING_PYTHON" "$WHEEL" test_functions test_command_line
}

# The files as they are now, committed or not.
package_tests_from_git() {
  local repository status=0
  repository=$(mktemp -d)
  git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$repository"
  git -C "$repository" init -q
  git -C "$repository" add .
  git -C "$repository" -c user.name=test -c user.email=test@example.invalid commit -qm test
  package_tests "$PACKAGING_PYTHON" "git+file://$repository" test_functions test_command_line || status=$?
  rm -rf "$repository"
  return $status
}

# On every interpreter, under each PyTorch, and from a git URL.
sweep_package() {
  local python torch
  build_wheel
  for python in "${PYTHONS[@]}"; do
    check package_tests "$TOOLS/python-$python/bin/python" "$WHEEL" test_functions test_command_line
  done
  for torch in 2.10 2.14; do
    check package_tests "$TOOLS/torch-$torch/bin/python" "$WHEEL" test_capture
  done
  check package_tests_from_git
}

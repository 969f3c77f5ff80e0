#!/bin/sh
# Sets up everything and runs lint, types and tests. Any arguments go to pytest.
set -eu
. "$(dirname -- "$0")/setup.sh"

# shellcheck disable=SC2086
install_system_packages $RUNTIME_PACKAGES git nodejs xvfb xauth openbox x11-utils xdotool weston oclgrind mesa-opencl-icd \
    clang-15 libclc-15 rocm-device-libs
install_python_packages "[test]"
cd "$root"
# The tests start Python hundreds of times, and should not compile the same modules for each.
unset PYTHONDONTWRITEBYTECODE
"$environment/bin/ruff" check .
"$environment/bin/ruff" format --check .
"$environment/bin/mypy"
"$environment/bin/lint-imports"
QT_QPA_PLATFORM=xcb xvfb-run --auto-servernum --server-args="-screen 0 1920x1080x24 -noreset" \
    "$environment/bin/pytest" --numprocesses 2 --dist loadfile "$@"

#!/bin/sh
# Sets up everything and starts Microcosm Workbench, passing any arguments on.
set -eu
. "$(dirname -- "$0")/setup.sh"

# shellcheck disable=SC2086
install_system_packages $RUNTIME_PACKAGES
install_python_packages ""
exec "$environment/bin/microcosm" "$@"

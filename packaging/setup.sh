# Sourced by the scripts beside it: installs what is missing, and nothing when all is there.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
environment=${MICROCOSM_VENV:-$root/.venv}

RUNTIME_PACKAGES="python3 python3-venv pocl-opencl-icd libgl1 libegl1 libgl1-mesa-dri libglib2.0-0 libdbus-1-3
libfontconfig1 fonts-dejavu-core libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
libsm6 libice6 libx11-xcb1 libwayland-client0 libwayland-cursor0 libwayland-egl1"

install_system_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu: install Python, OpenCL and OpenGL yourself (see the README)." >&2
        return
    fi
    # Newer releases renamed some packages, and the new ones provide the old names.
    present=$(dpkg-query -W -f '${db:Status-Status} ${Package},${Provides}\n' | sed -n 's/^installed //p' |
        tr ',' '\n' | awk '{print $1}')
    missing=
    for package in "$@"; do
        printf '%s\n' "$present" | grep -qxF "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing system packages:$missing" >&2
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq >&2
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
}

# Installs the checkout, with the extras in $1, into a private environment.
install_python_packages() {
    stamp="$environment/installed$1"
    wanted="$root $(cat "$root/pyproject.toml" "$root/packaging/constraints.txt" | cksum)"
    if [ -x "$environment/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then return; fi
    echo "Installing Python packages into $environment" >&2
    [ -x "$environment/bin/pip" ] || python3 -m venv "$environment" >&2
    "$environment/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint "$root/packaging/constraints.txt" --editable "$root$1" >&2
    printf '%s\n' "$wanted" >"$stamp"
}

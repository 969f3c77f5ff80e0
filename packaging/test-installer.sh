#!/bin/sh
# Tries the .deb and the portable archive in dist/, each in a clean Debian root. Run it as root, after
# build-installer.sh. It takes some minutes. The base systems that it downloads are kept in
# /var/cache/microcosm-clean-roots; delete that folder to start from new ones.
set -eu
. "$(dirname -- "$0")/setup.sh"

install_system_packages debootstrap debian-archive-keyring xvfb xauth xdotool desktop-file-utils appstream
# In a mount namespace of its own, so that nothing stays mounted however it ends.
exec unshare --mount xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24 -ac -noreset" \
    env PYTHONPATH="$root/packaging/frozen" "$root/build/freezer/bin/python" "$root/packaging/linux/clean_root.py" "$root/dist"

#!/bin/sh
# Builds the .deb and the portable archive into dist/, for this machine's architecture.
set -eu
. "$(dirname -- "$0")/setup.sh"

# shellcheck disable=SC2086
install_system_packages $RUNTIME_PACKAGES python3-dev binutils patchelf xz-utils
cd "$root"
umask 022
name=microcosm-workbench
rm -rf build/frozen build/deb build/lib dist/$name*.deb dist/$name*.tar.xz

# The environment is kept until the requirements change. The program itself is installed anew each time.
python="$root/build/freezer/bin/python"
wanted="$root $(python3 --version) $(grep -hv '^version = ' pyproject.toml packaging/constraints.txt | cksum)"
if [ "$(cat build/freezer/wanted 2>/dev/null)" != "$wanted" ]; then
    python3 -m venv --clear build/freezer
    printf '%s\n' "$wanted" >build/freezer/wanted
fi
"$python" -m pip install --quiet --disable-pip-version-check --constraint packaging/constraints.txt ".[freeze]"
"$python" packaging/frozen/freeze.py

id=local.microcosm.Workbench
program=build/frozen/$name
version=$("$program/microcosm" --version)
architecture=$(dpkg --print-architecture)

fill_in() {
    sed -e "s|@VERSION@|$version|; s|@DATE@|$(date -u +%F)|; s|@ARCHITECTURE@|$architecture|" \
        -e "s|@GLIBC@|$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)|; s|@SIZE@|$(du -sk "$program" | cut -f 1)|" \
        -e "s|@MAINTAINER@|${DEBFULLNAME:-Microcosm Workbench developers} <${DEBEMAIL:-root@localhost}>|" "$1"
}

usr=build/deb/usr
mkdir -p dist build/deb/DEBIAN $usr/bin $usr/lib $usr/share/metainfo $usr/share/doc/$name
cp -a "$program" $usr/lib/
ln -s ../lib/$name/microcosm ../lib/$name/$name $usr/bin/
mv $usr/lib/$name/THIRD-PARTY-NOTICES.txt $usr/share/doc/$name/
cp LICENSE $usr/share/doc/$name/copyright
install -Dm 644 -t $usr/share/applications packaging/linux/$id.desktop
install -Dm 644 -t $usr/share/mime/packages packaging/linux/$id.xml
install -Dm 644 resources/icons/microcosm.svg $usr/share/icons/hicolor/scalable/apps/$id.svg
install -Dm 644 resources/icons/microcosm.png $usr/share/icons/hicolor/512x512/apps/$id.png
fill_in packaging/linux/$id.metainfo.xml >$usr/share/metainfo/$id.metainfo.xml
fill_in packaging/linux/control >build/deb/DEBIAN/control
dpkg-deb --root-owner-group -Zxz -z3 --build build/deb "dist/${name}_${version}_$architecture.deb"

"$python" packaging/frozen/bundle_pocl.py "$program"
cp LICENSE "$program"
XZ_OPT="-3 -T0" tar -C build/frozen --owner=0 --group=0 -cJf "dist/$name-$version-linux-$(uname -m).tar.xz" $name
du -h dist/*

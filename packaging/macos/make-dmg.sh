#!/bin/sh
# After freeze.py: puts the application in a disk image in dist/.
set -eu
cd "$(dirname -- "$0")/../.."

application="build/frozen/Microcosm Workbench.app"
version=$("$application/Contents/MacOS/microcosm" --version)
rm -rf build/dmg
mkdir -p build/dmg dist
cp -R "$application" LICENSE build/frozen/microcosm-workbench/THIRD-PARTY-NOTICES.txt build/dmg/
ln -s /Applications build/dmg/Applications
hdiutil create -ov -format UDZO -volname "Microcosm Workbench" -srcfolder build/dmg \
    "dist/microcosm-workbench-$version-macos-$(uname -m).dmg"

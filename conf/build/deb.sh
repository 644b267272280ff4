#!/bin/sh
# deb.sh BUILD VERSION: makes BUILD/tidings_VERSION_ARCH.deb, from a copy of the tree that has conf/debian as debian/.
set -eu
umask 022
build=$1
version=$2
work=$build/deb
tree=$work/tidings

rm -rf "$work" "$build"/tidings_*.deb
mkdir -p "$tree"
tar -c Makefile app conf docs jobs sql www | tar -x -C "$tree" --no-same-owner --no-same-permissions
mv "$tree/conf/debian" "$tree"
needed=$(conf/build/packages.sh list build | grep -v -x -e gcc -e libc6-dev | paste -s -d , -)
sed -i "s/@BUILD_PACKAGES@/$needed/" "$tree/debian/control"
cat >"$tree/debian/changelog" <<END
tidings ($version) unstable; urgency=medium

  * Built from the source tree.

 -- $(sed -n 's/^Maintainer: //p' conf/debian/control)  $(git log -1 --format=%cD 2>/dev/null || date -R)
END

# Variables given to this make would reach the package's own, and move its files.
if ! (cd "$tree" && env -u MAKEFLAGS -u MFLAGS -u BUILD dpkg-buildpackage --build=binary --no-sign) >"$work/log" 2>&1; then
    tail -n 30 "$work/log" >&2
    exit 1
fi
mv "$work"/tidings_*.deb "$build"
ls "$build"/tidings_*.deb

#!/bin/sh
# bundle.sh BUILD VERSION: makes BUILD/tidings-VERSION-linux-MACHINE.tar.gz, which needs only a kernel and a shell.
set -eu
umask 022
build=$1
archive=$build/tidings-$2-linux-$(uname -m).tar.gz
work=$build/bundle
bundle=$work/tidings

rm -rf "$work" "$build"/tidings-*-linux-*.tar.gz
BUILD=$build PREFIX=/usr DESTDIR=$work UNIT_DIR=/unused STRIP=strip conf/build/install.sh add
mkdir -p "$bundle/bin" "$bundle/lib" "$bundle/libexec"
mv "$work/usr/bin/tidings" "$work"/usr/lib/tidings/* "$bundle/libexec"
mv "$work/usr/share" "$bundle"
for program in "$bundle"/libexec/*; do
    install -m 755 conf/bundle/launcher.sh "$bundle/bin/${program##*/}"
done
install -m 755 conf/bundle/tidings-publish.sh "$bundle/bin/tidings-publish"

# The C library comes too, as the host's may be older; so then must its loader and its character sets.
libgd=$(pkg-config --variable=libdir gdlib)/libgd.so.3 # which is loaded, not linked
libraries=$({ ldd "$bundle"/libexec/* "$libgd" | awk '$2 == "=>" { print $3 }' && echo "$libgd"; } | sort -u)
# shellcheck disable=SC2086 # a list
cp -L $libraries "$bundle/lib"
cp -L "$(ldd "$bundle/libexec/tidings" | awk '$1 ~ /^\/.*\/ld/ { print $1 }')" "$bundle/lib/ld.so"
cp -R "$(dirname "$(readlink -f "$(echo "$libraries" | grep '/libc\.so')")")/gconv" "$bundle/lib"
tar -c -h -C /usr/share --exclude=posix --exclude=right --exclude=localtime zoneinfo | tar -x -C "$bundle/share"
cat /usr/share/ca-certificates/mozilla/*.crt >"$bundle/share/ca-certificates.crt" # none that this machine has added

# Each library's terms go with it, and its version, by which to find its source and its security notices.
terms=$bundle/share/doc/libraries
mkdir "$terms"
packages=$(echo "$libraries" | xargs readlink -f | sed 's#^/usr/#*/#' | xargs dpkg-query --search | cut -d : -f 1)
for package in $(printf '%s\n' "$packages" ca-certificates tzdata | sort -u); do
    cp -L "/usr/share/doc/$package/copyright" "$terms/$package"
    dpkg-query --show "$package" >>"$terms/VERSIONS"
done
cp -RL /usr/share/common-licenses "$terms"

tar -czf "$archive" -C "$work" --owner=0 --group=0 --numeric-owner --sort=name tidings
echo "$archive"

#!/bin/sh
# `install.sh add` and `install.sh remove`, for make, which sets BUILD, PREFIX, DESTDIR, UNIT_DIR and STRIP.
set -eu
umask 022

# These paths are written into configurations of five syntaxes, so none may need quoting.
case $PREFIX$UNIT_DIR in
[!/]* | *[!A-Za-z0-9/._+-]*)
    echo "PREFIX must be an absolute path of letters, digits and ._+- but is: $PREFIX" >&2
    exit 1
    ;;
esac
root=$DESTDIR$PREFIX
share=$root/share/tidings
manual=$root/share/man

# Standard input becomes the file. It is renamed into place, since the old one may be running or being served.
put() {
    mkdir -p "$(dirname "$1")"
    cat >"$1.new"
    chmod "${2:-644}" "$1.new"
    mv -f "$1.new" "$1"
}

# The shipped files name Debian's places.
relocated() {
    sed -E -e "s#/usr/(bin|lib|share|share/doc)/tidings#$PREFIX/\\1/tidings#g" \
        -e "s#^PATH=/usr/local/bin:#PATH=$PREFIX/bin:#" "$1"
}

put_program() {
    mkdir -p "$2"
    install -m 755 ${STRIP:+--strip --strip-program="$STRIP"} "$BUILD/$1" "$2/$1.new"
    mv -f "$2/$1.new" "$2/$1"
}

add() {
    put_program tidings "$root/bin"
    put_program tidings.fcgi "$root/lib/tidings"
    put_program tidings-likes.fcgi "$root/lib/tidings"
    for file in www/assets/*; do
        put "$share/$file" <"$file"
    done
    for file in conf/web/* conf/monitoring/* conf/cluster/* conf/crontab conf/logrotate conf/varnish.vcl \
        conf/starter.opml; do
        relocated "$file" | put "$share/${file#conf/}"
    done
    chmod 755 "$share/web/tidings.cgi"
    for file in conf/systemd/*; do
        relocated "$file" | put "$DESTDIR$UNIT_DIR/${file##*/}"
    done
    for file in docs/*.md; do
        sed 's#](\.\./conf/#](../../tidings/#g' "$file" | put "$root/share/doc/tidings/${file##*/}"
    done
    for page in conf/man/*; do
        conf/build/manual.sh "$BUILD" "$page" >"$BUILD/manual"
        relocated "$BUILD/manual" | put "$manual/man${page##*.}/${page##*/}"
    done
    ln -sf tidings.fcgi.8 "$manual/man8/tidings-likes.fcgi.8"
}

remove() {
    rm -rf "$root/bin/tidings" "$root/lib/tidings" "$share" "$root/share/doc/tidings" \
        "$manual/man8/tidings-likes.fcgi.8"
    for file in conf/systemd/*; do
        rm -f "$DESTDIR$UNIT_DIR/${file##*/}"
    done
    for page in conf/man/*; do
        rm -f "$manual/man${page##*.}/${page##*/}"
    done
}

case $1 in
add) add ;;
remove) remove ;;
esac

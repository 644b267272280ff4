#!/bin/sh
# Starts the program of this name in libexec, with the bundle's own loader and libraries, wherever the bundle is.
self=$0
[ ! -L "$self" ] || self=$(readlink -f "$self")
case $self in /*) ;; *) self=$PWD/$self ;; esac
bundle=${self%/*}/..

if [ -z "${TIDINGS_CONF-}" ]; then
    cd -P "$bundle" && bundle=$PWD && cd "$OLDPWD" || exit
    export TIDINGS_CONF="$bundle/tidings.conf"
fi
export GCONV_PATH="$bundle/lib/gconv"

# The host's are kept up to date, so ours are a last resort.
[ -d /usr/share/zoneinfo/Europe ] || export TZDIR="${TZDIR:-$bundle/share/zoneinfo}"
for file in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt "$bundle/share/ca-certificates.crt"; do
    [ -n "${SSL_CERT_FILE-}" ] || [ ! -r "$file" ] || export SSL_CERT_FILE="$file"
done

exec "$bundle/lib/ld.so" --inhibit-cache --library-path "$bundle/lib" --argv0 "$self" "$bundle/libexec/${self##*/}" "$@"

#!/bin/sh
# The Debian and Ubuntu packages that each purpose needs.
#
#   packages.sh check PURPOSE...     fails, naming those that are missing
#   packages.sh install PURPOSE...   installs them
#   packages.sh list PURPOSE         names them all, one a line
set -eu

# Purpose; package, or its names in different releases; and how to tell that it is there, however it was installed.
packages() {
    cat <<'END'
build  gcc                                    command cc
build  libc6-dev                              file    /usr/include/stdio.h
build  pkg-config                             command pkg-config
build  libpq-dev                              library libpq
build  libjson-c-dev                          library json-c
build  libinih-dev                            library inih
build  libutf8proc-dev                        library libutf8proc
build  libidn2-dev                            library libidn2
build  libssl-dev                             library libcrypto
build  libxxhash-dev                          library libxxhash
build  libdeflate-dev                         library libdeflate
build  libhiredis-dev                         library hiredis
build  libmemcached-dev                       library libmemcached
build  libmaxminddb-dev                       library libmaxminddb
build  libfcgi-dev                            library fcgi
build  libcurl4-openssl-dev                   library libcurl
build  libxml2-dev                            library libxml-2.0
build  libpsl-dev                             library libpsl
build  libgumbo-dev                           library gumbo
build  libicu-dev                             library icu-i18n icu-uc
build  libstemmer-dev                         file    /usr/include/libstemmer.h
build  libgd-dev                              library gdlib
build  libjpeg-dev                            library libjpeg
build  liblcms2-dev                           library lcms2
run    python3                                python  http.server
run    python3-pil                            python  PIL
run    postgresql                             file    /usr/lib/postgresql/*/bin/initdb
run    redis-server                           command redis-server
run    memcached                              command memcached
run    lighttpd                               command lighttpd
run    lighttpd-mod-deflate                   file    /usr/lib/lighttpd/mod_deflate.so
run    tzdata                                 file    /usr/share/zoneinfo/Europe/Prague
run    ca-certificates                        file    /etc/ssl/certs/ca-certificates.crt
run    publicsuffix                           file    /usr/share/publicsuffix/public_suffix_list.dafsa
test   libcmocka-dev                          library cmocka
test   python3-pytest                         python  pytest
test   python3-psycopg2                       python  psycopg2
test   python3-feedparser                     python  feedparser
test   python3-aiosmtpd                       python  aiosmtpd
test   python3-selenium                       python  selenium
test   chromium|chromium-browser              command chromium chromium-browser
test   chromium-headless-shell|chromium-browser file /usr/lib/chromium/chromium-headless-shell /usr/bin/chromium-browser
test   chromium-driver|chromium-chromedriver  command chromedriver
test   chromium-sandbox|chromium-browser      file    /usr/lib/chromium/chrome-sandbox /usr/bin/chromium-browser
test   apache2-bin                            command apache2
test   libapache2-mod-fcgid                   file    /usr/lib/apache2/modules/mod_fcgid.so
test   media-types                            file    /etc/mime.types
test   varnish                                command varnishd
test   python3-redis                          python  redis
test   prometheus                             command prometheus
test   promtool|prometheus                    command promtool
test   openssl                                command openssl
test   curl                                   command curl
test   npm                                    command npm
system apache2                                command a2enmod
system lighttpd-mod-openssl                   file    /usr/lib/lighttpd/mod_openssl.so
system cron                                   command cron
system iproute2                               command ip
lint   libcmocka-dev                          library cmocka
lint   clang-format                           command clang-format
lint   clang-tidy                             command clang-tidy
lint   flake8                                 python  flake8
lint   mypy                                   python  mypy
lint   shellcheck                             command shellcheck
lint   npm                                    command npm
drill  haproxy                                command haproxy
drill  python3-psycopg2                       python  psycopg2
drill  python3-redis                          python  redis
drill  python3-aiosmtpd                       python  aiosmtpd
bench  haproxy                                command haproxy
bench  python3-psycopg2                       python  psycopg2
bench  python3-feedparser                     python  feedparser
bench  wrk                                    command wrk
bench  python3-redis                          python  redis
bench  varnish                                command varnishd
bench  curl                                   command curl
bench  libxml2-utils                          command xmllint
bench  libvips-tools                          command vipsthumbnail
deb    build-essential                        file    /usr/share/build-essential/list
deb    debhelper                              command dh
bundle tzdata                                 file    /usr/share/zoneinfo/Europe/Prague
bundle ca-certificates                        file    /usr/share/ca-certificates/mozilla
roots  debootstrap                            command debootstrap
roots  systemd-container                      command systemd-nspawn
roots  lintian                                command lintian
roots  man-db                                 command man
roots  git                                    command git
roots  python3-pytest                         python  pytest
roots  python3-psycopg2                       python  psycopg2
roots  python3-pil                            python  PIL
fuzz   clang                                  command clang
fuzz   libclang-rt-dev|clang                  file    /usr/lib/llvm-*/lib/clang/*/lib/linux/libclang_rt.fuzzer-*.a
END
}

# These packages bring a system service of the same name, which the private stack has no use for.
SERVICES="postgresql redis-server memcached lighttpd apache2 varnish haproxy prometheus"
POLICY=/usr/sbin/policy-rc.d
PATH=$PATH:/usr/sbin:/sbin

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

is_present() {
    kind=$1
    shift
    for name; do
        case $kind in
        command) command -v "$name" ;;
        file) test -e "$name" ;;
        library) pkg-config --exists "$name" ;;
        python) /usr/bin/python3 -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$name'))" ;;
        esac >/dev/null 2>&1 && return 0
    done
    return 1
}

missing_for() {
    packages | while read -r purpose package kind signs; do
        case " $* " in *" $purpose "*) ;; *) continue ;; esac
        # shellcheck disable=SC2086 # signs is a list, and may hold patterns
        is_present "$kind" $signs || echo "$package"
    done | sort -u
}

purpose_names() {
    packages | cut -d ' ' -f 1 | uniq | paste -s -d ' ' -
}

first_names() {
    printf '%s\n' "$@" | cut -d '|' -f 1 | paste -s -d ' ' -
}

# Of "one|other", the first that this release has.
available_name() {
    for name in $(echo "$1" | tr '|' ' '); do
        if LC_ALL=C apt-cache policy "$name" | grep -q 'Candidate: [0-9]'; then
            echo "$name"
            return
        fi
    done
    fail "apt has no package $(first_names "$1"). On Ubuntu, enable the universe repository."
}

restore_policy() {
    rm -f "$POLICY"
    if [ -e "$POLICY.before-tidings" ] || [ -L "$POLICY.before-tidings" ]; then
        mv "$POLICY.before-tidings" "$POLICY"
    fi
}

# Debian starts a server as it installs it, unless this policy says no.
forbid_new_services() {
    if ! grep -qs 'while Tidings installs' "$POLICY" && { [ -e "$POLICY" ] || [ -L "$POLICY" ]; }; then
        mv "$POLICY" "$POLICY.before-tidings"
    fi
    trap restore_policy EXIT
    trap 'exit 1' HUP INT TERM
    printf '#!/bin/sh\n# No service starts while Tidings installs its packages.\nexit 101\n' >"$POLICY"
    chmod 755 "$POLICY"
}

disable_service() {
    update-rc.d "$1" disable >/dev/null 2>&1 || true
    if command -v systemctl >/dev/null; then
        systemctl --quiet disable "$1" 2>/dev/null || true
    fi
    echo "The system's own $1 service is left off; to use it: systemctl enable --now $1"
}

install_as_root() {
    export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1
    apt-get -q update || echo "apt-get update failed; trying the package lists as they are." >&2
    names=
    for package; do
        names="$names $(available_name "$package")"
    done
    forbid_new_services
    # shellcheck disable=SC2086 # a list
    apt-get -q -y -o DPkg::Lock::Timeout=300 --no-install-recommends --no-remove install $names </dev/null ||
        fail "apt-get could not install:$names"
    for service in $SERVICES; do
        case "$names " in *" $service "*) disable_service "$service" ;; esac
    done
}

install() {
    list=$(first_names "$@")
    command -v apt-get >/dev/null || fail "Missing packages, by their Debian names: $list" \
        "There is no apt-get here, so install their equivalents yourself."
    echo "Installing missing packages: $list"
    if [ "$(id -u)" = 0 ]; then
        install_as_root "$@"
    elif ! command -v sudo >/dev/null || ! sudo sh "$0" install-as-root "$@"; then
        fail "They could not be installed through sudo. As root, run: sh conf/build/packages.sh install $purposes"
    fi
}

[ $# -ge 2 ] || fail "usage: $0 check|install|list PURPOSE..."
action=$1
shift
if [ "$action" = install-as-root ]; then
    install_as_root "$@"
    exit
fi
purposes=$*
for purpose; do
    packages | grep -q "^$purpose " || fail "The purposes are $(purpose_names), not $purpose."
done
if [ "$action" = list ]; then
    packages | awk -v purpose="$1" '$1 == purpose { print $2 }'
    exit
fi

# shellcheck disable=SC2046 # a list
set -- $(missing_for "$@")
[ $# -gt 0 ] || exit 0
case $action in
check) fail "Missing packages: $(first_names "$@")" "To install them: sh conf/build/packages.sh install $purposes" ;;
install) install "$@" ;;
*) fail "usage: $0 check|install|list PURPOSE..." ;;
esac

#!/bin/sh
# Puts what Apache needs into the site's folder. Run it again after upgrading or moving the bundle.
set -eu
umask 022

if [ $# != 1 ] || [ "${1#-}" != "$1" ]; then
    echo "Usage: tidings-publish FOLDER    such as ~/public_html/news" >&2
    exit 2
fi
fail() {
    echo "tidings-publish: $*" >&2
    exit 1
}
# As a word in the shell's single quotes.
quoted() {
    printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
}

bundle=$(dirname "$(dirname "$(readlink -f "$0")")")
shipped=$bundle/share/tidings
settings=$(readlink -m "${TIDINGS_CONF:-$bundle/tidings.conf}")
site=$(readlink -m "$1")
case $settings in "$site"/*) fail "$settings holds secrets, so it must be outside $site" ;; esac
[ -f "$settings" ] || fail "there is no $settings; run tidings init first"
if [ -e "$site/.htaccess" ] && ! grep -q tidings.cgi "$site/.htaccess"; then
    fail "$site/.htaccess is not ours; move it away, or choose another folder"
fi

mkdir -p "$site/assets"
cp "$shipped"/www/assets/* "$site/assets"
{
    sed '/^programs=/,$d' "$shipped/web/tidings.cgi"
    printf 'programs=%s\nexport TIDINGS_CONF=%s\n' "$(quoted "$bundle/bin")" "$(quoted "$settings")"
    sed '1,/^export TIDINGS_CONF=/d' "$shipped/web/tidings.cgi"
} >"$site/tidings.cgi.new"
chmod 755 "$site/tidings.cgi.new"
mv "$site/tidings.cgi.new" "$site/tidings.cgi"
chmod go-w "$site" # or suEXEC refuses to run anything there

if [ ! -e "$site/.htaccess" ]; then
    cp "$shipped/web/htaccess" "$site/.htaccess"
elif ! cmp -s "$shipped/web/htaccess" "$site/.htaccess"; then
    echo "$site/.htaccess is kept as it was. It differs from $shipped/web/htaccess."
fi
echo "The site is in $site. Check it with: $bundle/bin/tidings doctor"

#!/bin/sh
# Starts Tidings for one request. It goes beside .htaccess, with mode 755; keep what it names outside that folder.
# The settings are named here because suEXEC, which shared hosts use, drops a variable that .htaccess sets.
programs="/usr/lib/tidings"
export TIDINGS_CONF="/etc/tidings/tidings.conf"

if [ "${PATH_INFO-}" = /likes ]; then
    exec "$programs/tidings-likes.fcgi"
fi
exec "$programs/tidings.fcgi"

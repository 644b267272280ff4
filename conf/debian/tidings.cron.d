# The jobs of Tidings, where systemd is not running them as tidings-jobs.service.
* * * * *  tidings  if [ ! -d /run/systemd/system ] && [ -x /usr/bin/tidings ] && [ -e /etc/tidings/tidings.conf ]; then exec tidings run --quiet --for 60; fi

# A watcher of its own notices when that service has stopped.
*/5 * * * *  tidings  if systemctl --quiet is-enabled tidings-jobs 2>/dev/null && [ -e /etc/tidings/tidings.conf ]; then exec tidings watch --quiet; fi

# A week of nightly backups. They hold every secret and subscriber.
#17 3 * * *  root  tidings backup /var/backups/tidings --keep 7 --quiet

#!/bin/sh
# Runs a command with its own processes and loopback, where changes to /etc, /usr, /var and /run last only as long.
set -eu

if [ "$(id -u)" != 0 ]; then
    echo "$0 needs root, to make namespaces and to run cron." >&2
    exit 1
fi
if [ $$ != 1 ]; then
    exec unshare --mount --net --pid --fork --kill-child --mount-proc "$0" "$@"
fi

ip link set lo up
mount -t tmpfs -o mode=755 tmpfs /run
mount -t tmpfs tmpfs /dev/shm
mkdir -m 1777 /run/lock
for folder in etc usr var; do
    mkdir -p "/run/apart/$folder/changes" "/run/apart/$folder/work"
    mount -t overlay overlay "/$folder" \
        -o "lowerdir=/$folder,upperdir=/run/apart/$folder/changes,workdir=/run/apart/$folder/work"
done

# Not exec: as the first process, the shell reaps the daemons that end.
"$@" &
wait $!

#!/bin/bash
# Runs a command with mounts of its own, so that the small disks that it makes end with it.
set -eu

apart=(unshare --mount)
# An ordinary user keeps their name, since PostgreSQL will not run as root.
[ "$(id -u)" = 0 ] || apart+=(--map-current-user --keep-caps)

if ! "${apart[@]}" true; then
    echo "$0 needs root, or a system that lets users make user namespaces." >&2
    exit 1
fi
MOUNTS_ARE_PRIVATE=1 exec "${apart[@]}" "$@"

#!/bin/sh
# Usage: embed.sh OUTPUT PREFIX FILE...
# Writes OUTPUT.h and OUTPUT.c, which hold the files as `struct embedded` (app/core/embedded.h).
# PREFIX_NAME names each; a ".sql" ending is left out of the name. A file that would not change is not touched.
set -eu
output=$1 prefix=$2
shift 2
array=$(basename "$output")

header() {
    printf '#pragma once\n#include "app/core/embedded.h"\n'
    printf 'enum { %s_COUNT = %d };\nextern const struct embedded %s[];\n' "$prefix" $# "$array"
    index=0
    for file; do
        name=$(basename "$file" .sql | tr 'a-z.-' 'A-Z__')
        printf '#define %s_%s (&%s[%d])\n' "$prefix" "$name" "$array" $index
        index=$((index + 1))
    done
}

body() {
    printf '#include "%s.h"\nconst struct embedded %s[] = {\n' "$array" "$array"
    index=0
    for file; do
        printf '{ "%s", ""\n' "$(basename "$file")"
        od -An -v -to1 "$file" | sed 's/ /\\/g; s/.*/"&"/'
        printf ', %d, %d },\n' "$(wc <"$file" -c)" $index
        index=$((index + 1))
    done
    printf '{ 0 } };\n'
}

replace() {
    cat >"$1.$$"
    if cmp -s "$1.$$" "$1"; then rm "$1.$$"; else mv "$1.$$" "$1"; fi
}

mkdir -p "$(dirname "$output")"
sums=$(cksum "$0" "$@")
[ -e "$output.c" ] && [ -e "$output.h" ] && [ "$sums" = "$(cat "$output.sums" 2>/dev/null)" ] && exit
rm -f "$output.sums"
header "$@" | replace "$output.h"
body "$@" | replace "$output.c"
echo "$sums" >"$output.sums"

#!/bin/sh
# manual.sh BUILD PAGE: prints a manual page, filled in from the programs' help and docs/settings.md.
set -eu
build=$1

escaped() {
    sed 's/\\/\\e/g; s/-/\\-/g'
}

# Lines of "  --name VALUE   what it does". Those that every command takes are told once, by the page itself.
options() {
    sed -n '/^  --/p' | grep -v -E '^  --(json|help)|^  --config FILE +the settings file' | escaped |
        sed -E 's/^  (\\-\\-[^ ]+)( [^ a-z]+| [^ ]+\|[^ ]+)? +(.*)/.TP\n.BI "\1" "\2"\n\\\&\3/'
}

commands() {
    "$build/tidings" --help | sed -n -E 's/^  ([a-z].{17}).*/\1/p' | while read -r command; do
        # shellcheck disable=SC2086 # a command may be two words
        help=$("$build/tidings" $command --help)
        printf '%s\n' "$help" | escaped | sed -n -E '1s/^Usage: tidings (.*) \[options\]/.SS "\1"/p; 3p'
        printf '%s\n' "$help" | options
    done
}

settings() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^## /p; /^| `/p' docs/settings.md | escaped | sed -E '
        s/\[([^]]*)\]\([^)]*\)/\1/g
        s/^## (.*)/.SS "\1"/
        s/^\| ([^|]*) \| \| ?(.*)\|$/.TP\n\1\n\\\&\2/
        s/^\| ([^|]*) \| ([^|]*) \| ?(.*)\|$/.TP\n\1 (default: \2)\n\\\&\3/
        s/`([^`]*)`/\\fB\\%\1\\fR/g'
}

while IFS= read -r line; do
    case $line in
    @COMMANDS@) commands ;;
    @SETTINGS@) settings ;;
    @OPTIONS@) "$build/tidings.fcgi" --help | options ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$2"

#!/bin/bash
# commands.sh BUILD_FOLDER: tries each call of wrasse in the README and the manual, but for the tutorial's.
#
# Its command and options must exist. A graph of ours must pass `wrasse check` with those options, and runs for a moment if it
# needs nothing but the simulator or footage. Nothing else is started, since a page may be about a real vehicle.
set -uo pipefail
root=$(realpath "$(dirname "$0")/../..")
wrasse=$1/bin/wrasse
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$root" || exit

calls() {
    awk '/^```/ { shell = $0 == "```sh"; next } shell && sub(/\\$/, "") { printf "%s", $0; next } shell' "$1" |
        sed -E 's/ +#.*//; s/ *(&&|\||;) +/\n/g' |
        sed -nE 's/ +(>|&$).*//; s|^\./dev demo|wrasse run explore-sim|; s|^\./dev run|wrasse run|; s|^(build/bin/)?wrasse ||p'
}

# try_graph GRAPH OPTION...
try_graph() {
    local graph=$1 changes=() needs_nothing=true value
    [[ -f $graph || -f graphs/$graph.json ]] || return 0
    [[ $graph =~ ^((explore|steer|survey)-sim|(explore|annotate)-video|tests/scenario/swim.json)$ ]] || needs_nothing=false
    while shift && (($# > 0)); do
        value=${2:-}
        [[ $1 == --plugin-path || $1 == --swap && $value == *.json ]] && return 0 # They are the reader's own.
        [[ $1 == --set || $1 == --swap ]] || continue
        if [[ $value =~ \.uri=[a-z]+\.(mp4|png)$ ]]; then
            value=${value%=*}=docs/images/reef.jpg
        elif [[ $1 == --set && ($value == *.first=* || ! $value =~ =([0-9.]+|true|false)$) ]]; then
            needs_nothing=false
        fi
        changes+=("$1" "$value")
    done
    "$wrasse" check "$graph" "${changes[@]}" || return
    ! $needs_nothing || "$wrasse" run "$graph" "${changes[@]}" --for 0.5s --out "$(mktemp -d -p "$work")"
}

# try COMMAND ARG...
try() {
    local help word
    help=$("$wrasse" "$1" --help) || return
    # Only names of commands may precede --help: after an option it would be that option's value, and the command would run.
    for word in "${@:2}"; do
        if [[ $word =~ ^[a-z]+$ ]] && sed -n '/^Subcommands:/I,$p' <<<"$help" | grep -qE "^ +$word "; then
            help+=$("$wrasse" "$1" "$word" --help)
            break
        fi
    done
    for word in "$@"; do
        if [[ $word == --?* ]] && ! grep -qw -- "${word%%=*}" <<<"$help"; then
            echo "it has no option $word"
            return 1
        fi
    done
    case $1 in
    run | check | draw) try_graph "${@:2}" ;;
    sweep) [[ ! -f graphs/experiments/$2.json ]] || "$wrasse" sweep "$2" --check ;;
    nodes | schema) [[ $* == *--plugin-path* ]] || "$wrasse" "$@" >/dev/null ;;
    esac
}

status=0 tried=0
for page in README.md docs/*.md; do
    [[ $page != docs/tutorial.md ]] || continue
    while read -r call; do
        mapfile -t words < <(xargs printf '%s\n' <<<"$call")
        ((++tried))
        said=$(try "${words[@]}" 2>&1 </dev/null) && continue
        printf '%s: wrasse %s\n%s\n\n' "$page" "$call" "$said"
        status=1
    done < <(calls "$page")
done
echo "Tried $tried commands"
((tried > 0)) && exit $status

#!/bin/bash
# misuse.sh COMPILER: each mistake in misuse.txt gives one short error that says what to write.
set -euo pipefail
readonly most_lines=16
here=$(dirname "$(realpath "$0")")
compile=("$1" -std=c++20 -I"$here/../../sdk/include")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

printf '#include <wrasse/%s.hpp>\n' messages/image messages/speed node >sdk.hpp
echo 'using namespace wrasse;' >>sdk.hpp
"${compile[@]}" -x c++-header sdk.hpp -o sdk.hpp.gch

status=0
while read -r wanted && read -r mistake; do
    echo "$mistake" >mistake.cpp
    said=$(LC_ALL=C "${compile[@]}" -include sdk.hpp -fsyntax-only mistake.cpp 2>&1) || true
    if [[ $said != *"$wanted"* ]] || (($(grep -c 'error:' <<<"$said") != 1 || $(wc -l <<<"$said") > most_lines)); then
        printf '%s\nshould give one error of at most %d lines, with "%s", and gave:\n%s\n\n' "$mistake" $most_lines "$wanted" "$said"
        status=1
    fi
done < <(grep -v '^#' "$here/misuse.txt")
exit $status

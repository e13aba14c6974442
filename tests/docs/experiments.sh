#!/bin/bash
# experiments.sh BUILD_FOLDER: every variant of each shipped sweep runs for a moment, and gives the metrics that it names.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for file in "$root"/graphs/experiments/*.json; do
    name=$(basename "$file" .json)
    "$1/bin/wrasse" sweep "$name" --seeds 1 --for 2s 2>&1 | tee said
    if grep -q 'No run has the metric' said; then exit 1; fi
    if grep -q 'For --input' "$file"; then
        "$1/bin/wrasse" sweep "$name" --input "$root/docs/images/reef.jpg" --check
    fi
done

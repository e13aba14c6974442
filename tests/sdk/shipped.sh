#!/bin/bash
# shipped.sh BUILD_FOLDER PLUGIN: a shipped plugin passes `wrasse check-plugin`, with no warning.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
case $2 in
mission) options=(--set "legs=heading 0 deg, depth 3 m, for 10 m") ;;
sim) options=(--node sim.vehicle --node sim.teacher) ;; # The others grow a reef at each start, which would take minutes.
steering) options=(--set "cnn.model=$root/graphs/models/reef-sim.safetensors") ;;
video) options=(--set "source.uri=$root/docs/images/reef.jpg" --set resize.width=64) ;;
*) options=() ;;
esac
said=$("$1/bin/wrasse" check-plugin "$1/lib/wrasse/$2.so" --timeout 120 "${options[@]}") || true
echo "$said"
[[ $said == *" 0 faults, 0 warnings"* ]]

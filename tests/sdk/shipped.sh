#!/bin/bash
# shipped.sh BUILD_FOLDER: `wrasse check-plugin` finds nothing in the shipped plugins.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")

status=0
for plugin in "$1"/lib/wrasse/*.so; do
    case $(basename "$plugin" .so) in
    aqua_ros) continue ;; # Each of its nodes needs a ROS master.
    mission) options=(--set "legs=heading 0 deg, depth 3 m, for 10 m") ;;
    safety) options=(--set vehicle=aqua) ;;
    sim) options=(--node sim.vehicle --node sim.teacher) ;; # The others grow a reef at each start, which takes a minute.
    steering) options=(--set "cnn.model=$root/graphs/models/reef-sim.safetensors") ;;
    survey) options=(--set "cover.model=$root/graphs/models/coral-sim.safetensors" --set cover.simulated=true) ;;
    video) options=(--set "source.uri=$root/docs/images/reef.jpg" --set "dive.uri=$root/docs/images/reef.jpg" --set resize.width=64) ;;
    *) options=() ;;
    esac
    said=$("$1/bin/wrasse" check-plugin "$plugin" --timeout 120 "${options[@]}") || status=1
    echo "$said"
    [[ $said == *" 0 warnings"* ]] || status=1
done
exit $status

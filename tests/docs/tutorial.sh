#!/bin/bash
# tutorial.sh BUILD_FOLDER: follows docs/tutorial.md, with a Wrasse that was installed and then moved.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for component in program sdk aqua basics features mission report sim speed summary topics video; do
    cmake --install "$1" --prefix "$work/installed" --component $component >/dev/null
done
mv "$work/installed" "$work/moved here"
export PATH="$work/moved here/bin:$PATH"
# The second project then has the SDK for nothing.
export CMAKE_BUILD_TYPE=None CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$work/cache

# Commands are run, each on its own line so that any failure ends the script. Files are saved, differences are applied, and
# what is shown as printed must have been. Only the dives are cut short, and a picture stands in for the reader's footage.
awk -v footage="$root/docs/images/reef.jpg" -v printed="$work/printed" '
    /^```/ {
        if (kind == "cpp" || kind == "diff") print "END_OF_FILE"
        kind = substr($0, 4)
        if (kind == "diff") print "patch -p0 <<\"END_OF_FILE\""
        if (kind == "cpp") { getline; print "cat >" $2 " <<\"END_OF_FILE\"" }
        next
    }
    kind == "sh" { gsub(/ && /, "\n"); sub(/--for [0-9]+min/, "--for 3s"); sub(/=[.\/a-z]*dive.mp4/, "=\"" footage "\"") }
    kind == "text" { $0 = "grep -qF -- \"" $0 "\" \"" printed "\"" }
    kind != "" { print }
' "$root/docs/tutorial.md" >"$work/steps"

cd "$work"
bash -ev steps >printed 2>trace || { cat printed && tail -n 20 trace && exit 1; }
grep -q '"curious.recent"' curious/runs/mine/run.json
(($(wc -l <curious/runs/mine/explore.csv) > 10))
(($(find colour/runs -name corrected.mp4 -size +0 | wc -l) == 2))

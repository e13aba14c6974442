#!/bin/bash
# Follows the README and docs/install.md in minimal Debian roots, from a clone of this checkout's last commit.
# It needs root, debootstrap and a Debian mirror, and compiles everything, so it is no part of ./dev test.
set -euo pipefail

if (($# != 3)) || [[ $2 != root && $2 != sudo ]]; then
    echo "Usage: $0 bookworm|trixie root|sudo FOLDER   (a second call with the same FOLDER goes on from the first)" >&2
    exit 2
fi
suite=$1 who=$2 work=$(realpath -m "$3")
checkout=$(realpath "$(dirname "$0")/../..")

# inside ROOT FOLDER COMMAND...: of the work folder, the command sees FOLDER alone.
inside() {
    mkdir -p "$work/$2"
    (cd "$work/$2" && "$checkout/framework/packaging/in-root.sh" "$suite" "$work/$1" "${@:3}")
}

# A command line, typed in the clone.
typed() {
    echo "== $1"
    if [[ $who == root ]]; then
        inside desktop wrasse bash -ec "$1"
    else
        inside desktop wrasse setpriv --reuid diver --regid diver --init-groups env HOME=/home/diver bash -ec "$1"
    fi
}

# A command line, typed on a machine that has the packages and neither the clone nor its build.
aboard() {
    echo "== aboard: $1"
    inside vehicle stick env DEBIAN_FRONTEND=noninteractive bash -ec "$1"
}

absent() { aboard "if dpkg-query -W | grep -E '$1'; then exit 1; fi"; }

install_packages() { aboard "apt-get install -qq --no-install-recommends $* >/dev/null"; }

if [[ -d $work/wrasse ]]; then
    git -c safe.directory="$work/wrasse" -C "$work/wrasse" pull --quiet
else
    git clone --quiet "file://$checkout" "$work/wrasse"
fi
if [[ $who == sudo ]]; then
    inside desktop wrasse bash -ec 'id diver || { apt-get install -qq sudo && useradd --create-home diver; }
        echo "diver ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/diver
        chown -R diver: .' &>/dev/null
fi

typed './dev demo'
typed './dev run explore-video --set camera.uri=docs/images'
typed './dev run steer-sim --for 5s'
[[ -f $work/wrasse/build/bin/wrasse-train ]] || typed 'if dpkg-query -W | grep libtorch; then exit 1; fi'
typed './dev install'
typed './dev package'

echo "== The installed tree, without the clone"
inside desktop elsewhere wrasse run explore-sim --for 10s

rm -rf --one-file-system "$work/vehicle" "$work/stick"
cp -r "$work/wrasse/build/packages" "$work/stick"
aboard 'mkdir offline && cp wrasse{,-{aqua,features,report,smoothing,speed,steering,summary,topics,video}}_*.deb offline
    cp /var/lib/dpkg/status offline'
inside desktop stick/offline bash -ec 'apt-get install -qq --download-only --no-install-recommends \
    -o Dir::State::status=./status -o Dir::Cache::archives=./ ./*.deb'
aboard 'unshare --net apt-get install -qq --no-install-recommends ./offline/*.deb >/dev/null'
aboard 'wrasse run explore-video --set camera.uri=/usr/share/doc/wrasse/docs/images'
absent '^(libtorch|libembree|g\+\+|cmake)'
aboard 'apt-get update -qq'
install_packages './wrasse-{basics,mission,sim}_*.deb'
aboard 'wrasse run explore-sim --for 10s && wrasse run steer-sim --for 5s'
absent '^(libtorch|g\+\+|cmake)'
install_packages './*.deb'
aboard 'wrasse run steer-sim --for 5s --set cnn.backend=libtorch'
aboard 'wrasse dagger --out taught --rounds 1 --dives 1 --seconds 60 --steps 2 --width 4'
aboard 'wrasse run annotate-video --set camera.uri=/usr/share/doc/wrasse/docs/images --out film'
aboard 'wrasse vocabulary film/*.mp4 --words 20 --out words'
aboard 'wrasse new mine && cd mine && cmake -B build && cmake --build build && ctest --test-dir build'
echo "All passed on $suite."

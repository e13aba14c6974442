#!/bin/bash
# Cross-builds the vehicle's packages in a minimal Debian 12, then runs the vector kernels' tests and a graph from those
# packages under qemu-user. It needs what fresh-machine.sh does, and is no part of ./dev test either.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    work=$(realpath -m "${1:?Usage: $0 FOLDER}")
    cd "$(dirname "$0")/../.."
    exec framework/packaging/in-root.sh bookworm "$work" tests/install/arm64.sh --inside
fi

parts=(explore-video aqua mission smoothing steering)
packages=$(./dev package --arm64 "${parts[@]}")
export DEBIAN_FRONTEND=noninteractive
apt-get install -qq --no-install-recommends qemu-user lib{gmock,gtest,rapidcheck}-dev:arm64 >/dev/null

echo "== A graph, from the packages"
apt-get install -qq --no-install-recommends --reinstall "$packages"/*.deb >/dev/null
qemu-aarch64 /usr/bin/wrasse run explore-video --set camera.uri=docs/images --out "$(mktemp -d)"

echo "== The kernels"
rm build/arm64.options # The next ./dev configures afresh.
cmake --preset arm64 --log-level=WARNING --no-warn-unused-cli -DWRASSE_TESTS=ON \
    "-DWRASSE_ONLY_TESTS=plugins/topics;plugins/features_orb" \
    "-DWRASSE_ONLY_PLUGINS=features;features/vocabulary;topics;video" >/dev/null
ninja -C build/arm64 -j "$(nproc)" topics_test features_orb_test
ctest --test-dir build/arm64 --output-on-failure --no-tests=error -R "Sampler|WordIndex|FastCorners|OrbExtractor"

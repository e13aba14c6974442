#!/bin/bash
# projects.sh BUILD_FOLDER TEST: makes and builds plugin projects as a user would. Each function is a test.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
wrasse=$1/bin/wrasse
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CMAKE_BUILD_TYPE=None # The quickest to compile

# refuses CAUSE ARG...
refuses() {
    local status=0
    "$wrasse" new "${@:2}" 2>said || status=$?
    cat said
    ((status == 2)) && grep -qF -- "$1" said
}

ThePrintedStepsWorkFromABuildTree() {
    mkdir "Diver's work"
    "$wrasse" new "Diver's work/Reef Colour" | sed -n 's/^  //p' >steps
    bash -ex steps
    grep -F '"smooth.depth_m"' "Diver's work/Reef Colour"/runs/*/metrics.json
    test -f "Diver's work/Reef Colour/build/lib/wrasse/reef_colour.so"
}

EachSpellingOfANameGivesAPlugin() {
    local pair
    for pair in reef-colour=reef_colour ReefColour=reef_colour a/b/SLAM/=slam class=class 3d.map=3d_map my_plugin=my_plugin; do
        "$wrasse" new "${pair%=*}"
        grep -F "\"${pair#*=}.smooth\"" "${pair%=*}"/{src/smooth.cpp,tests/smooth_test.cpp,graphs/example.json}
    done
    mkdir empty && (cd empty && "$wrasse" new . && grep -F '"empty.smooth"' src/smooth.cpp)
    "$wrasse" new test # CMake has a target of that name.
    cmake -S test -B test/build
}

ABadNameIsRefusedAndWritesNothing() {
    mkdir taken && echo mine >taken/CMakeLists.txt
    refuses "taken exists already" taken
    [[ $(<taken/CMakeLists.txt) == mine ]]
    refuses "cannot name a plugin" récif
    refuses "from 1 to 64 letters" ___
    refuses "give the project a name" ""
    refuses "cannot make" taken/CMakeLists.txt/inside
    refuses "there is a plugin 'faulty' already" Faulty --plugin-path "$1/tests/sdk/faulty"
    [[ $(ls) == $'said\ntaken' ]]
}

TheSdkIsFetchedWithNoDependency() {
    local subfolder
    awk '/^```/ && found { exit } found; /^```cpp/ { found = 1 }' "$root/docs/plugins.md" >cautious.cpp
    (($(wc -l <cautious.cpp) <= 20))
    for subfolder in sdk .; do
        cat >CMakeLists.txt <<TEXT
cmake_minimum_required(VERSION 3.22)
project(mine LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(Wrasse SOURCE_DIR "$root" SOURCE_SUBDIR $subfolder)
FetchContent_MakeAvailable(Wrasse)
wrasse_add_plugin(mine SOURCES cautious.cpp)
TEXT
        rm -rf build
        cmake -B build
        # Whatever CMake looks for, it notes in its cache.
        grep -iE '^[^/#=]*(tbb|boost|opencv|torch|fmt|json|zstd|pkg_?config)' build/CMakeCache.txt && exit 1
        cmake --build build
        "$wrasse" nodes mine.cautious --plugin-path build
    done
}

"$2" "$1"

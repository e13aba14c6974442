#!/bin/bash
# reference.sh BUILD_FOLDER: docs/reference is what the declarations give today.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

env -u WRASSE_PLUGIN_PATH "$1/bin/wrasse" reference "$fresh"
diff -ru --exclude README.md "$root/docs/reference" "$fresh" && exit
cat <<'TEXT'

docs/reference is stale. Delete any page that is "Only in" it, and write the rest again with
    build/bin/wrasse reference docs/reference [PLUGIN]
TEXT
exit 1

#!/bin/bash
# Runs a command in a minimal Debian, which is made first if FOLDER has none. Of this machine's files the command sees
# only the current folder, and CCACHE_DIR if that is set. Its mounts and its processes end with it.
set -euo pipefail

if (($# < 3 || EUID != 0)); then
    echo "Usage, as root: $0 SUITE FOLDER COMMAND...   (SUITE is bookworm for Debian 12, or trixie for 13)" >&2
    echo "The mirror is DEBIAN_MIRROR, or else the one that apt uses here." >&2
    exit 2
fi
suite=$1 root=$(realpath -m "$2")
shift 2

if [[ ! -f $root/usr/sbin/policy-rc.d ]]; then
    if [[ -e $root && -n $(ls -A "$root") ]]; then
        echo "$root is neither empty nor a finished root: remove it, or name another folder" >&2
        exit 2
    fi
    # shellcheck disable=SC2016  # The variable is apt's.
    mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    echo "Making a minimal $suite in $root" >&2
    unshare --mount debootstrap --variant=minbase "$suite" "$root" ${mirror:+"$mirror"} >/dev/null
    cp /etc/hosts "$root/etc/"
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" # Packages start no services.
    chmod +x "$root/usr/sbin/policy-rc.d"
fi

if [[ -n ${PIP_CERT:-} ]]; then
    cp "$PIP_CERT" "$root/etc/pip.pem"
    PIP_CERT=/etc/pip.pem
fi

enter() {
    local root=$1 folder settings
    mount --bind "$root" "$root"
    mount -t proc proc "$root/proc"
    for folder in /dev /sys "$PWD" ${CCACHE_DIR:+"$CCACHE_DIR"}; do
        mount --mkdir --rbind "$folder" "$root$folder"
    done
    mapfile -t settings < <(env | grep -E '^(WRASSE_|CCACHE_|(LANG|TERM|PIP_CERT|PIP_INDEX_URL|https?_proxy)=)')
    chroot "$root" env --ignore-environment --chdir="$PWD" HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin \
        "${settings[@]}" "${@:2}"
}
exec unshare --mount --pid --fork --kill-child bash -ec "$(declare -f enter); enter \"\$@\"" in-root "$root" "$@"

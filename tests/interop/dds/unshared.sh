#!/bin/bash
# unshared.sh COMMAND...: runs it in a network namespace of its own, from which no real network can be reached.
unshare=(unshare --map-root-user --net)
if ! refusal=$("${unshare[@]}" true 2>&1); then
    echo "This test needs network namespaces: $refusal"
    [[ -n ${CI:-} ]] && exit 1
    exit 77
fi
PATH=$PATH:/usr/sbin exec "${unshare[@]}" "$@"

# shellcheck shell=bash

# need_debian PROGRAM [PACKAGE]: installs the Debian package unless the program is on PATH.
need_debian() {
    command -v "$1" >/dev/null && return
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${2:-$1}" >/dev/null
}

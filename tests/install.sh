# Sourced by the scripts that run tests, from the project's root: installs what is missing.

# Installs Debian packages, unless they are all there.
install_packages() {
    local package missing=() as_root=()
    command -v dpkg-query >/dev/null || return 0
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *' installed' ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

has_recent_node() {
    node -e 'process.exit(parseInt(process.versions.node) >= 26 ? 0 : 1)' 2>/dev/null
}

# Puts node 26 or later on the PATH. Older ones lack parts of WebAssembly 3.0.
install_node() {
    has_recent_node && return
    local prefix=$PWD/.cache/node
    export PATH=$prefix/bin:$PATH
    has_recent_node && return
    if ! command -v micromamba >/dev/null; then
        echo "The tests need node 26 or later on the PATH, or micromamba to install it." >&2
        return 1
    fi
    micromamba create -y -q -p "$prefix" -c conda-forge nodejs=26
    hash -r # The shell remembers the older node that it has just run.
}

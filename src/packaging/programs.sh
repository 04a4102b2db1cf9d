# Sourced by the scripts that make packages: builds the program for each target, with zig. The
# result depends only on the sources and on zig's version.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
version=$(sed -n 's/^project(wasm-opt-c VERSION \([0-9.]*\).*/\1/p' "$project/CMakeLists.txt")
mapfile -t tools < <(sed -n 's/_/-/g; s/^TOOL(\(.*\))/wasm-\1/p' "$project/src/driver/tools.def")

# Targets go by the names that Binaryen's archives have.
all_targets=(x86_64-linux aarch64-linux x86_64-windows arm64-macos x86_64-macos wasm32-wasi)

# Sets what is particular to a target: its names in zig and in node, the suffix of a program, the
# flags, and the licences of the C library that is linked in.
select_target() {
    suffix='' flags='' library_licences=''
    case $1 in
    x86_64-linux) zig_target=x86_64-linux-musl node_platform=linux-x64 ;;
    aarch64-linux) zig_target=aarch64-linux-musl node_platform=linux-arm64 ;;
    x86_64-windows) zig_target=x86_64-windows-gnu node_platform=win32-x64 ;;
    arm64-macos) zig_target=aarch64-macos.11.0 node_platform=darwin-arm64 ;;
    x86_64-macos) zig_target=x86_64-macos.11.0 node_platform=darwin-x64 ;;
    wasm32-wasi) zig_target=wasm32-wasi node_platform=wasi ;;
    *) echo "error: unknown target '$1'; there are ${all_targets[*]}" >&2 && exit 1 ;;
    esac
    case $1 in
    *-linux) flags='-flto -fPIE' library_licences=musl/COPYRIGHT ;;
    *-windows) suffix=.exe library_licences=mingw/COPYING ;;
    *-wasi) suffix=.wasm library_licences='wasi/LICENSE wasi/LICENSE-MIT musl/COPYRIGHT' ;;
    esac
    build=$project/build-release/$1
    program=$build/wasm-opt-c$suffix
}

# For FOLDER [TARGET...]: sets `destination` and `targets`, and `stage` to a temporary folder.
read_command_line() {
    if [[ ${1:--} == -* ]]; then
        echo "usage: $0 FOLDER [TARGET...], with targets from: ${all_targets[*]}" >&2
        exit 1
    fi
    targets=("${@:2}")
    (($# > 1)) || targets=("${all_targets[@]}")
    for target in "${targets[@]}"; do
        select_target "$target" # A misspelt one is refused before any work.
    done
    umask 022
    mkdir -p "$1"
    destination=$(realpath "$1")
    stage=$(mktemp -d)
    trap 'rm -rf "$stage"' EXIT
}

install_zig() {
    local wanted=0.15.2 prefix=$project/.cache/zig
    [[ $(zig version 2>/dev/null) == "$wanted" ]] && return
    [[ -x $prefix/bin/zig ]] || micromamba create -y -q -p "$prefix" -c conda-forge "zig=$wanted"
    PATH=$prefix/bin:$PATH
    hash -r
}

# Builds `program` for the selected target. zig compiles the C library anew for each set of flags, so
# CMake's trials get the same set. They cannot find LIBDIR from bitcode.
build_program() {
    install_zig
    cmake -S "$project" -B "$build" --log-level=WARNING \
        --toolchain "$project/src/packaging/zig.cmake" -DZIG_TARGET="$zig_target" \
        -DCMAKE_C_FLAGS="-O2 -g0 $flags" -DCMAKE_C_FLAGS_RELEASE=-DNDEBUG \
        -DCMAKE_EXE_LINKER_FLAGS=-s -DCMAKE_INSTALL_LIBDIR=lib
    cmake --build "$build" --target wasm-opt-c \
        --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"
}

# copy_licences FOLDER: those that go with the selected target's program.
copy_licences() {
    install -m 644 "$project/LICENSE" "$1"
    [[ -n $library_licences ]] || return 0
    local libraries
    libraries=$(zig env | sed -n 's/.*lib_dir = "\(.*\)",/\1/p')/libc
    (cd "$libraries" && cat $library_licences) >"$1/LICENSE-libc"
}

# shellcheck shell=bash
# Toolchains for other platforms, installed under the target folder. It needs Debian and micromamba.
. .ci/install.sh

TARGET=${CARGO_TARGET_DIR:-$PWD/target}
TOOLS=$TARGET/cross
WINDOWS=x86_64-pc-windows-gnu
# Apart from the host's builds, which another compiler may have made.
export CARGO_TARGET_DIR=$TOOLS/target

# The oldest Rust that Cargo.toml allows.
need_rust() {
    [ -x "$TOOLS/rust/bin/cargo" ] || micromamba create -y -p "$TOOLS/rust" -c conda-forge rust=1.89 rust-src=1.89 \
        rust-std-aarch64-unknown-linux-gnu=1.89 rust-std-wasm32-unknown-unknown=1.89
    PATH=$TOOLS/rust/bin:$PATH
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=gcc
}

# windows_cargo COMMAND [ARGUMENT...]. conda-forge has no standard library for MinGW, so it is built
# from source, with the two start-up objects that Cargo leaves out.
windows_cargo() {
    need_debian x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64
    local rustlib=$TOOLS/rust/lib/rustlib object
    mkdir -p "$rustlib/$WINDOWS/lib"
    for object in rsbegin rsend; do
        [ -f "$rustlib/$WINDOWS/lib/$object.o" ] || RUSTC_BOOTSTRAP=1 rustc --target $WINDOWS --emit obj --cap-lints allow \
            "$rustlib/src/rust/library/rtstartup/$object.rs" -o "$rustlib/$WINDOWS/lib/$object.o"
    done
    RUSTC_BOOTSTRAP=1 cargo "$1" -Zbuild-std --locked --target $WINDOWS "${@:2}"
}

need_wine() {
    need_debian wine
    export WINEPREFIX=$TOOLS/wine WINEDEBUG=-all CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    [ -d "$WINEPREFIX" ] || wine wineboot --init
    # Rust takes its random numbers from ProcessPrng, which Wine lacks before version 9.
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [ -f "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, (ULONG)count); }
C
}

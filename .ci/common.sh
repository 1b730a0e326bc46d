# What the jobs share. Each job installs the tools that it needs, unless the machine has them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CARGO_INCREMENTAL=0
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"

step() {
    printf '\n== %s (at %d s)\n' "$*" "$SECONDS"
    "$@"
}

# need_debian PROGRAM PACKAGE...: installs the packages unless the program is there.
need_debian() {
    command -v "$1" >/dev/null && return
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    step "${as_root[@]}" apt-get update -qq
    step "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${@:2}"
}

need_chromium() {
    command -v chromium-browser >/dev/null || need_debian chromium chromium fonts-dejavu-core
}

# The tools of the JavaScript package and the page, which are one npm workspace.
need_node_packages() {
    npm ls >/dev/null 2>&1 && [ node_modules/.package-lock.json -nt package-lock.json ] || step npm ci --no-audit --no-fund
}

need_arm_tools() {
    need_debian aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    need_debian qemu-aarch64 qemu-user
}

# use_venv FOLDER: makes the virtual environment if there is none, and puts it first on PATH.
use_venv() {
    [ -x "$1/bin/pip" ] || step python3 -m venv "$1"
    PATH="$1/bin:$PATH"
}

pip_install() {
    pip install --quiet --disable-pip-version-check --no-compile "$@"
}

# need_rust_targets TARGET...: where rustup cannot add them, a toolchain from conda-forge goes first on PATH.
need_rust_targets() {
    # Under a lock, as two jobs may ask at once.
    step flock .ci rustup target add "$@" && return
    local version=1.94.0 prefix="$PWD/target/conda-rust" libraries=("${@/#/rust-std-}")
    mkdir -p "$prefix/conda-meta"
    step flock .ci micromamba install --quiet --yes --prefix "$prefix" --channel conda-forge \
        "rust=$version" "${libraries[@]/%/=$version}"
    PATH="$prefix/bin:$PATH"
}

# Puts `ninefold` on PATH. Building the tests too gives the very binary that `cargo test` builds.
build_program() {
    step cargo test --locked --no-run
    PATH="$CARGO_TARGET_DIR/debug:$PATH"
}

# Builds the Python package's wheel, and sets $wheel. The dev profile shares its dependencies with `cargo test`.
build_wheel() {
    local folder="$CARGO_TARGET_DIR/ci-wheel"
    rm -rf "$folder"
    step pip_install "$(grep ^maturin== scripts/requirements-ci.txt)"
    step maturin build --locked --profile dev --manifest-path bindings/python/Cargo.toml --out "$folder"
    wheel=$(echo "$folder"/*-abi3-*.whl)
}

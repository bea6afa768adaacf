# shellcheck shell=bash disable=SC2034
# The Debian packages that Sinew needs, and how to install them. Sourced by ./run and .ci/run.

viewer_packages=(
    g++ cmake ninja-build ccache pkg-config python3-glad
    libglm-dev libhwy-dev libassimp-dev nlohmann-json3-dev libfmt-dev libstb-dev libbullet-dev
    libicu-dev libpugixml-dev libtinygltf-dev libfast-float-dev libwebp-dev libyaml-cpp-dev zlib1g-dev
    libglfw3-dev libimgui-dev libcli11-dev libtbb-dev libmeshoptimizer-dev libfontconfig-dev
    libegl-dev libegl-mesa0 libglx-mesa0 libgl1-mesa-dri fonts-inter
)
test_packages=(
    libgtest-dev libgmock-dev libbenchmark-dev assimp-testmodels gltfpack xvfb xauth xdotool ffmpeg python3 libgl-dev
)
lint_packages=(clang-format clang-tidy flake8 mypy shellcheck python3-numpy git)
sanitizer_packages=(clang libclang-rt-dev llvm)
arm64_packages=(dpkg-dev googletest g++-aarch64-linux-gnu qemu-user)
windows_packages=(dpkg-dev googletest g++-mingw-w64-x86-64-posix libutfcpp-dev lld-14 wine wine64 zip)
web_packages=(dpkg-dev googletest)
libcxx_packages=(dpkg-dev googletest clang-16 libc++-16-dev libc++abi-16-dev)

install_missing() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "There is no apt here. If the build fails, install your system's counterparts of: $*" >&2
        return
    fi
    local installed package missing=() as_root=()
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists at hand." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# shellcheck shell=bash disable=SC2154
# Builds Sinew's dependencies for another platform from Debian's source packages, once, into $prefix.
# Sourced by platforms/build, which sets $cache, $prefix and $configure.

# Unpacks source packages into $cache/sources. The lists that this needs are kept apart from the system's.
get_sources() {
    local apt=$cache/apt package
    local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- -o APT::Sandbox::User=root
        -o "Dir::State::Lists=$apt/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
    mkdir -p "$apt/lists/partial" "$cache/sources"
    for package in "$@"; do
        [[ -d $cache/sources/$package ]] && continue
        if ! compgen -G "$apt/lists/*Sources*" >/dev/null; then
            # shellcheck disable=SC2016
            apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' 'Identifier: Packages' |
                sort -u >"$apt/sources.list"
            apt-get "${options[@]}" update
        fi
        (cd "$cache/sources" && apt-get "${options[@]}" source --download-only "$package" &&
            dpkg-source -q --no-check -x "$package"_*.dsc "$package" >/dev/null)
    done
}

# library NAME FOLDER [CMAKE_OPTION...]
library() {
    local work=$prefix/work/$1
    [[ -f $work.done ]] && return
    echo "Building $1" >&2
    mkdir -p "$work"
    {
        "${configure[@]}" -S "$2" -B "$work" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O1 -DNDEBUG -w" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
            -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:3}" && cmake --build "$work" --parallel "$(nproc)" --target install
    } >"$work.log" 2>&1 || { tail -40 "$work.log" >&2 && exit 1; }
    rm -rf "$work"
    touch "$work.done"
}

# These are the same for every platform.
copy_headers() {
    local name
    mkdir -p "$prefix"
    for name in "$@"; do (cd /usr && cp -ruL --parents "$name" "$prefix"); done
}

runtime_libraries() {
    get_sources highway
    copy_headers include/glm share/cmake/glm
    library highway "$cache/sources/highway" -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
    cp -ru "$cache/sources/highway/hwy/contrib" "$prefix/include/hwy"
    library googletest /usr/src/googletest
}

viewer_libraries() {
    local from=$cache/sources
    get_sources assimp bullet draco fmtlib glfw3 icu imgui libwebp meshoptimizer onetbb pugixml tinygltf yaml-cpp zlib
    copy_headers include/{CLI,fast_float,nlohmann,stb,utf8cpp} share/cmake/{CLI11,nlohmann_json} lib/cmake/FastFloat
    library fmt "$from/fmtlib" -DFMT_{DOC,TEST}=OFF
    library glfw "$from/glfw3" -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF
    library meshoptimizer "$from/meshoptimizer"
    library pugixml "$from/pugixml"
    library yaml-cpp "$from/yaml-cpp" -DYAML_CPP_BUILD_{CONTRIB,TESTS,TOOLS}=OFF -DCMAKE_UNITY_BUILD=ON
    library webp "$from/libwebp" -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,LIBWEBPMUX,WEBPMUX,EXTRAS}=OFF
    library others "$root/platforms/libraries" -DSOURCES="$from"
    library tbb "$from/onetbb" -DTBB_{TEST,STRICT}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
    library bullet "$from/bullet" -DINSTALL_LIBS=ON -DCMAKE_DISABLE_FIND_PACKAGE_OpenGL=ON \
        -DBUILD_{BULLET2_DEMOS,BULLET3,CPU_DEMOS,OPENGL3_DEMOS,EXTRAS,UNIT_TESTS,ENET,CLSOCKET,PYBULLET}=OFF
    library draco "$from/draco" -DDRACO_GLTF_BITSTREAM=ON
    # Assimp holds another release of pugixml, which must not meet ours in one program.
    PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig library assimp "$from/assimp" -DASSIMP_BUILD_{ASSIMP_TOOLS,TESTS,ZLIB,ALL_IMPORTERS_BY_DEFAULT}=OFF \
        -DASSIMP_BUILD_{BVH,COLLADA,FBX,GLTF,MD2,MD5,OBJ,X}_IMPORTER=ON -DASSIMP_NO_EXPORT=ON \
        -DASSIMP_WARNINGS_AS_ERRORS=OFF \
        -DCMAKE_CXX_FLAGS="-DASSIMP_ENABLE_DRACO -Dpugi=assimp_pugi -isystem $prefix/include -isystem $prefix/include/utf8cpp"
}

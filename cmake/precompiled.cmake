# Library headers take most of a small file's compile time, so they are compiled once and shared.
function(sinew_precompiled_headers target)
    set(source ${PROJECT_BINARY_DIR}/${target}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "")
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${source})
    sinew_settings(${target})
    target_link_libraries(${target} PRIVATE glm::glm)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <array> <atomic> <chrono> <cmath> <filesystem> <fstream> <functional> <map> <memory> <numeric>
        <optional> <random> <set> <span> <string> <unordered_map> <variant> <vector>
        <glm/common.hpp> <glm/geometric.hpp> <glm/gtc/quaternion.hpp> ${ARGN})
endfunction()

sinew_precompiled_headers(sinew_headers)
sinew_precompiled_headers(sinew_cold_headers)
sinew_optimise(sinew_cold_headers 0)
# The linker keeps one copy of an inline function, so unoptimised code must leave none of GLM's for a frame to call.
target_compile_definitions(sinew_cold_headers PUBLIC GLM_FORCE_INLINE)

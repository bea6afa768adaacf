# Include paths keep the layers apart: only the public headers reach other programs, the renderer and the scenes.
set(runtime_headers ${CMAKE_CURRENT_SOURCE_DIR}/runtime)
set(offline_headers ${CMAKE_CURRENT_SOURCE_DIR}/offline)

add_library(sinew_anim STATIC)
add_library(sinew::anim ALIAS sinew_anim)
sinew_sources(sinew_anim runtime/core runtime/pose runtime/modifiers runtime/graph runtime/gpu runtime/pack)
# Highway has these include themselves, once for each instruction set.
set(lane_sources runtime/modifiers/one_body_kernels.cpp runtime/modifiers/batch_body_kernels.cpp)
set(simd_sources ${lane_sources} runtime/pose/kernels.cpp runtime/pose/batch_kernels.cpp runtime/pose/compressed_samples.cpp
                 runtime/graph/matching/tree_search.cpp)
set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# `Product` says where to fuse, but after a precompiled header g++ fuses whatever its flags say. It would also copy the
# lanes' large structs through memory.
set_source_files_properties(
    ${lane_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
    "$<$<NOT:$<BOOL:${MSVC}>>:-ffp-contract=off>;$<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=1024>")
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address,undefined")
    # These checks take minutes to compile in unrolled kernels, and AddressSanitizer watches the same accesses.
    set_property(SOURCE ${simd_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=null,pointer-overflow,object-size,alignment)
endif()
target_include_directories(sinew_anim PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ${runtime_headers})
target_link_libraries(sinew_anim PUBLIC glm::glm PRIVATE hwy::hwy)

if(SINEW_C)
    if(EMSCRIPTEN)
        add_library(sinew_c OBJECT)
    else()
        add_library(sinew_c SHARED)
    endif()
    add_library(sinew::c ALIAS sinew_c)
    sinew_sources(sinew_c c)
    target_include_directories(sinew_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_link_libraries(sinew_c PRIVATE sinew_anim)
    target_compile_definitions(sinew_c PRIVATE SINEW_EXPORTS)
    # Its users need no C++, and see none of it.
    set_target_properties(sinew_c PROPERTIES INTERFACE_COMPILE_FEATURES "" SOVERSION 1)
    if(EMSCRIPTEN)
        add_executable(sinew_web)
        target_link_libraries(sinew_web PRIVATE sinew_c)
        set_target_properties(sinew_web PROPERTIES OUTPUT_NAME sinew RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/page)
        target_link_options(sinew_web PRIVATE --no-entry -sEXPORT_ES6 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
            -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=HEAPU8,HEAPU32,HEAPF32,UTF8ToString)
    elseif(LINUX)
        target_link_options(sinew_c PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)
    endif()
endif()

if(SINEW_BUILD_LIBRARY)
    # What sinew::build shares with its helper program.
    add_library(sinew_io STATIC)
    sinew_sources(sinew_io WARM FLAT platform offline/import)
    if(WIN32)
        file(GLOB system_sources CONFIGURE_DEPENDS platform/windows/*.cpp)
        sinew_lone_sources(sinew_io ${system_sources})
    else()
        file(GLOB system_sources CONFIGURE_DEPENDS platform/posix/*.cpp)
        target_sources(sinew_io PRIVATE ${system_sources})
    endif()
    target_include_directories(sinew_io PRIVATE ${offline_headers})
    target_link_libraries(sinew_io PRIVATE sinew_anim fmt::fmt ICU::uc $<BUILD_INTERFACE:FastFloat::fast_float> Threads::Threads)

    sinew_program(sinew-import)
    sinew_sources(sinew-import WARM offline/import/assimp offline/import/collada offline/import/fbx offline/import/formats offline/import/gltf)
    set_target_properties(sinew-import PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/libexec>)
    target_include_directories(sinew-import PRIVATE ${offline_headers})
    target_link_libraries(sinew-import PRIVATE sinew_io sinew_anim assimp::assimp fmt::fmt meshoptimizer::meshoptimizer
                          nlohmann_json::nlohmann_json pugixml::pugixml TinyGLTF::TinyGLTF ZLIB::ZLIB
                          $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

    add_library(sinew_project OBJECT)
    sinew_sources(sinew_project COLD offline/project offline/check offline/export)
    target_include_directories(sinew_project PRIVATE ${runtime_headers} ${offline_headers})
    target_link_libraries(sinew_project PRIVATE sinew_anim nlohmann_json::nlohmann_json fmt::fmt FastFloat::fast_float sinew_stb)

    add_library(sinew_build STATIC $<TARGET_OBJECTS:sinew_project>)
    add_library(sinew::build ALIAS sinew_build)
    sinew_sources(sinew_build WARM offline/sources offline/analysis offline/clips offline/compress)
    add_dependencies(sinew_build sinew-import)
    target_include_directories(sinew_build PRIVATE ${runtime_headers} ${offline_headers})
    target_link_libraries(sinew_build PUBLIC sinew_anim
                          PRIVATE sinew_io fmt::fmt sinew_stb ${WEBP_LIBRARY} Threads::Threads)
    target_include_directories(sinew_build SYSTEM PRIVATE ${WEBP_INCLUDE_DIR})

    # A program that links the library finds the helper and the default character wherever the program itself lives.
    set_source_files_properties(platform/folders.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
        "SINEW_BUILT_IN=\"${PROJECT_BINARY_DIR}\";SINEW_ASSETS=\"${PROJECT_SOURCE_DIR}/assets\";SINEW_INSTALLS_IN=\"${CMAKE_INSTALL_PREFIX}\"")
    target_compile_definitions(sinew_build INTERFACE $<INSTALL_INTERFACE:SINEW_INSTALL_PREFIX="$<INSTALL_PREFIX>">)
endif()

if(SINEW_RAGDOLL)
    add_library(sinew_ragdoll STATIC)
    add_library(sinew::ragdoll ALIAS sinew_ragdoll)
    sinew_sources(sinew_ragdoll WARM physics)
    target_include_directories(sinew_ragdoll PRIVATE ${runtime_headers})
    target_include_directories(sinew_ragdoll SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(sinew_ragdoll PUBLIC sinew_anim
                          PRIVATE ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
endif()

add_library(sinew_anim STATIC)
add_library(sinew::anim ALIAS sinew_anim)
sinew_sources(sinew_anim src/data src/pose src/post src/graph src/pack)
# Highway has these include themselves, once for each instruction set.
set(simd_sources src/pose/kernels.cpp src/pose/compressed_samples.cpp)
set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address,undefined")
    # These checks take minutes to compile in unrolled kernels, and AddressSanitizer watches the same accesses.
    set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=null,pointer-overflow,object-size,alignment)
endif()
target_include_directories(sinew_anim PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(sinew_anim PUBLIC glm::glm PRIVATE hwy::hwy)

if(SINEW_BUILD_LIBRARY)
    add_library(sinew_build STATIC)
    add_library(sinew::build ALIAS sinew_build)
    sinew_sources(sinew_build src/platform src/import src/build)
    target_link_libraries(sinew_build PUBLIC sinew_anim
                          PRIVATE assimp::assimp $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> fmt::fmt sinew_stb
                                  ICU::uc meshoptimizer::meshoptimizer pugixml::pugixml TinyGLTF::TinyGLTF uriparser::uriparser
                                  ZLIB::ZLIB Threads::Threads)

    # A program that links the library finds the default character wherever the program itself lives.
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${PROJECT_BINARY_DIR}/share/sinew SYMBOLIC)
    set_source_files_properties(src/platform/folders.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
        "SINEW_BUILT_IN=\"${PROJECT_BINARY_DIR}\";SINEW_INSTALLS_IN=\"${CMAKE_INSTALL_PREFIX}\"")
    target_compile_definitions(sinew_build INTERFACE $<INSTALL_INTERFACE:SINEW_INSTALL_PREFIX="$<INSTALL_PREFIX>">)
endif()

if(SINEW_RAGDOLL)
    add_library(sinew_ragdoll STATIC)
    add_library(sinew::ragdoll ALIAS sinew_ragdoll)
    sinew_sources(sinew_ragdoll src/ragdoll)
    target_include_directories(sinew_ragdoll SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(sinew_ragdoll PUBLIC sinew_anim
                          PRIVATE ${BULLET_DYNAMICS_LIBRARY} ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
endif()

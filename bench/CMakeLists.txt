add_executable(sinew_bench)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(sinew_bench PRIVATE ${sources} peers/baseline.cpp)
sinew_sources(sinew_bench)
target_link_libraries(sinew_bench PRIVATE sinew_scene benchmark::benchmark TBB::tbb)

# A peer is timed when its root names a copy on this machine. Its adapter gets the flags that suit it best.
function(sinew_peer name root)
    add_library(sinew_${name}_peer STATIC peers/${name}.cpp)
    sinew_settings(sinew_${name}_peer)
    target_compile_options(sinew_${name}_peer PRIVATE -O3 -march=native)
    target_link_libraries(sinew_${name}_peer PRIVATE sinew_anim)
    target_link_libraries(sinew_bench PRIVATE sinew_${name}_peer)
    set_property(SOURCE peers.cpp APPEND PROPERTY COMPILE_DEFINITIONS SINEW_HAS_${root})
endfunction()

if(OZZ_ROOT)
    sinew_peer(ozz OZZ)
    find_path(ozz_headers ozz/base/platform.h PATHS ${OZZ_ROOT}/include NO_DEFAULT_PATH NO_CACHE REQUIRED)
    target_include_directories(sinew_ozz_peer SYSTEM PRIVATE ${ozz_headers})
    foreach(part animation_offline animation base)
        find_library(ozz_${part} NAMES ozz_${part}_r ozz_${part} PATHS ${OZZ_ROOT} PATH_SUFFIXES lib lib64
                     NO_DEFAULT_PATH NO_CACHE REQUIRED)
        target_link_libraries(sinew_ozz_peer PRIVATE ${ozz_${part}})
    endforeach()
endif()

if(ACL_ROOT)
    sinew_peer(acl ACL)
    find_path(acl_headers acl/version.h PATHS ${ACL_ROOT} PATH_SUFFIXES includes include NO_DEFAULT_PATH NO_CACHE REQUIRED)
    find_path(rtm_headers rtm/qvvf.h PATHS ${ACL_ROOT} ${ACL_ROOT}/external/rtm ${ACL_ROOT}/../rtm
              PATH_SUFFIXES includes include NO_DEFAULT_PATH NO_CACHE REQUIRED)
    target_include_directories(sinew_acl_peer SYSTEM PRIVATE ${acl_headers} ${rtm_headers})
endif()

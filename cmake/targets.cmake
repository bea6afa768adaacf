# The project's compiler settings.
function(sinew_settings target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        # Designated initialisers leave fields at their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -fno-math-errno)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # g++ 12 raises this falsely inside std::string's operator+.
        target_compile_options(${target} PRIVATE -Wno-restrict)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # Lets ccache see that a header is precompiled.
        target_compile_options(${target} PRIVATE -fpch-preprocess)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
        # g++ takes a source that is included for a header.
        target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SINEW_WARNINGS_AS_ERRORS})
endfunction()

# With CMAKE_UNITY_BUILD, each folder is compiled as one unit, which takes a fraction of the time.
function(sinew_group_by_folder)
    foreach(source IN LISTS ARGN)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# Gives a target those settings, and every source under the named folders, or directly in those after FLAT.
function(sinew_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" HEADERS FLAT)
    set(all "")
    foreach(folder IN LISTS given_UNPARSED_ARGUMENTS)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        list(APPEND all ${sources})
    endforeach()
    foreach(folder IN LISTS given_FLAT)
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        list(APPEND all ${sources})
    endforeach()
    target_sources(${target} PRIVATE ${all})
    sinew_group_by_folder(${all})
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    sinew_settings(${target})
    if(NOT given_HEADERS)
        set(given_HEADERS sinew_headers)
    endif()
    target_precompile_headers(${target} REUSE_FROM ${given_HEADERS})
endfunction()

# For code whose speed does not matter: it compiles sooner.
function(sinew_optimise_less target level)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
    endif()
endfunction()

# For the library's own tests and benchmarks.
function(sinew_sees_internals target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/anim/runtime ${PROJECT_SOURCE_DIR}/anim/offline)
endfunction()

# The project's compiler settings.
function(sinew_settings target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE -fno-math-errno -pipe)
    endif()
    if(LINUX)
        # Code that can go into a shared library is otherwise never inlined from one function into another. Programs
        # get the same flags, so that they can use the libraries' precompiled headers.
        target_compile_options(${target} PRIVATE -fPIC -fno-semantic-interposition)
    elseif(MINGW)
        # g++ spills 32-byte vectors to a stack that Windows aligns to 16.
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
    elseif(MSVC)
        target_compile_options(${target} PRIVATE /utf-8 /bigobj /Zc:preprocessor /constexpr:steps10000000 /wd4068 /wd5030)
    endif()
    # Looking for warnings is a tenth of a first build, so only CI does.
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND SINEW_WARNINGS_AS_ERRORS)
        # Designated initialisers leave fields at their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # g++ 12 raises this falsely inside std::string's operator+.
        target_compile_options(${target} PRIVATE -Wno-restrict)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # The first lets ccache see that a header is precompiled. The others save about a tenth of the compile time.
        target_compile_options(${target} PRIVATE -fpch-preprocess --param=ggc-min-heapsize=1048576
                               $<$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,12>:-ffold-simple-inlines>)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
        # g++ takes a source that is included for a header.
        target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SINEW_WARNINGS_AS_ERRORS})
endfunction()

# Gives a target those settings, and every source under the named folders, or directly in those after FLAT. With
# CMAKE_UNITY_BUILD, they are compiled as one unit, which takes a fraction of the time.
#
# Optimising takes most of a build's time, so only what runs for each joint of each frame gets all of it. WARM is for
# number work at load time, and COLD for code whose speed does not matter.
function(sinew_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 given "WARM;COLD" HEADERS FLAT)
    foreach(folder IN LISTS given_UNPARSED_ARGUMENTS given_FLAT)
        if(folder IN_LIST given_FLAT)
            file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        else()
            file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
        endif()
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    sinew_settings(${target})

    set(headers sinew_headers)
    if(given_COLD)
        set(headers sinew_cold_headers)
        sinew_optimise(${target} 0)
    elseif(given_WARM)
        sinew_optimise(${target} 1)
        # These passes cost more to run than they gain here.
        target_compile_options(${target} PRIVATE
            "$<$<CXX_COMPILER_ID:GNU>:-fno-thread-jumps;-fno-tree-dominator-opts;-fno-inline-functions-called-once>")
    endif()
    if(given_HEADERS)
        set(headers ${given_HEADERS})
    endif()
    target_precompile_headers(${target} REUSE_FROM ${headers})
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${headers},INTERFACE_COMPILE_DEFINITIONS>)
endfunction()

function(sinew_optimise target level)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
    endif()
endfunction()

# For sources that must not meet the others, or the precompiled headers.
function(sinew_lone_sources target)
    target_sources(${target} PRIVATE ${ARGN})
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS "${WIN32}")
endfunction()

function(sinew_program target)
    add_executable(${target})
    set(folder ${PROJECT_SOURCE_DIR}/anim/platform/windows/program)
    if(MINGW AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        target_sources(${target} PRIVATE ${folder}/utf8_paths.cpp)
        target_link_libraries(${target} PRIVATE ICU::uc -Wl,--wrap=mbrtowc)
    endif()
    if(WIN32)
        target_sources(${target} PRIVATE ${folder}/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
        # As large a stack as other systems give.
        target_link_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,-Wl$<COMMA>--stack$<COMMA>8388608>)
    endif()
endfunction()

# For the library's own tests and benchmarks.
function(sinew_sees_internals target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/anim/runtime ${PROJECT_SOURCE_DIR}/anim/offline)
endfunction()

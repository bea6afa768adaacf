# A project of its own, as a game's would be. It takes an installed Sinew, or fetches SINEW_GIT_URL.
cmake_minimum_required(VERSION 3.25)
project(sinew_examples LANGUAGES CXX)

if(SINEW_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(sinew GIT_REPOSITORY ${SINEW_GIT_URL} GIT_TAG ${SINEW_GIT_TAG})
    FetchContent_MakeAvailable(sinew)
elseif(NOT TARGET sinew::anim)
    find_package(sinew REQUIRED)
endif()

# These catch what the library throws, even where the rest of a build has exceptions off.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang>:-fexceptions>)

foreach(example play_pack third_person build_character tasks)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE sinew::anim)
endforeach()
add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE sinew::anim)
foreach(example third_person plugin)
    target_compile_options(${example} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang>:-fno-exceptions;-fno-rtti>")
endforeach()

find_package(glfw3 CONFIG QUIET)
find_package(OpenGL QUIET)
if(TARGET glfw AND TARGET OpenGL::GL)
    foreach(example draw_pack draw_crowd)
        add_executable(${example} ${example}.cpp)
        target_link_libraries(${example} PRIVATE sinew::anim glfw OpenGL::GL)
    endforeach()
endif()

if(TARGET sinew::build)
    add_executable(bake_folder bake_folder.cpp)
    target_link_libraries(bake_folder PRIVATE sinew::build)
endif()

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

foreach(example play_pack third_person build_character tasks)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE sinew::anim)
endforeach()
target_compile_options(third_person PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-exceptions>)

find_package(glfw3 CONFIG QUIET)
find_package(OpenGL QUIET)
if(TARGET glfw AND TARGET OpenGL::GL)
    add_executable(draw_pack draw_pack.cpp)
    target_link_libraries(draw_pack PRIVATE sinew::anim glfw OpenGL::GL)
endif()

if(TARGET sinew::build)
    add_executable(bake_folder bake_folder.cpp)
    target_link_libraries(bake_folder PRIVATE sinew::build)
endif()

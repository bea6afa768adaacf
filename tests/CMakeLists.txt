include(GoogleTest)

# One program for each folder, so that a change relinks and reruns little.
function(sinew_test folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT sources)
        return()
    endif()
    add_executable(${folder}_tests)
    sinew_sources(${folder}_tests ${folder})
    target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock_main rapidcheck fmt::fmt
                          nlohmann_json::nlohmann_json)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

sinew_test(runtime sinew_anim hwy::hwy)
sinew_test(post sinew_build sinew_ragdoll)
sinew_test(import sinew_build sinew_stb)
sinew_test(setup sinew_build)
sinew_test(document sinew_build)
sinew_test(codec sinew_build)
sinew_test(pack sinew_build)
sinew_test(renderer sinew_renderer)
sinew_test(scene sinew_scene)
sinew_test(program sinew_build)
sinew_test(viewer sinew_viewer)
foreach(runs_sinew program_tests viewer_tests)
    if(TARGET ${runs_sinew})
        add_dependencies(${runs_sinew} sinew)
    endif()
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Layout.FoldersAndTypesKeepToTheirPlaces COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layout/check_layout.py)

# Compiled here too, so that they get the project's warnings and lint.
add_library(example_objects OBJECT)
sinew_sources(example_objects ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(example_objects PRIVATE sinew_anim glfw)

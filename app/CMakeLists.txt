sinew_program(sinew)
sinew_sources(sinew COLD FLAT commands)
target_include_directories(sinew PRIVATE ${PROJECT_SOURCE_DIR}/anim/offline)
target_link_libraries(sinew PRIVATE sinew_build CLI11::CLI11 fmt::fmt)
target_compile_definitions(sinew PRIVATE SINEW_VERSION="${PROJECT_VERSION}")
if(NOT SINEW_VIEWER)
    return()
endif()

# Scenes see only the public headers, as a game would.
add_library(sinew_crowd STATIC)
sinew_sources(sinew_crowd scene/crowd)
target_link_libraries(sinew_crowd PUBLIC sinew_renderer PRIVATE TBB::tbb)

add_library(sinew_scene STATIC)
sinew_sources(sinew_scene COLD scene/controllers scene/recording scene/scenes FLAT scene)
target_link_libraries(sinew_scene PUBLIC sinew_crowd sinew_build sinew_ragdoll PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(sinew_crowd PRIVATE sinew_scene)

add_library(sinew_viewer STATIC)
sinew_sources(sinew_viewer COLD viewer)
target_include_directories(sinew_viewer PUBLIC ${PROJECT_SOURCE_DIR}/anim/offline)
target_link_libraries(sinew_viewer PUBLIC sinew_scene sinew_imgui)

file(GLOB drawing_commands CONFIGURE_DEPENDS commands/drawing/*.cpp)
target_sources(sinew PRIVATE ${drawing_commands})
target_link_libraries(sinew PRIVATE sinew_viewer FastFloat::fast_float)
target_compile_definitions(sinew PRIVATE SINEW_DRAWS)

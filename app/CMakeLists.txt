add_library(sinew_scene STATIC)
sinew_sources(sinew_scene scene)
target_link_libraries(sinew_scene PUBLIC sinew_build sinew_ragdoll sinew_renderer
                      PRIVATE TBB::tbb nlohmann_json::nlohmann_json)

add_library(sinew_viewer STATIC)
sinew_sources(sinew_viewer viewer)
sinew_optimise_less(sinew_viewer 1)
target_include_directories(sinew_viewer PUBLIC ${PROJECT_SOURCE_DIR}/anim/offline)
target_link_libraries(sinew_viewer PUBLIC sinew_scene sinew_imgui PRIVATE Fontconfig::Fontconfig)

add_executable(sinew)
sinew_sources(sinew commands)
sinew_optimise_less(sinew 1)
target_link_libraries(sinew PRIVATE sinew_viewer CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(commands/main.cpp PROPERTIES COMPILE_DEFINITIONS SINEW_VERSION="${PROJECT_VERSION}")


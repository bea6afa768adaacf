# The shaders go into the binary as a table of raw strings.
file(GLOB shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader_files})
set(shader_table "")
foreach(shader IN LISTS shader_files)
    cmake_path(GET shader FILENAME name)
    file(READ ${shader} text)
    string(APPEND shader_table "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/shader_table.inc CONTENT "@shader_table@" @ONLY)

add_library(sinew_renderer STATIC)
sinew_sources(sinew_renderer WARM .)
target_include_directories(sinew_renderer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
target_link_libraries(sinew_renderer PUBLIC sinew_anim sinew_glad fmt::fmt
                      PRIVATE sinew_stb OpenGL::EGL Fontconfig::Fontconfig meshoptimizer::meshoptimizer)

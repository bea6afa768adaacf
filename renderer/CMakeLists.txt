add_library(sinew_renderer STATIC)
sinew_sources(sinew_renderer .)
target_link_libraries(sinew_renderer PUBLIC sinew_anim sinew_glad fmt::fmt
                      PRIVATE sinew_stb OpenGL::EGL meshoptimizer::meshoptimizer)

add_library(sinew_renderer STATIC ../anim/src/data/limits.h)
set_target_properties(sinew_renderer PROPERTIES LINKER_LANGUAGE CXX)
sinew_sources(sinew_renderer .)
target_link_libraries(sinew_renderer PUBLIC sinew_anim sinew_glad fmt::fmt
                      PRIVATE sinew_stb OpenGL::EGL meshoptimizer::meshoptimizer)

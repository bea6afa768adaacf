# Libraries whose Debian sources have no CMake build that crosses to Windows. SOURCES is where they are unpacked.
cmake_minimum_required(VERSION 3.25)
project(libraries LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
include_directories(${CMAKE_INSTALL_PREFIX}/include ${CMAKE_INSTALL_PREFIX}/include/stb)

function(install_package target package)
    install(TARGETS ${target} EXPORT ${package} INCLUDES DESTINATION include)
    install(EXPORT ${package} NAMESPACE ${package}:: FILE ${package}Config.cmake DESTINATION lib/cmake/${package})
endfunction()

file(GLOB zlib_sources ${SOURCES}/zlib/*.c)
add_library(z ${zlib_sources} ${SOURCES}/zlib/contrib/minizip/unzip.c ${SOURCES}/zlib/contrib/minizip/ioapi.c)
target_include_directories(z PRIVATE ${SOURCES}/zlib)
install(TARGETS z)
install(FILES ${SOURCES}/zlib/zlib.h ${SOURCES}/zlib/zconf.h ${SOURCES}/zlib/contrib/minizip/unzip.h
              ${SOURCES}/zlib/contrib/minizip/ioapi.h TYPE INCLUDE)
file(WRITE ${CMAKE_INSTALL_PREFIX}/lib/pkgconfig/minizip.pc "Name: minizip\nDescription:\nVersion: 1\n")

# Composing, and the UTF encodings, need none of ICU's data.
set(icu ${SOURCES}/icu/source)
file(GLOB icu_sources ${icu}/common/*.cpp)
add_library(icuuc ${icu_sources} ${icu}/stubdata/stubdata.cpp)
target_include_directories(icuuc PRIVATE ${icu}/common)
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION U_STATIC_IMPLEMENTATION UCONFIG_NO_BREAK_ITERATION
                           UCONFIG_NO_IDNA UCONFIG_NO_LEGACY_CONVERSION UCONFIG_NO_SERVICE UCONFIG_NO_FILE_IO)
install(TARGETS icuuc)
install(DIRECTORY ${icu}/common/unicode TYPE INCLUDE)

add_library(TinyGLTF ${SOURCES}/tinygltf/tiny_gltf.cpp)
target_compile_definitions(TinyGLTF PRIVATE TINYGLTF_NO_STB_IMAGE_WRITE STB_IMAGE_IMPLEMENTATION STB_IMAGE_STATIC)
install_package(TinyGLTF TinyGLTF)
install(FILES ${SOURCES}/tinygltf/tiny_gltf.h TYPE INCLUDE)

set(backends ${SOURCES}/imgui/backends)
file(GLOB imgui_sources ${SOURCES}/imgui/*.cpp)
add_library(imgui ${imgui_sources} ${backends}/imgui_impl_glfw.cpp ${backends}/imgui_impl_opengl3.cpp)
target_include_directories(imgui PRIVATE ${SOURCES}/imgui)
target_link_libraries(imgui PUBLIC imm32)
install_package(imgui imgui)
file(GLOB imgui_headers ${SOURCES}/imgui/*.h)
install(FILES ${imgui_headers} ${backends}/imgui_impl_glfw.h ${backends}/imgui_impl_opengl3.h TYPE INCLUDE)

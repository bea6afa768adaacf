include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)

# Each library is exported apart, so that a program needs only the dependencies of those it uses.
function(sinew_install_library name)
    if(NOT TARGET sinew_${name})
        return()
    endif()
    set_target_properties(sinew_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS sinew_${name} ${ARGN} EXPORT sinew-${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT sinew-${name} NAMESPACE sinew:: DESTINATION ${package_folder})
endfunction()

sinew_install_library(anim)
sinew_install_library(build sinew_stb)
sinew_install_library(ragdoll)
install(DIRECTORY anim/include/sinew TYPE INCLUDE)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/sinew-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/sinew-config.cmake ${PROJECT_BINARY_DIR}/sinew-config-version.cmake DESTINATION ${package_folder})
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(SINEW_BUILD_LIBRARY)
    install(DIRECTORY assets/character DESTINATION share/sinew)
endif()

if(SINEW_VIEWER)
    install(TARGETS sinew)
    install(FILES assets/sinew.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES assets/sinew.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)

    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The Sinew contributors")
    set(CPACK_PACKAGE_DESCRIPTION "Opens a rig and its clips as a playable character. Includes the C++ libraries.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # Loaded at run time, so dpkg-shlibdeps cannot see them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl-mesa0, libgl1-mesa-dri, fonts-inter")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libglm-dev, libhwy-dev, libassimp-dev, libfmt-dev, libbullet-dev, \
libicu-dev, libmeshoptimizer-dev, libpugixml-dev, libtinygltf-dev, liburiparser-dev, zlib1g-dev")
    include(CPack)
endif()

# Gives sinew::anim, and also sinew::build and sinew::ragdoll where their dependencies are present.
# Name either as a component to require it.
include(CMakeFindDependencyMacro)
find_dependency(glm CONFIG)
find_dependency(hwy CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/sinew-anim.cmake)

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/sinew-build.cmake)
    find_package(assimp CONFIG QUIET)
    find_package(fmt CONFIG QUIET)
    find_package(Threads QUIET)
    if(assimp_FOUND AND fmt_FOUND AND Threads_FOUND)
        include(${CMAKE_CURRENT_LIST_DIR}/sinew-build.cmake)
    endif()
endif()

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/sinew-ragdoll.cmake)
    find_package(Bullet MODULE QUIET)
    if(BULLET_FOUND)
        include(${CMAKE_CURRENT_LIST_DIR}/sinew-ragdoll.cmake)
    endif()
endif()

foreach(component IN LISTS sinew_FIND_COMPONENTS)
    if(TARGET sinew::${component})
        set(sinew_${component}_FOUND TRUE)
    elseif(sinew_FIND_REQUIRED_${component})
        set(sinew_FOUND FALSE)
        set(sinew_NOT_FOUND_MESSAGE
            "sinew::${component} is missing, or a dependency is: build needs Assimp and fmt, and ragdoll needs Bullet")
    endif()
endforeach()

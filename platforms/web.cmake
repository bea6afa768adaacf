include($ENV{EMSCRIPTEN}/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -fwasm-exceptions -sSUPPORT_LONGJMP=0")
# At -O2 the link would run Binaryen, and conda-forge's is too old for its Emscripten.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sASSERTIONS=0")
set(CMAKE_EXE_LINKER_FLAGS_RELEASE "-O1" CACHE STRING "")

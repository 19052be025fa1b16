# Builds libssaudio, shared and static, with no Python. Under pip (scikit-build-core) it builds the
# shared library and the Python extension.
cmake_minimum_required(VERSION 3.21)

set(native ${CMAKE_CURRENT_SOURCE_DIR}/ssaudio/native)
file(STRINGS ${native}/include/ssaudio.h version REGEX "SSA_VERSION_MAJOR =")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(ssaudio VERSION ${version} DESCRIPTION "A game-audio mixer" LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

file(GLOB sources CONFIGURE_DEPENDS
  ${native}/audio/*.c ${native}/control/*.c ${native}/dsp/*.c ${native}/kernels/*.c
  ${native}/model/*.c)

if(MSVC)
  add_compile_options(/experimental:c11atomics)
  set(core_options /W3)
  if(CMAKE_C_COMPILER_ARCHITECTURE_ID STREQUAL x64) # other compilers read kernels/target.h
    set_source_files_properties(${native}/kernels/avx2.c PROPERTIES COMPILE_OPTIONS /arch:AVX2)
    set_source_files_properties(${native}/kernels/avx512.c PROPERTIES COMPILE_OPTIONS /arch:AVX512)
  endif()
else()
  set(core_options -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wdouble-promotion
    -fno-math-errno -fno-trapping-math -ffp-contract=off)
endif()

# Each kind compiles the sources itself, so that a game's own library never re-exports ours.
function(add_core name kind)
  add_library(${name} ${kind} ${sources})
  add_library(ssaudio::${name} ALIAS ${name})
  target_compile_options(${name} PRIVATE ${core_options})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${native}/include> PRIVATE ${native})
  target_link_libraries(${name} PRIVATE $<$<BOOL:${UNIX}>:m>)
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
endfunction()

add_core(ssaudio SHARED)
target_compile_definitions(ssaudio PRIVATE SSA_BUILDING_SHARED)

if(SKBUILD)
  include(cmake/wheel.cmake)
else()
  # Not in a wheel, which cannot hold the symbolic links that come with a version.
  set_target_properties(ssaudio PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  add_core(ssaudio_static STATIC)
  if(NOT MSVC) # where ssaudio.lib is the shared library's import library
    set_target_properties(ssaudio_static PROPERTIES OUTPUT_NAME ssaudio)
  endif()
  include(cmake/install.cmake)
endif()

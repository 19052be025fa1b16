# Builds libssaudio. Under pip (scikit-build-core) it also builds the Python extension.
cmake_minimum_required(VERSION 3.20)
project(ssaudio VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(native ${PROJECT_SOURCE_DIR}/ssaudio/native)
file(GLOB sources CONFIGURE_DEPENDS
  ${native}/audio/*.c ${native}/control/*.c ${native}/dsp/*.c ${native}/kernels/*.c
  ${native}/model/*.c)

if(MSVC)
  add_compile_options(/experimental:c11atomics)
  set(core_options /W3)
  set(avx2_options /arch:AVX2)
  set(avx512_options /arch:AVX512)
else()
  set(core_options -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wdouble-promotion
    -fno-math-errno -fno-trapping-math -ffp-contract=off)
  set(avx2_options -mavx2 -mfma)
  set(avx512_options -mavx512f -mavx512dq -mavx512vl -mfma)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_source_files_properties(${native}/kernels/avx2.c
    PROPERTIES COMPILE_OPTIONS "${avx2_options}")
  set_source_files_properties(${native}/kernels/avx512.c
    PROPERTIES COMPILE_OPTIONS "${avx512_options}")
endif()

add_library(ssaudio SHARED ${sources})
target_compile_definitions(ssaudio PRIVATE SSA_BUILDING_SHARED)
target_compile_options(ssaudio PRIVATE ${core_options})
target_include_directories(ssaudio PUBLIC ${native}/include PRIVATE ${native})
target_link_libraries(ssaudio PRIVATE $<$<BOOL:${UNIX}>:m>)
set_target_properties(ssaudio PROPERTIES C_VISIBILITY_PRESET hidden)

if(SKBUILD)
  add_subdirectory(${native}/python)
endif()

# The core's own tests, built with the core's own flags. test_native.py has each toolchain's options.
cmake_minimum_required(VERSION 3.20)
project(ssaudio_tests LANGUAGES C)

option(FUZZER "Also build the libFuzzer harness, which needs clang" OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
add_subdirectory(../.. core EXCLUDE_FROM_ALL)

add_library(support OBJECT support.c script.c)
target_include_directories(support PUBLIC ../../ssaudio/native/include)
target_compile_options(support PUBLIC -Wall -Wextra -Wpedantic -Wshadow)
add_dependencies(support ssaudio)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # The library's very objects, linked so that support.c sees each allocation.
  target_link_libraries(support PUBLIC $<TARGET_OBJECTS:ssaudio> m pthread)
  target_link_options(support PUBLIC LINKER:--wrap=malloc,--wrap=calloc,--wrap=free)
else()
  target_link_libraries(support PUBLIC ssaudio)
endif()

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
add_executable(core_tests main.c ${tests})
target_link_libraries(core_tests PRIVATE support)

if(FUZZER)
  add_executable(fuzzer fuzzer.c)
  target_link_libraries(fuzzer PRIVATE support -fsanitize=fuzzer)
endif()

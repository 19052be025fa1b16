# A game's own project, which knows only the installed package.
cmake_minimum_required(VERSION 3.21)
project(game C)
find_package(ssaudio 0.1 REQUIRED)

foreach(library ssaudio ssaudio_static)
  add_executable(with_${library} ../../../bindings/c/warp_flight.c)
  target_link_libraries(with_${library} PRIVATE ssaudio::${library} m)
endforeach()

# The world library is tied to one Python, so a wheel carries its sources, for `ssaudio world`.
find_package(Python REQUIRED COMPONENTS Interpreter)

add_custom_command(
  OUTPUT bridge.c
  COMMAND Python::Interpreter -m cffi.gen_src exec-python
          ${CMAKE_CURRENT_SOURCE_DIR}/build_ffi.py bridge.c
  DEPENDS build_ffi.py bridge.h ssaudio_world.h ${native}/include/ssaudio.h)
add_custom_target(world_bridge ALL DEPENDS bridge.c)

install(FILES ssaudio_world.h DESTINATION _ssaudio/include)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bridge.c bridge.h exports.map interpreter.c interpreter.h
  world.c DESTINATION _ssaudio/world)

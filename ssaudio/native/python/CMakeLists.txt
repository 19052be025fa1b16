# The package _ssaudio: the cffi extension, beside the one shared core that it links to.
file(GLOB headers CONFIGURE_DEPENDS *.h)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_custom_command(
  OUTPUT core.c
  COMMAND Python::Interpreter -m cffi.gen_src exec-python
          ${CMAKE_CURRENT_SOURCE_DIR}/build_ffi.py core.c
  DEPENDS build_ffi.py ${headers} ${native}/include/ssaudio.h)

add_extension(core ${CMAKE_CURRENT_BINARY_DIR}/core.c ${sources})
target_link_libraries(core PRIVATE ssaudio)

install(TARGETS ssaudio DESTINATION _ssaudio)
install(FILES ${native}/include/ssaudio.h DESTINATION _ssaudio/include)

# The package _ssaudio: the cffi extension, beside the one shared core that it links to.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})

file(GLOB headers CONFIGURE_DEPENDS *.h)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_custom_command(
  OUTPUT core.c
  COMMAND Python::Interpreter -m cffi.gen_src exec-python
          ${CMAKE_CURRENT_SOURCE_DIR}/build_ffi.py core.c
  DEPENDS build_ffi.py ${headers} ${native}/include/ssaudio.h)

python_add_library(core MODULE WITH_SOABI USE_SABI ${SKBUILD_SABI_VERSION}
  ${CMAKE_CURRENT_BINARY_DIR}/core.c ${sources})
target_include_directories(core PRIVATE .)
target_link_libraries(core PRIVATE ssaudio)
set_target_properties(core PROPERTIES INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)

install(TARGETS core ssaudio DESTINATION _ssaudio)
install(FILES ${native}/include/ssaudio.h DESTINATION _ssaudio/include)

# The world library, which `ssaudio world` copies out, and the extension that answers its calls.
set(generated ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT bridge.c links.c links.h exports.def exports.list
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/build_ffi.py
  DEPENDS build_ffi.py start.py bridge.h ssaudio_world.h ${native}/include/ssaudio.h)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ssaudio_world SHARED ${sources} ${generated}/links.c)
target_include_directories(ssaudio_world PRIVATE .)
target_link_libraries(ssaudio_world PRIVATE ssaudio ${CMAKE_DL_LIBS})
if(WIN32)
  target_sources(ssaudio_world PRIVATE ${generated}/exports.def)
elseif(APPLE)
  target_link_options(ssaudio_world PRIVATE LINKER:-exported_symbols_list,${generated}/exports.list)
else()
  target_link_options(ssaudio_world PRIVATE
    -pthread LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # So that a program which is linked to it by its path finds it there.
  set_target_properties(ssaudio_world PROPERTIES NO_SONAME ON)
endif()

add_extension(bridge ${generated}/bridge.c)
target_include_directories(bridge PRIVATE ${native}/include)
set_target_properties(bridge PROPERTIES C_VISIBILITY_PRESET hidden)
add_dependencies(bridge ssaudio_world) # or both would run the generator at once

install(TARGETS ssaudio_world DESTINATION _ssaudio)
install(FILES ssaudio_world.h DESTINATION _ssaudio/include)

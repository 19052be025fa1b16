# What a wheel holds beside the Python source: the package _ssaudio.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})

# Each library finds the core in its own folder.
set(CMAKE_INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

function(add_extension name)
  if(SKBUILD_SABI_VERSION)
    python_add_library(${name} MODULE WITH_SOABI USE_SABI ${SKBUILD_SABI_VERSION} ${ARGN})
  else() # free-threaded Python, which has no stable ABI
    python_add_library(${name} MODULE WITH_SOABI ${ARGN})
    target_compile_definitions(${name} PRIVATE _CFFI_NO_LIMITED_API)
  endif()
  target_include_directories(${name} PRIVATE .)
  install(TARGETS ${name} DESTINATION _ssaudio)
endfunction()

add_subdirectory(${native}/python)
add_subdirectory(bindings/world)

# On Windows they have one name whatever the compiler, and need no runtime that a player may lack.
if(WIN32)
  set_target_properties(ssaudio ssaudio_world PROPERTIES
    PREFIX "" MSVC_RUNTIME_LIBRARY MultiThreaded)
endif()

file(GLOB lua CONFIGURE_DEPENDS bindings/lua/ssaudio*.lua)
file(GLOB csharp CONFIGURE_DEPENDS bindings/csharp/Ssaudio*.cs)
install(FILES ${lua} DESTINATION _ssaudio/lua)
install(FILES ${csharp} DESTINATION _ssaudio/csharp)

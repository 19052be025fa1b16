/* Lets the functions between BEGIN_TARGET and END_TARGET use more of the instruction set.
 * Compiler flags could not: one command may compile a file for both kinds of Mac. */
#ifndef SSA_TARGET_H
#define SSA_TARGET_H

#include <immintrin.h> /* first, since its functions name their own targets */
#include <string.h>

#define PRAGMA(text) _Pragma(#text)

#if defined(__clang__)
#define BEGIN_TARGET(sets)                                                                         \
    PRAGMA(clang attribute push(__attribute__((target(sets))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
#define BEGIN_TARGET(sets) PRAGMA(GCC target(sets))
#define END_TARGET
#else /* MSVC takes any intrinsic anywhere */
#define BEGIN_TARGET(sets)
#define END_TARGET
#endif

#endif

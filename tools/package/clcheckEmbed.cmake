# Run with -P by clcheck_add_kernels: writes the file INPUT as the C header INPUT.h.

cmake_path(GET INPUT FILENAME file)
string(MAKE_C_IDENTIFIER "${file}" name)
file(SIZE "${INPUT}" size)
file(READ "${INPUT}" bytes HEX)
string(REPEAT . 24 row)
string(REGEX REPLACE "(${row})" "\\1\n" bytes "${bytes}00")
# Each type is the one that the OpenCL API takes.
if(IS_SOURCE)
  set(type char)
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${bytes}")
else()
  set(type "unsigned char")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
endif()
file(WRITE "${INPUT}.h.tmp" "/* Written by clcheck. The size leaves out the final NUL. */
#pragma once
#include <stddef.h>
static const size_t ${name}_size = ${size};
static const ${type} ${name}[] = {
${bytes}
};
")
file(RENAME "${INPUT}.h.tmp" "${INPUT}.h")

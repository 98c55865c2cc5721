# Warnings, and what keeps a build against Clang's headers short.

add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  -ffunction-sections -fdata-sections $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # libstdc++ 12's std::stable_sort uses a function that it deprecates itself.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(CLCHECK_WERROR)
  add_compile_options(-Werror)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

if(CLCHECK_SANITIZE)
  # A module is loaded by programs that have no sanitizer's run time.
  set(is_module "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>")
  add_compile_options(-O1 -gline-tables-only -fsanitize=undefined -fno-sanitize=vptr
    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
    "$<IF:${is_module},-fsanitize-trap=all,-fsanitize=address$<COMMA>fuzzer-no-link>")
  add_link_options("$<$<NOT:${is_module}>:-fsanitize=address$<COMMA>undefined>")
endif()

find_program(CLCHECK_LLD ld.lld PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(CLCHECK_LLD AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(--ld-path=${CLCHECK_LLD})
endif()

find_program(CLCHECK_CCACHE ccache)
if(CLCHECK_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache gives up on precompiled headers without these two settings.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${CLCHECK_CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

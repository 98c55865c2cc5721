find_program(CLCHECK_TBLGEN llvm-tblgen PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(NOT CLCHECK_TBLGEN)
  clcheck_missing("LLVM 22's llvm-tblgen" llvm-22)
endif()
set(table ${PROJECT_BINARY_DIR}/generated/Options.inc)
add_custom_command(OUTPUT ${table}
  COMMAND ${CLCHECK_TBLGEN} -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
    ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o ${table}
  DEPENDS Options.td VERBATIM)

add_executable(clcheck Compile.cpp Main.cpp Options.cpp ${table})
target_link_libraries(clcheck PRIVATE clcheck-rules)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS CLCHECK_VERSION="${PROJECT_VERSION}")
# Relocating Clang's tables would be a large part of a small kernel's run time.
target_link_options(clcheck PRIVATE -no-pie)
add_dependencies(clcheck clcheck-backend clcheck-driver clcheck-layer)
install(TARGETS clcheck EXPORT clcheckTargets)

# Host code needs Clang's own headers, such as stddef.h and the intrinsics.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clcheck)
file(CREATE_LINK ${CLCHECK_CLANG_RESOURCE_INCLUDE_DIR} ${PROJECT_BINARY_DIR}/lib/clcheck/include
  SYMBOLIC)
file(REAL_PATH ${CLCHECK_CLANG_RESOURCE_INCLUDE_DIR} clang_headers)
install(DIRECTORY ${clang_headers}/ DESTINATION ${CLCHECK_HELPER_DIR}/include
  REGEX "cuda|hip|hlsl|opencl|openmp|offload|fuzzer|hexagon" EXCLUDE)

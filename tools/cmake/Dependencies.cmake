# Finds Clang, LLVM, Z3 and the OpenCL headers, and defines clcheck::llvm,
# clcheck::clang, clcheck::z3 and clcheck::opencl-headers.

function(clcheck_missing what package)
  message(FATAL_ERROR
    "clcheck needs ${what}, which was not found. On Debian and Ubuntu, install "
    "${package}; elsewhere, add its prefix to CMAKE_PREFIX_PATH.")
endfunction()

find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  clcheck_missing("LLVM 22" llvm-22-dev)
endif()

find_path(CLCHECK_CLANG_INCLUDE_DIR clang/Frontend/CompilerInstance.h
  HINTS ${LLVM_INCLUDE_DIRS})
if(NOT CLCHECK_CLANG_INCLUDE_DIR)
  clcheck_missing("Clang 22's headers" libclang-22-dev)
endif()

find_path(CLCHECK_CLANG_RESOURCE_INCLUDE_DIR opencl-c-base.h
  PATHS ${LLVM_LIBRARY_DIR} ${LLVM_INSTALL_PREFIX}/lib /usr/lib
  PATH_SUFFIXES clang/22/include NO_DEFAULT_PATH)
if(NOT CLCHECK_CLANG_RESOURCE_INCLUDE_DIR)
  clcheck_missing("Clang 22's opencl-c-base.h" libclang-common-22-dev)
endif()

find_path(CLCHECK_OPENCL_INCLUDE_DIR CL/cl_icd.h)
if(NOT CLCHECK_OPENCL_INCLUDE_DIR)
  clcheck_missing("the Khronos OpenCL headers" opencl-c-headers)
endif()
add_library(clcheck::opencl-headers INTERFACE IMPORTED)
target_include_directories(clcheck::opencl-headers INTERFACE ${CLCHECK_OPENCL_INCLUDE_DIR})
target_compile_definitions(clcheck::opencl-headers INTERFACE CL_TARGET_OPENCL_VERSION=300)

# The API's functions are the members of the loader's dispatch table.
file(READ ${CLCHECK_OPENCL_INCLUDE_DIR}/CL/cl_icd.h table)
string(REGEX REPLACE ".*struct _cl_icd_dispatch {" "" table "${table}")
string(REGEX MATCHALL "[ *]cl[A-Z][A-Za-z0-9]*;" members "${table}")
list(FILTER members INCLUDE REGEX cl)
list(TRANSFORM members REPLACE "^.(.*)$" "CLCHECK_API(\\1)\n")
list(REMOVE_DUPLICATES members)
list(JOIN members "" members)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/ApiFunctions.inc CONTENT "${members}")

# Z3 is opened when a proof first needs it: loading it takes as long as checking
# a small kernel.
find_path(CLCHECK_Z3_INCLUDE_DIR z3.h PATH_SUFFIXES z3)
find_library(CLCHECK_Z3_LIBRARY z3)
if(NOT CLCHECK_Z3_INCLUDE_DIR OR NOT CLCHECK_Z3_LIBRARY)
  clcheck_missing("Z3" libz3-dev)
endif()
file(REAL_PATH ${CLCHECK_Z3_LIBRARY} z3_path)
add_library(clcheck::z3 INTERFACE IMPORTED)
target_include_directories(clcheck::z3 INTERFACE ${CLCHECK_Z3_INCLUDE_DIR})
target_link_libraries(clcheck::z3 INTERFACE ${CMAKE_DL_LIBS})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/Z3Path.inc CONTENT "\"${z3_path}\"\n")

# Clang's own CMake package ties its archives to the shared LLVM, whose loading
# takes longer than checking a small kernel. So the archives are named here.
set(clang_archives)
foreach(name Tooling CodeGen Frontend Driver Options Parse Serialization Sema APINotes
    AnalysisLifetimeSafety Analysis Edit ASTMatchers AST Lex Basic Support)
  find_library(CLCHECK_CLANG_${name} libclang${name}.a
    PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
  list(APPEND clang_archives ${CLCHECK_CLANG_${name}})
endforeach()

add_library(clcheck::llvm INTERFACE IMPORTED)
add_library(clcheck::clang INTERFACE IMPORTED)
target_include_directories(clcheck::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(clcheck::clang INTERFACE ${CLCHECK_CLANG_INCLUDE_DIR})

if(NOT clang_archives MATCHES "NOTFOUND" AND EXISTS ${LLVM_LIBRARY_DIR}/libLLVMCore.a)
  # Clang's optimiser and back ends are never called; --gc-sections drops the
  # code that refers to them, so their libraries need not be linked.
  llvm_map_components_to_libnames(llvm_archives
    Analysis BitWriter Core Coverage FrontendDriver FrontendHLSL FrontendOpenMP Option
    ScalarOpts Support SupportLSP TargetParser TransformUtils WindowsDriver)
  target_link_libraries(clcheck::llvm INTERFACE ${llvm_archives})
  list(JOIN clang_archives "," clang_group)
  target_link_libraries(clcheck::clang INTERFACE
    "$<LINK_GROUP:RESCAN,${clang_group}>" clcheck::llvm)
else()
  find_library(CLCHECK_CLANG_SHARED NAMES clang-cpp libclang-cpp.so.22.1
    PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
  if(NOT CLCHECK_CLANG_SHARED)
    clcheck_missing("Clang 22's libraries" libclang-22-dev)
  endif()
  message(STATUS "No static Clang libraries: linking the shared ones, which start slower")
  target_link_libraries(clcheck::llvm INTERFACE LLVM)
  target_link_libraries(clcheck::clang INTERFACE ${CLCHECK_CLANG_SHARED} clcheck::llvm)
endif()

# Sources fall into three libraries by the headers that they need, so that each
# kind shares one precompiled header and only clcheck-ast pays for Clang's.

function(clcheck_library name precompiled)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(${name} SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated)
  target_precompile_headers(${name} PRIVATE ${precompiled})
  # Nothing generated comes from a dependency, so all three compile at once.
  set_target_properties(${name} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
endfunction()

set(support_headers
  <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>
  <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h> <map> <set>)
set(ir_headers ${support_headers}
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/PostDominators.h> <llvm/IR/ConstantRange.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h> <llvm/IR/PatternMatch.h>)
set(ast_headers ${support_headers}
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/AST/ExprCXX.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)

clcheck_library(clcheck-base "${support_headers}"
  Support/*.cpp Core/*.cpp Device/*.cpp Output/*.cpp Project/*.cpp Record/*.cpp Solver/*.cpp
  Frontend/Scan/*.cpp)
clcheck_library(clcheck-ir "${ir_headers}"
  Analysis/Facts/*.cpp Analysis/Kernel/*.cpp Analysis/Policy/*.cpp Analysis/Proof/*.cpp
  Analysis/Simulation/*.cpp Analysis/Witness/*.cpp Frontend/IR/*.cpp)
clcheck_library(clcheck-ast "${ast_headers}"
  Frontend/*.cpp Frontend/Strings/*.cpp Analysis/Host/*.cpp Analysis/Host/Execution/*.cpp
  Analysis/Source/*.cpp Init/*.cpp Lint/*.cpp Offline/Frontend/*.cpp Session/*.cpp Server/*.cpp
  Server/Clang/*.cpp)
# Named as a system folder, /usr/include would come before the C++ library's.
if(NOT CLCHECK_OPENCL_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  set_source_files_properties(Analysis/Host/InfoTypes.cpp PROPERTIES
    INCLUDE_DIRECTORIES ${CLCHECK_OPENCL_INCLUDE_DIR})
endif()
target_link_libraries(clcheck-base PUBLIC clcheck::clang PRIVATE clcheck::z3)
target_link_libraries(clcheck-ir PUBLIC clcheck-base)
target_link_libraries(clcheck-ast PUBLIC clcheck-ir)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/rules/*.md)
clcheck_embed(${PROJECT_BINARY_DIR}/generated/RulePages.inc ${pages})
target_sources(clcheck-base PRIVATE ${PROJECT_BINARY_DIR}/generated/RulePages.inc)

file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/*.json)
clcheck_embed(${PROJECT_BINARY_DIR}/generated/Profiles.inc ${profiles})
target_sources(clcheck-base PRIVATE ${PROJECT_BINARY_DIR}/generated/Profiles.inc)

clcheck_embed(${PROJECT_BINARY_DIR}/generated/BuiltinHeaders.inc
  ${CLCHECK_CLANG_RESOURCE_INCLUDE_DIR}/opencl-c-base.h
  ${CLCHECK_CLANG_RESOURCE_INCLUDE_DIR}/opencl-c.h
  ${CMAKE_CURRENT_SOURCE_DIR}/Frontend/khronos-extensions.clh
  ${CMAKE_CURRENT_SOURCE_DIR}/Frontend/vendor-extensions.clh)
target_sources(clcheck-ast PRIVATE ${PROJECT_BINARY_DIR}/generated/BuiltinHeaders.inc)

add_subdirectory(Offline)

# An object library, so that the linker keeps each rule's registration.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(clcheck-rules OBJECT ${sources})
target_link_libraries(clcheck-rules PUBLIC clcheck-ast)
target_precompile_headers(clcheck-rules REUSE_FROM clcheck-ast)

# It is loaded into other people's programs, so it brings and exports nothing.
add_library(clcheck-layer MODULE Hooks.cpp Journal.cpp Layer.cpp Stopwatch.cpp Tracker.cpp
  ../clcheck-driver/DeviceQuery.cpp)
target_include_directories(clcheck-layer PRIVATE
  ${PROJECT_SOURCE_DIR}/lib ../clcheck-driver ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(clcheck-layer PRIVATE clcheck::opencl-headers)
target_link_options(clcheck-layer PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(clcheck-layer PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clcheck)
install(TARGETS clcheck-layer DESTINATION ${CLCHECK_HELPER_DIR})

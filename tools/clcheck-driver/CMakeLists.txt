# No LLVM, and no shared C++ library: drivers bring their own versions of both.
find_package(Threads REQUIRED)
add_executable(clcheck-driver Main.cpp Api.cpp Build.cpp DeviceQuery.cpp Inventory.cpp)
target_include_directories(clcheck-driver PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(clcheck-driver PRIVATE
  clcheck::opencl-headers Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(clcheck-driver PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
install(TARGETS clcheck-driver)

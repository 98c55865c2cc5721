#!/usr/bin/env bash
# installed.sh PREFIX does the main job with nothing but what is installed there.
set -euo pipefail
prefix=$(realpath "$1")
examples=$prefix/share/doc/clcheck/docs/examples
export PATH=$prefix/bin:/usr/bin:/bin

if ldd "$prefix"/bin/clcheck* | grep -iE 'lib(llvm|clang)'; then exit 1; fi
clcheck --no-cache "$examples/blur.cl" | grep 'no findings in .* of 1 file; built on'
(clcheck --no-build "$examples/blur-racy.cl" || test $? = 1) | grep -F '[data-race]'
for target in spirv64 sm_90 gfx1100; do
  clcheck compile --target=$target "$examples/blur.cl" -o - | grep -ac blur
done
clcheck --no-build --no-cache --contracts "$examples/blur.cl" | grep -F 'local_size(0) <= 64'
clcheck explain data-race | grep '## Good'

project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
printf '#include <CL/cl.h>\nvoid f(void) { cl_event e; clWaitForEvents(1, &e); }\n' >"$project/host.c"
(clcheck "$project/host.c" || test $? = 1) | grep -F '[host-unset-handle]'
printf '#include <vector>\nint clFinish;\n' >"$project/host.cpp"
clcheck --fail-on=gap "$project/host.cpp"
(clcheck record --log-calls -- clinfo -l 2>&1 || test $? = 2) | grep -c '^clGetDeviceIDs('
cat >"$project/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.21)
project(example NONE)
find_package(clcheck REQUIRED)
clcheck_add_kernels(kernels NO_BUILD SOURCES "$examples/blur.cl")
END
cmake -S "$project" -B "$project/build"
cmake --build "$project/build" | grep 'no findings'

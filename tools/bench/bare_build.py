"""bare_build.py FOLDER OPTIONS builds each .cl file on PoCL, as clcheck-driver would."""

import ctypes
import os
import sys
import tempfile
from ctypes import byref, c_char_p, c_size_t, c_uint, c_void_p
from pathlib import Path

PLATFORM_NAME = 0x902
ALL_DEVICES = ctypes.c_uint64(0xFFFFFFFF)
BUILD_LOG = 0x1183

cl = ctypes.CDLL("libOpenCL.so.1")
cl.clCreateContext.restype = cl.clCreateProgramWithSource.restype = c_void_p
text = ctypes.create_string_buffer(1 << 20)


def pocl_device() -> c_void_p:
    platforms, count, device = (c_void_p * 16)(), c_uint(), c_void_p()
    cl.clGetPlatformIDs(len(platforms), platforms, byref(count))
    for platform in map(c_void_p, platforms[: count.value]):
        cl.clGetPlatformInfo(platform, PLATFORM_NAME, c_size_t(len(text)), text, None)
        if b"Portable" in text.value:
            cl.clGetDeviceIDs(platform, ALL_DEVICES, 1, byref(device), None)
    if not device:
        print("PoCL is missing", file=sys.stderr)
        sys.exit(2)
    return device


def build_all(folder: Path, options: str) -> None:
    device = pocl_device()
    context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    for file in sorted(folder.glob("*.cl")):
        source = c_char_p(file.read_bytes())
        program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(source), None, None))
        status = cl.clBuildProgram(program, 1, byref(device), options.encode(), None, None)
        cl.clGetProgramBuildInfo(program, device, BUILD_LOG, c_size_t(len(text)), text, None)
        if status:
            print(text.value.decode(), file=sys.stderr)
            sys.exit(2)
        kernels, count = (c_void_p * 1024)(), c_uint()
        cl.clCreateKernelsInProgram(program, len(kernels), kernels, byref(count))
        for kernel in kernels[: count.value]:
            cl.clReleaseKernel(c_void_p(kernel))
        cl.clReleaseProgram(program)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["POCL_CACHE_DIR"]:
        build_all(Path(sys.argv[1]), sys.argv[2])

"""Just enough of the OpenCL API to build or load a program and run its kernels."""

import ctypes as c
import subprocess
from pathlib import Path

api = c.CDLL("libOpenCL.so.1")
CL_DEVICE_TYPE_ALL, CL_PLATFORM_NAME, CL_PROGRAM_BUILD_LOG = 0xFFFFFFFF, 0x902, 0x1183
CL_MEM_COPY_HOST_PTR = 32


def call(name, *arguments):
    status = getattr(api, name)(*arguments)
    assert status == 0, f"{name} returned {status}"


def create(name, *arguments):
    function, status = getattr(api, name), c.c_int()
    function.restype = c.c_void_p
    handle = function(*arguments, c.byref(status))
    assert status.value == 0, f"{name} returned {status.value}"
    return c.c_void_p(handle)


def sizes(values):
    return (c.c_size_t * len(values))(*values) if values else None


def compiled(source, target, binary=None):
    """What clcheck compiles for the target, or the file that it has been written to before."""
    if binary:
        return Path(binary).read_bytes()
    command = ["clcheck", "compile", f"--target={target}", "-", "-o", "-"]
    return subprocess.run(command, input=source.encode(), stdout=-1, check=True).stdout


class Image:
    """Its pixels are a ctypes array. The last size of an array of images counts them."""

    TYPES = {"2d": 0x10F1, "3d": 0x10F2, "2d_array": 0x10F3, "1d": 0x10F4, "1d_array": 0x10F5}

    def __init__(self, kind, size, order, channel_type, pixels):
        self.size, self.pixels = list(size) + [1] * (3 - len(size)), pixels
        self.format = (c.c_uint * 2)(order, channel_type)
        extent = size[:-1] if kind.endswith("array") else size
        layers = size[-1] if kind.endswith("array") else 0
        self.description = (c.c_size_t * 9)(
            self.TYPES[kind], *extent, *[0] * (3 - len(extent)), layers
        )


class Device:
    """The first device of the first platform whose name holds the text."""

    def __init__(self, platform_name):
        platforms, count, name = (c.c_void_p * 16)(), c.c_uint(), c.create_string_buffer(256)
        call("clGetPlatformIDs", 16, platforms, c.byref(count))
        for platform in map(c.c_void_p, platforms[: count.value]):
            call("clGetPlatformInfo", platform, CL_PLATFORM_NAME, c.c_size_t(256), name, None)
            if platform_name in name.value.decode():
                break
        else:
            raise LookupError(f"no platform is called {platform_name}")
        self.id = c.c_void_p()
        call("clGetDeviceIDs", platform, c.c_ulong(CL_DEVICE_TYPE_ALL), 1, c.byref(self.id), None)
        self.context = create("clCreateContext", None, 1, c.byref(self.id), None, None)
        self.queue = create("clCreateCommandQueue", self.context, self.id, c.c_ulong(0))

    def build(self, program):
        if api.clBuildProgram(program, 1, c.byref(self.id), b"", None, None):
            log = c.create_string_buffer(1 << 20)
            api.clGetProgramBuildInfo(
                program, self.id, CL_PROGRAM_BUILD_LOG, c.c_size_t(len(log)), log, None
            )
            raise RuntimeError(log.value.decode())
        return program

    def from_source(self, text):
        strings = c.byref(c.c_char_p(text))
        return self.build(create("clCreateProgramWithSource", self.context, 1, strings, None))

    def from_binary(self, data):
        arguments = 1, c.byref(self.id), sizes([len(data)]), c.byref(c.c_char_p(data)), None
        return self.build(create("clCreateProgramWithBinary", self.context, *arguments))

    def from_il(self, data):
        length = c.c_size_t(len(data))
        return self.build(create("clCreateProgramWithIL", self.context, data, length))

    def run(self, program, name, arguments, size, group=None, offset=None):
        """Images and ctypes arrays (buffers) are read back. An int is a size of local memory."""
        kernel, buffers = create("clCreateKernel", program, name.encode()), []
        images = []
        for index, value in enumerate(arguments):
            if isinstance(value, int):
                call("clSetKernelArg", kernel, index, c.c_size_t(value), None)
                continue
            if isinstance(value, Image):
                shape = c.c_ulong(CL_MEM_COPY_HOST_PTR), value.format, value.description
                images.append((create("clCreateImage", self.context, *shape, value.pixels), value))
                value = images[-1][0]
            elif isinstance(value, c.Array):
                flags, length = c.c_ulong(CL_MEM_COPY_HOST_PTR), c.c_size_t(c.sizeof(value))
                buffer = create("clCreateBuffer", self.context, flags, length, value)
                buffers.append((buffer, value))
                value = buffer
            call("clSetKernelArg", kernel, index, c.c_size_t(c.sizeof(value)), c.byref(value))
        shape = len(size), sizes(offset), sizes(size), sizes(group)
        call("clEnqueueNDRangeKernel", self.queue, kernel, *shape, 0, None, None)
        for buffer, array in buffers:
            whole = c.c_size_t(0), c.c_size_t(c.sizeof(array))
            call("clEnqueueReadBuffer", self.queue, buffer, 1, *whole, array, 0, None, None)
        for handle, image in images:
            whole = sizes([0, 0, 0]), sizes(image.size), c.c_size_t(0), c.c_size_t(0)
            call("clEnqueueReadImage", self.queue, handle, 1, *whole, image.pixels, 0, None, None)
        call("clFinish", self.queue)

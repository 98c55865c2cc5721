"""images.py PLATFORM TARGET [BINARY]: clcheck's binary reads and writes images, and prints, as
the driver's build does. With --source, it prints the kernels.

CI only compiles them. With an NVIDIA GPU, run it as 'images.py NVIDIA sm_90'.
"""

import ctypes as c
import itertools
import math
import os
import random
import sys
import tempfile

from opencl import Device, Image, api, compiled, create

MODES = {"NONE": 0x1130, "CLAMP_TO_EDGE": 0x1131, "CLAMP": 0x1132, "REPEAT": 0x1133,
         "MIRRORED_REPEAT": 0x1134}  # fmt: skip
FILTERS = {"NEAREST": 0x1140, "LINEAR": 0x1141}
# Only normalised coordinates can repeat.
SAMPLERS = [
    (normal, mode, kind)
    for normal, mode, kind in itertools.product((0, 1), MODES, FILTERS)
    if normal or "REPEAT" not in mode
]
# The sizes, and the lanes of a coordinate.
KINDS = {"1d": ([9], "x"), "2d": ([8, 6], "xy"), "3d": ([8, 6, 5], "xyzw"),
         "1d_array": ([8, 3], "xy"), "2d_array": ([8, 6, 3], "xyzw")}  # fmt: skip
ORDERS = {"R": (0x10B0, 1), "A": (0x10B1, 1), "RG": (0x10B2, 2), "RA": (0x10B3, 2),
          "RGBA": (0x10B5, 4), "BGRA": (0x10B6, 4), "ARGB": (0x10B7, 4)}  # fmt: skip
# The suffix of the functions, and an element.
TYPES = {0x10D2: ("f", c.c_ubyte), 0x10DE: ("f", c.c_float), 0x10D8: ("i", c.c_short),
         0x10DA: ("ui", c.c_ubyte), 0x10DC: ("ui", c.c_uint)}  # fmt: skip
LANE_TYPES = {"f": "float", "i": "int", "ui": "uint"}

SOURCE = """#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define ID (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)
kernel void print(int n) {
  printf("%d %5.2f %ld %s %c|", n, n / 4.0f, (long)n << 40, "text", 'x');
  printf("%v4hlf %v2hhd %v3ld|", (float4)(1, 2, 3, n), (char2)(n, -1), (long3)(n, 2, 3));
  printf("end\\n");
}
"""
for number, (normal, mode, kind) in enumerate(SAMPLERS):
    flags = f"CLK_NORMALIZED_COORDS_{'TRUE' if normal else 'FALSE'} | CLK_FILTER_{kind}"
    SOURCE += f"constant sampler_t sampler{number} = {flags} | CLK_ADDRESS_{mode};\n"
for kind, (_, lanes) in KINDS.items():
    image = f"image{kind}_t"
    SOURCE += f"""
float4 fetch_{kind}(read_only {image} image, sampler_t sampler, float4 at) {{
  return read_imagef(image, sampler, at.{lanes});
}}
"""
    # A kernel may not read one image with both kinds of coordinates.
    for normal in 0, 1:
        cases = "".join(
            f"case {n}: fixed = fetch_{kind}(image, sampler{n}, at); break;\n"
            for n, sampler in enumerate(SAMPLERS)
            if sampler[0] == normal
        )
        SOURCE += f"""
kernel void sample{normal}_{kind}(read_only {image} image, sampler_t given, int number,
                                  global const float4 *places, global float8 *out) {{
  float4 at = places[get_global_id(0)], fixed = 0;
  switch (number) {{ {cases} }}
  out[get_global_id(0)] = (float8)(fixed, fetch_{kind}(image, given, at));
}}
"""
    for suffix, lane in LANE_TYPES.items():
        SOURCE += f"""
kernel void copy{suffix}_{kind}(read_only {image} in, write_only {image} out,
                                global {lane}4 *seen, global int4 *sizes) {{
  {lane}4 color = read_image{suffix}(in, ID.{lanes});
  seen[(ID.z * get_global_size(1) + ID.y) * get_global_size(0) + ID.x] = color;
  write_image{suffix}(out, ID.{lanes}, color.wzyx);
  if (all(ID == 0))
    *sizes = (int4)(get_image_width(in), get_image_width(out), get_image_channel_order(in),
                    get_image_channel_data_type(out));
}}
"""


def pixels(element, count):
    draw = random.random if element is c.c_float else lambda: random.randrange(-100, 200)
    return (element * count)(*[draw() for _ in range(count)])


def formats(device, kind):
    """Those of ORDERS and TYPES that the device can read and write."""
    listed, count = (c.c_uint * 2000)(), c.c_uint()
    api.clGetSupportedImageFormats(
        device.context, c.c_ulong(1), Image.TYPES[kind], 1000, listed, c.byref(count)
    )
    pairs = set(zip(listed[: 2 * count.value : 2], listed[1 : 2 * count.value : 2]))
    return [(name, t) for name in ORDERS for t in TYPES if (ORDERS[name][0], t) in pairs]


def sampled(device, program, kind, number):
    size, (normal, mode, filter_name) = KINDS[kind][0], SAMPLERS[number]
    image = Image(kind, size, ORDERS["RGBA"][0], 0x10DE, pixels(c.c_float, 4 * math.prod(size)))
    sampler = create("clCreateSampler", device.context, normal, MODES[mode], FILTERS[filter_name])
    # With no addressing mode, a place must lie within the image.
    low, high = (0.25, 0.75) if mode == "NONE" else (-1.5, 2.5)
    scales = [1 if normal else length for length in size]
    if kind.endswith("array"):
        scales[-1] = size[-1]
    scales += [0] * (4 - len(size))
    places = (c.c_float * 1024)(*[random.uniform(low, high) * s for s in scales * 256])
    out = (c.c_float * 2048)()
    arguments = [image, sampler, c.c_int(number), places, out]
    device.run(program, f"sample{normal}_{kind}", arguments, [256])
    assert any(out), "the kernel did not run"
    return bytes(out)


def copied(device, program, kind, order, channel_type):
    size, (suffix, element) = KINDS[kind][0], TYPES[channel_type]
    code, channels = ORDERS[order]
    count = math.prod(size)
    source = Image(kind, size, code, channel_type, pixels(element, count * channels))
    target = Image(kind, size, code, channel_type, pixels(element, count * channels))
    before = bytes(target.pixels)
    seen, answers = (c.c_uint * (4 * count))(), (c.c_int * 4)()
    device.run(program, f"copy{suffix}_{kind}", [source, target, seen, answers], size)
    assert list(answers) == [size[0], size[0], code, channel_type], list(answers)
    assert bytes(target.pixels) != before, "nothing was written"
    return bytes(seen), bytes(target.pixels)


def printed(device, program):
    with tempfile.TemporaryFile() as file:
        saved = os.dup(1)
        os.dup2(file.fileno(), 1)
        device.run(program, "print", [c.c_int(7)], [1])
        c.CDLL(None).fflush(None)
        os.dup2(saved, 1)
        file.seek(0)
        text = file.read()
    assert text.startswith(b"7  1.75 7696581394432 text x|"), text
    return text


def results(device, program):
    random.seed(1)
    found = {"printf": printed(device, program)}
    for kind in KINDS:
        for number, sampler in enumerate(SAMPLERS):
            found[kind, *sampler] = sampled(device, program, kind, number)
        for pair in formats(device, kind):
            found[kind, *pair] = copied(device, program, kind, *pair)
    return found


def main(platform, target=None, binary=None):
    if platform == "--source":
        return print(SOURCE)
    data = compiled(SOURCE, target, binary)
    device = Device(platform)
    expected = results(device, device.from_source(SOURCE.encode()))
    found = results(device, device.from_binary(data))
    failed = [name for name in expected if found[name] != expected[name]]
    print(f"{len(expected) - len(failed)} of {len(expected)} agree bit for bit", *failed, sep="\n")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

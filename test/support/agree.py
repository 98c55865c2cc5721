"""agree.py PLATFORM TARGET [BINARY]: clcheck's binary computes what the driver's build does.

CI runs it with PoCL and the target 'device'. With an NVIDIA GPU, run it as
'agree.py NVIDIA sm_90'.
"""

import ctypes as c
import math
import random
import sys

from opencl import Device, compiled

# Error bounds in ulps, from the OpenCL C specification's "Relative Error as ULPs".
BOUNDS = {
    "sqrt(x)": 3, "rsqrt(x)": 2, "log(x)": 3, "sinpi(x)": 4, "isinf(x)": 0, "exp(x)": 3,
    "sin(x)": 4, "cos(x)": 4, "tan(x)": 5, "atan(x)": 5, "log2(x)": 3, "log10(x)": 3,
    "cbrt(x)": 2, "acosh(x)": 4, "tanh(x)": 5, "erf(x)": 16, "pow(x, (T)1.5f)": 16,
    "hypot(x, (T)3)": 4, "fmod(x, (T)0.7f)": 0, "floor(x)": 0, "round(x)": 0, "1 / x": 2.5,
}  # fmt: skip
NATIVE = "sqrt rsqrt recip log log2 log10 exp exp2 exp10 sin cos tan".split()
SOURCE = """
constant int weights[4] = {3, 5, 7, 11};
typedef struct { char tag; float4 scale; } Settings;

kernel void ids(global int *out) {
#define PLACE(d) (get_global_id(d) - get_global_offset(d))
#define STORE(d) vstore8((int8)(get_global_id(d), get_local_id(d), get_group_id(d), \\
    get_num_groups(d), get_local_size(d), get_global_size(d), get_global_offset(d), \\
    get_work_dim()), item * 3 + d, out)
  size_t item = (PLACE(2) * get_global_size(1) + PLACE(1)) * get_global_size(0) + PLACE(0);
  STORE(0); STORE(1); STORE(2);
}

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void sums(global const int *in, global int *out, local int *given, constant int *bias,
                 Settings settings) {
  local int own[64];
  int lid = get_local_id(0);
  own[lid] = in[get_global_id(0)] * weights[lid % 4] + bias[lid % 2];
  given[lid] = lid * settings.tag + (int)settings.scale.z;
  for (int step = 32; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < step) {
      own[lid] += own[lid + step];
      given[lid] += given[lid + step];
    }
  }
  if (lid == 0)
    out[get_group_id(0)] = own[0] + given[0];
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void counts(global const int *in, global int *bins, global long *total) {
  local int own[8];
  int lid = get_local_id(0), value = in[get_global_id(0)];
  if (lid < 8)
    own[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&own[value & 7]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < 8)
    atomic_add(&bins[lid], own[lid]);
  atomic_max(&bins[8], value);
  atomic_xor(&bins[9], value);
  atomic_cmpxchg(&bins[10], 0, 42);
  atomic_min(&bins[11], -value);
  atomic_dec(&bins[12]);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_add(&bins[13], any(convert_int2(convert_char2(convert_uint2((int2)(value, 1))))));
  atom_add(total, (long)value << 24);
}
"""
for kind in "float", "double":
    calls = "".join(f"*y++ = {call};" for call in BOUNDS)
    SOURCE += f"""#undef T
#define T {kind}
kernel void of_{kind}(global const T *in, global T *y) {{
  T x = in[get_global_id(0)]; y += get_global_id(0) * {len(BOUNDS)}; {calls} }}
"""
calls = "".join(f"*y++ = native_{name}(x).y;" for name in NATIVE)
SOURCE += f"""kernel void natives(global const float *in, global float *y) {{
  float2 x = in[get_global_id(0)]; y += get_global_id(0) * {len(NATIVE)}; {calls} }}
"""


class Settings(c.Structure):
    _fields_ = [("tag", c.c_byte), ("padding", c.c_byte * 15), ("scale", c.c_float * 4)]


def array(kind, values):
    return (kind * len(values))(*values)


def results(device, program):
    """Each kernel's output, by a name for it."""
    random.seed(1)
    found = {}
    # The second has more groups in y than one CUDA grid.
    for shape in ([8, 6, 4], [4, 2, 2], [5, 70, 900]), ([1, 140000, 1], [1, 2, 1], [0, 3, 0]):
        out = (c.c_int * (24 * math.prod(shape[0])))()
        device.run(program, "ids", [out], *shape)
        assert out[-16] == shape[0][1] + shape[2][1] - 1, "the last work-item's id is wrong"
        found[f"ids {shape}"] = list(out)
    numbers = array(c.c_int, [random.randrange(1 << 16) for _ in range(4096)])
    out, bins, total = (c.c_int * 64)(), (c.c_int * 14)(), (c.c_long * 1)()
    settings = Settings(tag=-3, scale=array(c.c_float, [1, 2, 9, 4]))
    device.run(program, "sums", [numbers, out, 256, array(c.c_int, [1, 8]), settings], [4096], [64])
    device.run(program, "counts", [numbers, bins, total], [4096], [64])
    assert total[0] == sum(numbers) << 24 and sum(bins[:8]) == 4096, "the kernels did not run"
    found.update(sums=list(out), counts=list(bins))
    inputs = [0, -0.0, 1, -1, 0.5, math.inf, -math.inf, math.nan]
    inputs += [random.choice([-1, 1, 1]) * 10 ** random.uniform(-6, 6) for _ in range(4088)]
    mild = [random.uniform(0.1, 1.4) for _ in range(4096)]
    for name, kind, values, calls in [
        ("of_float", c.c_float, inputs, BOUNDS),
        ("of_double", c.c_double, inputs, BOUNDS),
        ("natives", c.c_float, mild, NATIVE),
    ]:
        out = (kind * (len(values) * len(calls)))()
        device.run(program, name, [array(kind, values), out], [len(values)])
        found.update({(name, call): out[i :: len(calls)] for i, call in enumerate(calls)})
    return found


def distance(left, right, kernel):
    """In ulps; for natives, which have no bound, in thousandths."""
    if left == right or (math.isnan(left) and math.isnan(right)):
        return 0
    if not math.isfinite(left - right):
        return math.inf
    if kernel == "natives":
        return abs(left - right) / max(abs(left), 1) * 1000
    larger = max(abs(left), abs(right))
    if kernel == "of_double":
        return abs(left - right) / math.ulp(larger)
    # A float's denormals may be flushed to zero.
    return 0 if larger < 2**-126 else abs(left - right) / (math.ulp(larger) * 2**29)


def main(platform, target, binary=None):
    data = compiled(SOURCE, target, binary)
    device = Device(platform)
    expected = results(device, device.from_source(SOURCE.encode()))
    failed = False
    loaded = device.from_il(data) if target == "spirv64" else device.from_binary(data)
    for name, values in results(device, loaded).items():
        if isinstance(name, str):
            worst, allowed = int(values != expected[name]), 0
        else:
            worst = max(distance(*pair, name[0]) for pair in zip(values, expected[name]))
            # Each side may be off by the bound. A double's sqrt and division are exact.
            allowed = 2 * BOUNDS.get(name[1], 0.5)
            if name[0] == "of_double" and name[1] in ("sqrt(x)", "1 / x"):
                allowed = 0
        print("FAIL" if worst > allowed else "ok", name, f"{worst:.3g} of {allowed}")
        failed |= worst > allowed
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

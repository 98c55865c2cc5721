"""Builds and launches one kernel, for the layer to record."""

import pyopencl as cl

context = cl.create_some_context(interactive=False)
program = cl.Program(context, "kernel void k(global int *a) { *a = 1; }").build()
data = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, 4)
program.k(cl.CommandQueue(context), (1,), None, data).wait()

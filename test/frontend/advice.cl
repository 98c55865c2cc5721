// RUN: %{expect} %s --only=compile-error
// Where Clang's words are obscure, a note says what to write.

const char greeting[] = "hi"; // error: must reside // note: write '__constant'
void helper(void) { local int tile[4]; } // error: non-kernel // note: declare it in the kernel
kernel void bare(int *data) {} // error: pointer arguments // note: write '__global'
kernel void alias(global int *data) { int *row = data; } // error: changes address space // note: private memory unless
kernel void wide(global long *n) { atomic_min(n, 1L); } // error: atomic_min // note: 'atom_min' and enable cl_khr_int64_extended_atomics
kernel void mixed(global float *x) { *x = fmax(*x, 0.0); } // error: ambiguous // note: without 'f' is a double
kernel void lanes(global float4 *x) { *x = *x * 2.0; } // error: greater rank // note: 2.0f
kernel void cuda(global float4 *x) {
  __syncthreads(); // error: undeclared // note: barrier(CLK_LOCAL_MEM_FENCE
  x[threadIdx.x] = 0; // error: undeclared // note: get_local_id(0)
  *x = make_float4(1, 2, 3, 4); // error: undeclared // note: '(float4)(...)'
  x->x = sqrtf(2); // error: undeclared // note: write 'sqrt'
}
kernel void kernel(global int *a) {} // error: expected // error: expected // note: 'kernel' is a keyword

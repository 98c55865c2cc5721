// RUN: %{expect} %s

#define SWAP(a, b) { int n = a; a = b; b = n; }
#define DECLARE(name) int name = 0

// One run shows all that is wrong with it, although it does not compile.
kernel void histogram(global const uint *image, global int *bins, int pixels,
                      int threads, // note: the parameter is declared here
                      int thread) {
  int threads; // error: 'threads' hides the parameter of the same name [shadowed-parameter]
  int thread = 0; // error: 'thread' hides
  uchar red, green;
  for (int i = 0; i < pixels / threads; i++) {
    uint pixel = image[i++]; // warning: [loop-counter-modified]
    red = pixel >> 16; // warning: [unmasked-narrowing]
    green = pixel >> 8; // warning: [unmasked-narrowing]
    bins[thread * 512 + red]++;
    bins[thread * 512 + 256 + green]++;
  }
}

kernel void inner_block(global int *out, int n) {
  { int n = 0; out[0] = n; } // warning: 'n' hides
}

kernel void loop_counter(global int *out, int i) {
  for (int i = 0; i < 4; i++) // warning: 'i' hides
    out[i] = i;
}

kernel void named_through_a_macro(global int *out, int n) {
  { DECLARE(n); out[0] = n; } // warning: 'n' hides
}

#define WHOLE(name) kernel void name(global int *out, int n) { { int n = 1; *out = n; } }
WHOLE(written_by_one_macro) // warning: 'n' hides

kernel void other_name(global int *out, int count) { int n = count; out[0] = n; }

kernel void macro_temporary(global int *out, int n) { SWAP(out[0], out[1]) }

kernel void hides_a_local(global int *out) { int v = 1; { int v = 2; out[0] = v; } out[1] = v; }

kernel void member(global int *out, int n) {
  struct { int n; } pair = {n};
  out[0] = pair.n;
}

int prototype(int out);
kernel void parameter_of_another_function(global int *p) { int out = 1; *p = out; }

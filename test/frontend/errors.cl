// After an error the syntax rules go on, and nothing that it touches is called proved.
// RUN: %{expect} %s

kernel void broken(global uchar *out, int n) { // verdict: barrier-divergence=undecided
  out[0] = missing; // error: undeclared identifier 'missing' [compile-error]
  out[1] = n; // warning: [unmasked-narrowing]
}

kernel void whole(void) {} // verdict: data-race=proved out-of-bounds=proved

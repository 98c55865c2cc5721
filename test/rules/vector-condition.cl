// RUN: %{expect} %s --only=vector-condition

#define ABOVE(v) ((v) > 0.5f)
#define IO global float4 *f, global int4 *n

kernel void counted(IO) { *n += *f > 0; } // warning: is added as if it were 1
kernel void masked(IO) { *f = *f * convert_float4(ABOVE(*f)); } // warning: is multiplied
kernel void held(IO) {
  int4 hit = isless(f[0], f[1]); // note: negate this result
  n->x = hit.x + hit.y + n->y; // warning: is added
}
kernel void tested(IO) { if ((*f > 0).x == 1) *n = 0; } // warning: is tested
kernel void positive(IO) { *n = !*n > 0; } // warning: is tested

kernel void scalar(IO) { n->x += f->x > 0; }
kernel void subtracted(IO) { *n -= *f > 0; }
kernel void negated(IO) { *n += -(*f > 0) + ((*f < 0) & 1); }
kernel void selected(IO) { *n += select((int4)(0), (int4)(1), *f > 0); }
kernel void turned_later(IO) { int4 total = 0; for (int i = 0; i < 4; i++) total += f[i] > 0; *n = -total; }
kernel void floored(IO) { int4 i = convert_int4(*f); *n = i + (*f < convert_float4(i)); }
kernel void knowing(IO) { *n = 1 + (*f > 0) + (*f < 0) * -2; }
kernel void changed(IO) { int4 hit = *f > 0; hit &= 1; *n += hit; }
kernel void nonzero(IO) { if ((*f > 0).x != 0) *n = 0; }
kernel void all_four(IO) { int4 m = *f > 0; if (m.x + m.y + m.z + m.w == -4) *n = 0; }
kernel void below_zero(IO) { int4 t = 0; t += *f > 0.5f; *n = t < 0; }
kernel void above_zero(IO) { int4 t = 0; t += *f > 0.5f; *n = t > 0; } // warning: is added
kernel void wrapped(IO) { n[0] += (n[0] >= n[1]) * n[1]; n[2] = (f[0] > 0) * (f[1] > 0); }
kernel void weighted_mean(IO) {
  float4 sum = 0, count = 0;
  for (int i = 0; i < 4; i++) { float4 w = convert_float4(f[i] > 0); sum += w * f[i]; count += w; }
  *f = sum / count;
}
kernel void signum(IO) { *n = (*f > 0) - (*f < 0); } // warning: opposite sign
kernel void mask_product(global int *hit, global int2 *sum, float2 p, float2 lo, float2 hi) {
  int2 inside = (p >= lo) * (p < hi) * (p != 0.0f);
  hit[get_global_id(0)] = inside.x && inside.y;
  sum[get_global_id(0)] = (p >= lo) * (p < hi) * (p != 1.0f); // warning: multiplied
}

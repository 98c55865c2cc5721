// RUN: %{expect} %s --only=image-sampler

#define IMAGE read_only image2d_t image
#define PEEK(s) read_imagef(image, s, (int2)(0))
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t unit = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
static int4 fetch(IMAGE, sampler_t s) { return read_imagei(image, s, (float2)(0)); } // warning: undefined with CLK_FILTER_LINEAR

kernel void integer_result(IMAGE, global int4 *out) { *out = fetch(image, linear); } // note: 'fetch' is called here
kernel void integer_coordinates(IMAGE, global float4 *out) {
  *out = PEEK(linear); // warning: integer coordinates and CLK_FILTER_LINEAR
  *out += read_imagef(image, linear, (int2)(1));
}
kernel void normalized_integers(IMAGE, global float4 *out) { *out = PEEK(unit); } // warning: CLK_NORMALIZED_COORDS_TRUE
kernel void repeats(IMAGE, global float4 *out) {
  const sampler_t own = CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  *out = read_imagef(image, own, (float2)(0)); // warning: repeating address mode
}
kernel void mixed(IMAGE, global float4 *out) {
  *out = PEEK(nearest); // note: CLK_NORMALIZED_COORDS_FALSE
  *out += read_imagef(image, unit, (float2)(0)); // warning: mixes normalized
}

kernel void exact(IMAGE, global int4 *out) { *out = fetch(image, nearest); }
kernel void smooth(IMAGE, global float4 *out) { *out = PEEK(nearest) + read_imagef(image, linear, (float2)(0)); }
kernel void wrapped(IMAGE, global float4 *out) { *out = read_imagef(image, tiled, (float2)(0)); }
kernel void from_host(IMAGE, sampler_t s, global int4 *out) { *out = fetch(image, s); }
kernel void no_sampler(IMAGE, global uint4 *out) { *out = read_imageui(image, (int2)(0)); }
kernel void two_images(IMAGE, read_only image2d_t other, global float4 *out) {
  *out = PEEK(nearest) + read_imagef(other, unit, (float2)(0));
}

// blur.cl without its barrier.
kernel void blur(global const float *in, global float *out) {
  local float tile[64];
  size_t lid = get_local_id(0), last = get_local_size(0) - 1;

  tile[lid] = in[get_global_id(0)];
  float left = tile[lid > 0 ? lid - 1 : lid];
  float right = tile[lid < last ? lid + 1 : lid];
  out[get_global_id(0)] = (left + tile[lid] + right) / 3.0f;
}

// RUN: %{expect} %s --only=data-race -cl-std=CL2.0 --local-size=8 --global-size=32

#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable
#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define LID get_local_id(0)
#define GID get_global_id(0)
#define OUT global int *out
#define ADD(to, scope) atomic_fetch_add_explicit(to, 1, memory_order_relaxed, memory_scope_##scope)
#define STORE(to, order, scope) atomic_store_explicit(to, 1, memory_order_##order, memory_scope_##scope)
#define LOAD(from, order, scope) atomic_load_explicit(from, memory_order_##order, memory_scope_##scope)

kernel void narrow_scope(global atomic_int *count) { // verdict: data-race=fault
  ADD(count, work_group); // warning: a work-item of another group atomically updates it
}
kernel void device_scope(global atomic_int *count) { // verdict: data-race=proved
  ADD(count, device);
}
kernel void counter_of_group(global atomic_int *count) { // verdict: data-race=proved
  ADD(count + get_group_id(0), work_group);
}

kernel void relaxed_flag(global atomic_int *flag, global int *data, OUT) {
  if (GID == 0) {
    *data = 7; // warning: 'data' is written while a work-item of another group reads it
    STORE(flag, relaxed, device);
  } else if (LOAD(flag, relaxed, device) == 1) {
    out[GID] = *data;
  }
}
kernel void published_between_groups(global atomic_int *flag, global int *data, OUT) {
  if (GID == 0) {
    *data = 7;
    STORE(flag, release, device);
  } else if (LOAD(flag, acquire, device) == 1) {
    out[GID] = *data;
  }
}
kernel void published_within_group(OUT) {
  local atomic_int flag;
  local int data;
  if (LID == 0) atomic_init(&flag, 0);
  SYNC;
  if (LID == 0) {
    data = GID;
    STORE(&flag, release, work_group);
  } else if (LOAD(&flag, acquire, work_group) == 1) {
    out[GID] = data;
  }
}
kernel void written_after_release(OUT) {
  local atomic_int flag;
  local int data;
  if (LID == 0) atomic_init(&flag, 0);
  SYNC;
  if (LID == 0) {
    STORE(&flag, release, work_group);
    data = GID; // warning: 'data' is written
  } else if (LOAD(&flag, acquire, work_group) == 1) {
    out[GID] = data;
  }
}

kernel void lanes_of_one_vector(global int2 *pairs) { // verdict: data-race=fault
  if (GID % 2)
    pairs[GID / 2].x = 1; // warning: 'pairs' is written // note: they set different lanes
  else
    pairs[GID / 2].y = 2;
}
kernel void lanes_of_own_vector(global int2 *pairs) { // verdict: data-race=proved
  pairs[GID].x = 1;
  pairs[GID].y = 2;
}

kernel void one_level(write_only image2d_t image) {
  write_imagei(image, (int2)(GID / 2, 0), 1, (int4)(GID)); // warning: 'image' is written
}
kernel void two_levels(write_only image2d_t image) {
  write_imagei(image, (int2)(GID / 2, 0), GID % 2, (int4)(GID));
}

kernel void every_exchange_succeeds(OUT) {
  local atomic_int slots[8];
  atomic_init(slots + LID, 0);
  int expected = 0;
  if (atomic_compare_exchange_strong(slots + LID, &expected, 1))
    out[get_group_id(0)] = GID; // warning: 'out' is written
}
kernel void one_exchange_succeeds(OUT) {
  local atomic_int slot;
  if (LID == 0) atomic_init(&slot, 0);
  SYNC;
  int expected = 0;
  if (atomic_compare_exchange_strong(&slot, &expected, 1))
    out[get_group_id(0)] = GID;
}

// RUN: %{expect} %s --only=work-item-dimension

#define ROW get_global_id(1)
static size_t layer(void) { return get_group_id(2); } // warning: since the stated launch has 2 dimensions

kernel void fourth(global int *a) { a[get_global_id(3)] = 0; } // warning: there is no dimension 3
kernel void negative(global int *a) { *a = get_local_size(-1); } // warning: no dimension -1
// clcheck: global-size=64
kernel void line(global int *a) { a[ROW * 64 + get_global_id(0)] = ROW; } // warning: 'ROW' is always 0
// clcheck: local-size=8,8
kernel void in_helper(global int *a) { *a = layer(); }

kernel void unstated(global int *a) { a[get_global_id(2)] = 0; }
// clcheck: global-size=64,1
kernel void flat_on_purpose(global int *a) { a[ROW * 64 + get_global_id(0)] = 0; }
// clcheck: global-size=64
kernel void asks_first(global int *a) { *a = get_work_dim() > 1 ? ROW : 0; }
// clcheck: global-size=64
kernel void sizes_only(global int *a) { int unused = ROW; *a = get_local_size(0) * get_local_size(1); }
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void required(global int *a) { a[ROW] = 0; }
kernel void ruled_out(global int *a) { if (2 > 3) *a = get_global_id(3); }

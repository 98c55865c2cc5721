// RUN: %{expect} %s --only=spin-wait

#define LID get_local_id(0)
#define GID get_global_id(0)
#define LOCK volatile global int *lock
#define TOTAL volatile global int *total

static void acquire(LOCK) {
  while (atomic_xchg(lock, 1)) {} // warning: waits for another work-item of the same group to change 'lock'
}

kernel void lock_by_compare_exchange(LOCK, TOTAL) {
  while (atomic_cmpxchg(lock, 0, 1) != 0) {} // warning: may never end [spin-wait]
  *total += GID;
  atomic_xchg(lock, 0); // note: that happens here
}
kernel void lock_in_helper(LOCK, TOTAL) {
  acquire(lock); // note: 'acquire' is called here
  *total += GID;
  *lock = 0;
}
kernel void lock_for_each_bucket(global const uint *keys, LOCK, TOTAL) {
  uint bucket = keys[GID] % 64;
  while (atomic_cmpxchg(lock + bucket, 0, 1)) {} // warning: may never end
  total[bucket] += 1;
  atomic_xchg(lock + bucket, 0);
}
kernel void flag_in_other_branch(TOTAL) {
  volatile local int ready;
  if (LID == 0) ready = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (LID == 0)
    ready = 1;
  else
    while (!ready) {} // warning: to change 'ready'
  total[GID] = 1;
}
kernel void turns(TOTAL) {
  volatile local int turn;
  if (LID == 0) turn = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  while (turn != LID) {} // warning: to change 'turn'
  total[GID] = turn;
  turn = LID + 1;
}

kernel void retry_with_value_seen(TOTAL) {
  int seen;
  do
    seen = *total;
  while (atomic_cmpxchg(total, seen, seen * 3) != seen);
}
kernel void release_inside_loop(LOCK, TOTAL) {
  for (bool done = false; !done;) {
    if (atomic_cmpxchg(lock, 0, 1) == 0) {
      *total += 1;
      atomic_xchg(lock, 0);
      done = true;
    }
  }
}
kernel void leader_takes_lock(LOCK, TOTAL) {
  if (LID == 0) {
    while (atomic_cmpxchg(lock, 0, 1) != 0) {}
    *total += 1;
    atomic_xchg(lock, 0);
  }
}
kernel void waits_for_earlier_group(LOCK) {
  size_t group = get_group_id(0);
  while (group > 0 && lock[group - 1] == 0) {}
  if (LID == 0) lock[group] = 1;
}
kernel void host_raises_flag(LOCK, TOTAL) {
  while (*lock == 0) {}
  total[GID] = 1;
}
kernel void limited_attempts(LOCK, TOTAL) {
  for (int attempt = 0; attempt < 100 && atomic_xchg(lock, 1); attempt++) {}
  total[GID] = 1;
  atomic_xchg(lock, 0);
}

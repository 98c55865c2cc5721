// RUN: %{expect} %s --only=inline-without-static

#define HELPER inline // note: it comes from this macro
kernel void calls_plain(global int *a);
inline int plain(int x) { return x; } // warning: 'plain' is 'inline' without 'static' // note: 'static inline'
HELPER int first(int x) { return x; } // warning: 'first'
HELPER int second(int x) { return x; }
static inline int own(int x) { return x; }
extern inline int defined(int x) { return x; }
int declared(int x);
inline int declared(int x) { return x; }
inline __attribute__((always_inline)) int forced(int x) { return x; }
inline int unused(int x) { return x; }
int ordinary(int x) { return x; }

kernel void calls_plain(global int *a) { *a = plain(1) + first(1) + second(1) + own(1); }
kernel void calls_late(global int *a);
inline int late(int x) { return x; } // note: so is 'late'
kernel void calls_late(global int *a) { *a = late(1); }
kernel void calls_defined(global int *a) { *a = defined(1) + declared(1); }
kernel void calls_forced(global int *a) { *a = forced(1); }
kernel void calls_ordinary(global int *a) { *a = ordinary(1); }

// RUN: %{expect} %s --only=loop-counter-modified

#define NEXT(p, i) p[i++]

kernel void in_subscript(global int *a, int n) {
  for (int i = 0; i < n; i++) // note: the loop already steps it here
    a[i++] = 0; // warning: loop counter 'i' is stepped a second time
}

kernel void at_the_end(global int *a, int n) {
  for (int i = n; i > 0; --i) {
    if (a[i] < 0)
      break;
    i = i - 1; // warning: loop counter 'i'
  }
}

kernel void same_stride_twice(global int *a, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    a[i] = 0;
    i += get_global_size(0); // warning: loop counter 'i'
  }
}

kernel void through_a_macro(global int *a, int n) {
  for (int i = 0; i < n; i++)
    NEXT(a, i) = 0; // warning: loop counter 'i'
}

kernel void conditional(global int *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] == '\\')
      i++;
}

kernel void after_continue(global int *a, int n) {
  for (int i = 0; i < n; i++) {
    if (a[i] != '\\')
      continue;
    i++;
  }
}

kernel void short_circuit(global int *a, int n) {
  for (int i = 0; i < n; i++)
    a[0] += a[i] && a[++i];
}

kernel void only_in_body(global int *a, int n) {
  for (int i = 0; i < n;)
    a[i++] = 0;
}

kernel void record_length(global int *a, int n) {
  for (int i = 0; i < n; i++)
    i += a[i];
}

kernel void cursor(global int *a, int n) {
  for (int i = 0, j = 0; i < n; i++, j++)
    a[j++] = i;
}

kernel void there_and_back(global int *a, int n) {
  for (int i = 0; i < n; i++) { i++; a[i] = 0; i--; }
}

kernel void inner_loop(global int *a, int n) {
  for (int i = 0; i < n; i++)
    while (a[i] == ' ')
      i++;
}

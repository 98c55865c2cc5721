kernel void known(global int *a) {
  printf("http://%d", 1); a[get_global_id(0)] <<= 40; // why
  { int a = 1; } /* café */
}

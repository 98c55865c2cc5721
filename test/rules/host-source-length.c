// RUN: %{expect} %s --only=host-source-length
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CREATE(text, lengths) clCreateProgramWithSource(c, 1, (const char **)&text, lengths, NULL)
extern cl_context c;
extern FILE *f;
extern void finish(char *text);

static char *slurp(size_t size) {
  char *text = malloc(size + 1);
  if (!text || fread(text, 1, size, f) != size) exit(1); // note: it is filled here
  return text;
}
void from_helper(size_t size) {
  char *text = slurp(size);
  CREATE(text, NULL); // warning: 'text' has no zero at its end // gap: kernel source
}
void fills_all(size_t size) {
  char *text = calloc(size, 1);
  fread(text, size, 1, f);
  CREATE(text, NULL); // warning: no zero // gap: kernel source
}
void dumped(void) {
  static const unsigned char bytes[] = {0x2f, 0x2f, 0x0a};
  const unsigned char *text = bytes;
  size_t length = 0;
  CREATE(text, &length); // warning: no zero // gap: kernel source
}

void with_length(size_t size) {
  char *text = slurp(size);
  CREATE(text, &size); // gap: kernel source
}
void ended_after(size_t size) {
  char *text = slurp(size);
  text[size] = 0;
  CREATE(text, NULL); // gap: kernel source
}
void ended_before(size_t size) {
  char *text = malloc(size + 1);
  text[size] = 0;
  fread(text, 1, size, f);
  CREATE(text, NULL); // gap: kernel source
}
void zeroed(size_t size) {
  char *text = calloc(size + 1, 1), *other = malloc(size + 1);
  memset(other, 0, size + 1);
  fread(text, 1, size, f);
  fread(other, 1, size, f);
  CREATE(text, NULL); // gap: kernel source
  CREATE(other, NULL); // gap: kernel source
}
void reads_less_than_asked(void) {
  size_t size = ftell(f) + 1;
  char *text = calloc(size, 1);
  fread(text, 1, size, f);
  CREATE(text, NULL); // gap: kernel source
}
void handed_on(size_t size) {
  char *text = slurp(size);
  finish(text);
  CREATE(text, NULL); // gap: kernel source
}

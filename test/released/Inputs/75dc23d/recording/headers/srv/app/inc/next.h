#define NEXT 1

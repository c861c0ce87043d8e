// Prints the operands and the memory at the start, and for each case the memory at its end, in hexadecimal.

#include <stdio.h>

#include "harness.h"

static Row rows[ITEMS];
static Memory start;

static u64 random_bits(void) {
  static u64 state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state ^ state >> 29;
}

static u64 random_integer(void) {
  static const u64 edges[] = {0, 1, 31, 32, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff, 1ul << 63, -1};
  return random_bits() % 3 == 0 ? edges[random_bits() % (sizeof edges / sizeof *edges)] : random_bits();
}

// Never zero, so that a reciprocal is finite. Halves test ties and equality.
static f64 random_float(void) {
  f64 size = random_bits() % 3 == 0 ? (random_bits() % 5 + 1) / 2.0 : (random_bits() >> 11) / 0x1p50 + 0.125;
  return random_bits() % 2 == 0 ? size : -size;
}

static void print_bytes(const void *bytes, u64 count) {
  for (u64 i = 0; i < count; i++) printf("%02x", ((const u8 *)bytes)[i]);
  printf("\n");
}

__attribute__((constructor(101))) static void print_start(void) {
  for (Row *row = rows; row < rows + ITEMS; row++) {
    for (int i = 0; i < 3; i++) {
      (&row->A)[i] = random_integer();
      (&row->a)[i] = random_integer();
      (&row->X)[i] = random_float();
      (&row->x)[i] = random_float();
      (&row->p)[i] = random_float();
    }
  }
  for (u64 i = 0; i < sizeof start / sizeof(u64); i++) ((u64 *)&start)[i] = random_integer();
  print_bytes(rows, sizeof rows);
  print_bytes(&start, sizeof start);
}

void print_case(const char *kernel, double error, const char *text, void (*run)(const Row *, Memory *)) {
  Memory memory = start;
  run(rows, &memory);
  printf("%s\t%g\t%s\t", kernel, error, text);
  print_bytes(&memory, sizeof memory);
}

int main(void) { return 0; }

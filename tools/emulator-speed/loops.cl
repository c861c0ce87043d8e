// Each turn is 16 vector instructions, which the assembly keeps LLVM from merging. The loop's own scalar
// instructions take time too, and are not counted.

#define FOUR_TIMES(text) text text text text
#define LOOP(name, type, four) \
  kernel void name(global type *out, int turns) { \
    type a = __builtin_amdgcn_workitem_id_x(), b = 1; \
    _Pragma("nounroll") for (int i = 0; i < turns; i++) __asm volatile(FOUR_TIMES(four) : "+v"(a), "+v"(b)); \
    out[__builtin_amdgcn_workitem_id_x()] = a + b; \
  }

LOOP(integers, int,
     "v_mul_lo_u32 %0, %0, %1\n v_xor_b32 %1, 5, %0\n v_lshl_add_u32 %0, %0, 3, %1\n v_add3_u32 %1, %0, %1, 1\n")
LOOP(floats, float,
     "v_fma_f32 %0, %0, 0.5, %1\n v_mul_f32 %1, 0.5, %1\n v_add_f32 %1, 1.0, %1\n v_max_f32 %0, %0, %1\n")

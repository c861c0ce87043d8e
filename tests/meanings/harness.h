// Each case is an expression. Built for a GPU it is a kernel of 64 work-items; built for the host, the program prints
// what that kernel must leave. `GPU(x, y)` is the intrinsic x on the GPU, and the plain C y on the host.

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

enum { ITEMS = 64, SLOT_BYTES = 64 };

// The operands of one work-item.
typedef struct {
  u64 A, B, C;
  f64 X, Y, Z;
  u32 a, b, c;
  f32 x, y, z;
  f16 p, q, r, unused;
} Row;

// A case leaves a result for each work-item, and may change that item's slot.
typedef struct {
  _Alignas(SLOT_BYTES) u8 slots[ITEMS][SLOT_BYTES];
  u64 results[ITEMS];
} Memory;

#define OPERANDS \
  u64 A = rows[item].A, B = rows[item].B, C = rows[item].C; \
  f64 X = rows[item].X, Y = rows[item].Y, Z = rows[item].Z; \
  u32 a = rows[item].a, b = rows[item].b, c = rows[item].c; \
  f32 x = rows[item].x, y = rows[item].y, z = rows[item].z; \
  f16 p = rows[item].p, q = rows[item].q, r = rows[item].r

#define INLINE static inline __attribute__((always_inline))
#define OVERLOADED INLINE __attribute__((overloadable))
OVERLOADED u64 bits(f16 value) { return __builtin_bit_cast(u16, value); }
OVERLOADED u64 bits(f32 value) { return __builtin_bit_cast(u32, value); }
OVERLOADED u64 bits(f64 value) { return __builtin_bit_cast(u64, value); }
OVERLOADED u64 bits(i32 value) { return (u32)value; }
OVERLOADED u64 bits(u32 value) { return value; }
OVERLOADED u64 bits(i64 value) { return value; }
OVERLOADED u64 bits(u64 value) { return value; }

#ifdef __AMDGCN__

#define GPU(intrinsic, plain) (intrinsic)
#define GLOBAL __attribute__((address_space(1)))
#define SHARED __attribute__((address_space(3)))
#define PRIVATE __attribute__((address_space(5)))
#define EACH_VECTOR_ITEM u32 item = __builtin_amdgcn_workitem_id_x();
#define EACH_SCALAR_ITEM _Pragma("nounroll") for (u32 item = 0; item < ITEMS; item++)
#define FUNCTION(number, error, text) \
  __attribute__((amdgpu_kernel, visibility("protected"), amdgpu_flat_work_group_size(ITEMS, ITEMS))) \
  void case_##number(GLOBAL const Row *restrict rows, GLOBAL Memory *restrict memory)

#else

#define GPU(intrinsic, plain) (plain)
#define GLOBAL
#define SHARED
#define PRIVATE
#define EACH_VECTOR_ITEM for (u32 item = 0; item < ITEMS; item++)
#define EACH_SCALAR_ITEM EACH_VECTOR_ITEM
#define FUNCTION(number, error, text) \
  static void case_##number(const Row *rows, Memory *memory); \
  __attribute__((constructor)) static void print_##number(void) { print_case("case_" #number, error, text, case_##number); } \
  static void case_##number(const Row *rows, Memory *memory)
void print_case(const char *kernel, double error, const char *text, void (*run)(const Row *, Memory *));

#endif

#define NUMBERED(number, items, error, text, ...) \
  FUNCTION(number, error, text) { items { OPERANDS; memory->results[item] = bits(__VA_ARGS__); } }
#define CASE(number, ...) NUMBERED(number, __VA_ARGS__)
#define TEXT(x) #x
#define PLACE(line) __FILE_NAME__ ":" TEXT(line) ": "

// The operands differ between lanes, or are the same in all, or each in turn.
#define VECTOR(...) CASE(__COUNTER__, EACH_VECTOR_ITEM, 0, PLACE(__LINE__) #__VA_ARGS__, __VA_ARGS__)
#define SCALAR(...) CASE(__COUNTER__, EACH_SCALAR_ITEM, 0, PLACE(__LINE__) #__VA_ARGS__, __VA_ARGS__)
#define BOTH(...) VECTOR(__VA_ARGS__) SCALAR(__VA_ARGS__)
// The result may be off by `error` times the greater of 1 and its size.
#define NEAR(error, ...) CASE(__COUNTER__, EACH_VECTOR_ITEM, error, PLACE(__LINE__) #__VA_ARGS__, (f64)(__VA_ARGS__))

// Keeps LLVM from seeing through a value, so that it cannot choose another instruction.
#define OPAQUE(place, value) GPU(({ __typeof_unqual__(value) kept = value; __asm__("" : "+" place(kept)); kept; }), value)
#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)
#define FMA(a, b, c) __builtin_elementwise_fma(a, b, c)
// A ballot keeps LLVM from turning a comparison into its opposite.
#define COMPARE(test) VECTOR((u32)GPU(__builtin_amdgcn_ballot_w64(test) >> item % WAVE & 1, test))

// Atomics
#ifdef __GFX12__
#define DEVICE_SCOPE 16
#else
#define DEVICE_SCOPE 0
#endif
#define FETCH(operation, place, value) __scoped_atomic_##operation(place, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)

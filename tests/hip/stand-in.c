// Stands in for HIP's runtime under examples/hip/saxpy.c. It runs no GPU code: it finds the buffers through
// the packed arguments, by the layout that docs/code-objects.md states, and computes in C.
#include <assert.h>
#include <hip/hip_runtime_api.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct descriptor { float *base; uint32_t size, flags; };
struct arguments { float a; uint32_t count, padding[2]; struct descriptor x, y; };

hipError_t hipMalloc(void **buffer, size_t size) { return *buffer = malloc(size), hipSuccess; }
hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) { return memcpy(to, from, size), hipSuccess; }
hipError_t hipModuleLoad(hipModule_t *module, const char *file) { return *module = NULL, hipSuccess; }
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) { return *function = NULL, hipSuccess; }

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned groups, unsigned groups_y, unsigned groups_z, unsigned size,
                                 unsigned size_y, unsigned size_z, unsigned shared, hipStream_t stream, void **each, void **extra) {
  struct arguments *in = extra[1];
  assert(*(size_t *)extra[3] >= sizeof *in && in->x.flags != 0 && in->y.flags != 0);
  for (unsigned i = 0; i < groups * size && i < in->count && 4 * i < in->x.size && 4 * i < in->y.size; i++)
    in->y.base[i] += in->a * in->x.base[i];
  return hipSuccess;
}

// Runs ../saxpy.comp on a GPU, and compares its values with the emulator's.
// It has never run on hardware. docs/hip.md says how to build it.
#include <hip/hip_runtime_api.h>
#include <jansson.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds) ((holds) ? (void)0 : (fprintf(stderr, "failed: %s\n", #holds), exit(2)))
#define HIP(call) CHECK((call) == hipSuccess)

enum { COUNT = 256, BYTES = COUNT * sizeof(float) };

static json_int_t number(json_t *object, const char *key) {
  CHECK(json_is_integer(json_object_get(object, key)));
  return json_integer_value(json_object_get(object, key));
}

static void set_field(uint8_t *descriptor, json_t *layout, const char *name, uint64_t value) {
  json_t *field = json_object_get(json_object_get(layout, "fields"), name);
  for (int i = 0, bit = number(field, "first_bit"); i < number(field, "bits"); i++, bit++)
    descriptor[bit / 8] |= (value >> i & 1) << bit % 8;
}

// Copies floats to the device, and writes their descriptor where the binding wants it.
static void *bind(uint8_t *arguments, json_t *binding, json_t *layout, const float *values) {
  void *buffer;
  HIP(hipMalloc(&buffer, BYTES));
  HIP(hipMemcpy(buffer, values, BYTES, hipMemcpyHostToDevice));
  uint8_t *descriptor = arguments + number(binding, "offset");
  for (int i = 0; i < number(layout, "bytes") / 4; i++) {
    uint32_t word = json_integer_value(json_array_get(json_object_get(layout, "template"), i));
    memcpy(descriptor + 4 * i, &word, 4);
  }
  set_field(descriptor, layout, "base", (uintptr_t)buffer);
  set_field(descriptor, layout, "size", BYTES);
  return buffer;
}

static void save(const char *name, const void *bytes, size_t size) {
  FILE *file = fopen(name, "wb");
  CHECK(file && fwrite(bytes, size, 1, file) == 1 && fclose(file) == 0);
}

int main(void) {
  struct { float a; uint32_t count, padding[2]; } parameters = {2.5f, COUNT - 3};
  float x[COUNT], y[COUNT], expected[COUNT];
  for (int i = 0; i < COUNT; i++) x[i] = i, y[i] = 1000 - i;

  save("parameters.bin", &parameters, sizeof parameters);
  save("x.bin", x, BYTES);
  save("y.bin", y, BYTES);
  CHECK(system("wavesmith run saxpy.hsaco --kernel main --global 256 --local 64"
               " --arg value:parameters.bin --arg in:x.bin --arg inout:y.bin:expected.bin") == 0);
  FILE *file = fopen("expected.bin", "rb");
  CHECK(file && fread(expected, BYTES, 1, file) == 1 && fclose(file) == 0);

  json_t *reflection = json_load_file("saxpy.json", 0, NULL);
  json_t *kernel = json_array_get(json_object_get(reflection, "kernels"), 0);
  json_t *bindings = json_object_get(kernel, "bindings");
  json_t *layout = json_object_get(json_object_get(reflection, "descriptors"), "buffer");
  size_t size = number(kernel, "argument_bytes");
  uint8_t *arguments = calloc(size, 1);  // HIP fills in the hidden ones.
  memcpy(arguments, &parameters, sizeof parameters);
  bind(arguments, json_array_get(bindings, 0), layout, x);
  void *result = bind(arguments, json_array_get(bindings, 1), layout, y);

  hipModule_t module;
  hipFunction_t function;
  HIP(hipModuleLoad(&module, "saxpy.hsaco"));
  HIP(hipModuleGetFunction(&function, module, "main"));
  void *launch[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, arguments, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  HIP(hipModuleLaunchKernel(function, COUNT / 64, 1, 1, 64, 1, 1, 0, NULL, NULL, launch));
  HIP(hipMemcpy(y, result, BYTES, hipMemcpyDeviceToHost));

  int differs = memcmp(y, expected, BYTES) != 0;
  puts(differs ? "the GPU and the emulator differ" : "the GPU and the emulator agree");
  return differs;
}

// EXT_meshopt_compression. The library asserts on its arguments, so they are checked first.
#include "assets/gltf.h"

#include <meshoptimizer.h>

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL };

static bool fit_together(int mode, int filter, size_t count, size_t stride) {
  if (mode == TRIANGLES && count % 3) return false;
  if (mode != ATTRIBUTES) return filter == NO_FILTER && (stride == 2 || stride == 4);
  if (filter == OCTAHEDRAL) return stride == 4 || stride == 8;
  if (filter == QUATERNION) return stride == 8;
  return stride && stride % 4 == 0;
}

static bool decode(int mode, void *to, size_t count, size_t stride, GltfView packed) {
  const unsigned char *from = (const unsigned char *)packed.start;
  if (mode == ATTRIBUTES) return !meshopt_decodeVertexBuffer(to, count, stride, from, packed.size);
  if (mode == TRIANGLES) return !meshopt_decodeIndexBuffer(to, count, stride, from, packed.size);
  return !meshopt_decodeIndexSequence(to, count, stride, from, packed.size);
}

bool gltf_decompress(Gltf *gltf, const cJSON *json, GltfView packed, Text *bytes) {
  static const char *const MODES[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
  static const char *const FILTERS[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
  enum { BEST_RATIO = 1024 }; // far past what the format can reach
  const char *filter_name = json_string(json, "filter");
  int mode = text_find(json_string(json, "mode"), MODES);
  int filter = filter_name ? text_find(filter_name, FILTERS) : NO_FILTER;
  size_t stride = packed.stride;
  size_t count = 0;
  if (!gltf_size(gltf, json, "count", (size_t)3 * MAX_LEVEL_TRIANGLES, &count)) return false;
  if (mode < 0 || filter < 0 || !fit_together(mode, filter, count, stride))
    return error_set(gltf->error, "its mode, filter, count and byteStride do not fit together");
  uint64_t size = (uint64_t)count * stride;
  if (size > (uint64_t)packed.size * BEST_RATIO || size + gltf->decompressed_size > MAX_FILE_SIZE)
    return error_set(gltf->error, "its count is more than its data, or a level, can hold");
  gltf->decompressed_size += (size_t)size;
  ARRAY_RESERVE(bytes, (size_t)size + 1);
  bytes->count = (size_t)size;
  if (!decode(mode, bytes->items, count, stride, packed))
    return error_set(gltf->error, "its data is damaged");
  if (filter == OCTAHEDRAL) meshopt_decodeFilterOct(bytes->items, count, stride);
  if (filter == QUATERNION) meshopt_decodeFilterQuat(bytes->items, count, stride);
  if (filter == EXPONENTIAL) meshopt_decodeFilterExp(bytes->items, count, stride);
  return true;
}

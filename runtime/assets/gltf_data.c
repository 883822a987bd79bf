// glTF's numbers: buffers, views of them, and accessors into those.
#include "assets/gltf.h"

#include "core/assert.h"

#include <ctype.h>
#include <string.h>

const char *const GLTF_LIST_NAMES[] = {
    "scenes",      "nodes",   "meshes",   "materials", "textures", "images", "accessors",
    "bufferViews", "buffers", "samplers", "cameras",   "lights",   "skins",  "animations"};

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

bool gltf_fail_in(Gltf *gltf, const GltfItem *item) {
  return error_prefix(gltf->error, "%s[%zu]: ", GLTF_LIST_NAMES[item->list], item->index);
}

static bool is_whole(const cJSON *number, double below) {
  return cJSON_IsNumber(number) && number->valuedouble >= 0 && number->valuedouble < below &&
         number->valuedouble == floor(number->valuedouble);
}

GltfItem *gltf_item(Gltf *gltf, GltfList list, const cJSON *index) {
  size_t count = gltf->lists[list].count;
  if (is_whole(index, (double)count)) return &gltf->lists[list].items[(size_t)index->valuedouble];
  if (cJSON_IsNumber(index))
    error_set(gltf->error, "it uses %s[%g], but the file has %zu", GLTF_LIST_NAMES[list],
              index->valuedouble, count);
  else error_set(gltf->error, "it needs the number of one of the %s", GLTF_LIST_NAMES[list]);
  return NULL;
}

bool gltf_size(Gltf *gltf, const cJSON *object, const char *key, size_t most, size_t *value) {
  const cJSON *number = json_get(object, key);
  if (!number) return true;
  if (!is_whole(number, (double)most + 1))
    return error_set(gltf->error, "%s must be a whole number from 0 to %zu", key, most);
  *value = (size_t)number->valuedouble;
  return true;
}

bool gltf_floats(Gltf *gltf, const cJSON *object, const char *key, float *values, int count) {
  const cJSON *list = json_get(object, key);
  const cJSON *number;
  if (!list) return true;
  bool valid = cJSON_IsArray(list) && cJSON_GetArraySize(list) == count;
  cJSON_ArrayForEach (number, list) {
    valid &= cJSON_IsNumber(number) && fabs(number->valuedouble) < 1e12;
    if (valid) *values++ = (float)number->valuedouble;
  }
  return valid || error_set(gltf->error, "%s must be %d numbers of a sane size", key, count);
}

bool gltf_number(Gltf *gltf, const cJSON *object, const char *key, float low, float high,
                 float *value) {
  const cJSON *number = json_get(object, key);
  if (!number || cJSON_IsNull(number)) return true;
  if (!cJSON_IsNumber(number)) return error_set(gltf->error, "%s must be a number", key);
  *value = (float)clamp_d(number->valuedouble, low, high);
  return true;
}

static bool decode_base64(Gltf *gltf, const char *text, Text *bytes) {
  static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  uint8_t value_plus_one[256] = {0};
  for (uint8_t i = 0; i < 64; i++) value_plus_one[(uint8_t)DIGITS[i]] = i + 1;
  ARRAY_RESERVE(bytes, strlen(text) / 4 * 3 + 4);
  uint32_t bits = 0;
  uint32_t count = 0;
  for (const char *c = text; *c && *c != '='; c++) {
    uint32_t digit = value_plus_one[(uint8_t)*c];
    if (!digit) {
      ARRAY_FREE(bytes);
      return error_set(gltf->error, "its base64 data is damaged at character %td", c - text);
    }
    bits = bits << 6 | (digit - 1);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    ASSERT(bytes->count < bytes->capacity);
    bytes->items[bytes->count++] = (char)(uint8_t)(bits >> count);
  }
  return true;
}

bool gltf_read_uri(Gltf *gltf, const char *uri, Text *bytes) {
  if (strncmp(uri, "data:", 5) == 0) {
    const char *data = strstr(uri, ";base64,");
    return data ? decode_base64(gltf, data + 8, bytes)
                : error_set(gltf->error, "its data is not base64");
  }
  char name[MAX_PATH];
  char folder[MAX_PATH];
  char path[MAX_PATH];
  size_t length = 0;
  for (; *uri && length < MAX_PATH - 1; uri++) {
    bool escaped = *uri == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2]);
    name[length++] = (char)(escaped ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
    if (escaped) uri += 2;
  }
  name[length] = 0;
  path_folder(folder, gltf->path);
  return path_in_game(path, folder, name, gltf->error) &&
         assets_read_level_part(gltf->assets, path, bytes, gltf->error);
}

static bool read_buffer(Gltf *gltf, GltfItem *buffer, GltfView *view) {
  const char *uri = json_string(buffer->json, "uri");
  if (uri && !buffer->visited && !gltf_read_uri(gltf, uri, &buffer->bytes)) return false;
  buffer->visited = true;
  if (!uri && (buffer->index || !gltf->binary))
    return error_set(gltf->error, "it has no uri, and there is no binary chunk for it");
  *view = uri ? (GltfView){text_string(&buffer->bytes), buffer->bytes.count, 0}
              : (GltfView){gltf->binary, gltf->binary_size, 0};
  size_t promised = 0;
  if (!gltf_size(gltf, buffer->json, "byteLength", MAX_FILE_SIZE, &promised)) return false;
  return promised <= view->size ||
         error_set(gltf->error, "byteLength is %zu, but %.60s has %zu bytes; it may be cut short",
                   promised, uri && strncmp(uri, "data:", 5) != 0 ? uri : "its data", view->size);
}

static bool read_view(Gltf *gltf, const cJSON *json, GltfView *view) {
  GltfItem *buffer = gltf_item(gltf, GLTF_BUFFERS, json_get(json, "buffer"));
  if (!buffer) return false;
  if (!read_buffer(gltf, buffer, view)) return gltf_fail_in(gltf, buffer);
  size_t offset = 0;
  size_t size = 0;
  if (!gltf_size(gltf, json, "byteOffset", MAX_FILE_SIZE, &offset) ||
      !gltf_size(gltf, json, "byteLength", MAX_FILE_SIZE, &size) ||
      !gltf_size(gltf, json, "byteStride", 256, &view->stride))
    return false;
  if (offset + size > view->size)
    return error_set(gltf->error, "it ends at byte %zu of a buffer of %zu", offset + size,
                     view->size);
  view->start += offset;
  view->size = size;
  return true;
}

static bool read_compressed_view(Gltf *gltf, GltfItem *item, const cJSON *json, GltfView *view) {
  if (!item->visited &&
      !(read_view(gltf, json, view) && gltf_decompress(gltf, json, *view, &item->bytes)))
    return error_prefix(gltf->error, "EXT_meshopt_compression: ");
  item->visited = true;
  *view = (GltfView){text_string(&item->bytes), item->bytes.count, 0};
  return gltf_size(gltf, item->json, "byteStride", 252, &view->stride);
}

bool gltf_view(Gltf *gltf, const cJSON *index, GltfView *view) {
  GltfItem *item = gltf_item(gltf, GLTF_VIEWS, index);
  if (!item) return false;
  const cJSON *compression = gltf_extension(item->json, "EXT_meshopt_compression");
  bool is_read = compression ? read_compressed_view(gltf, item, compression, view)
                             : read_view(gltf, item->json, view);
  return is_read || gltf_fail_in(gltf, item);
}

typedef struct {
  size_t type, count, width;
  bool normalized;
} Layout;

static size_t size_of_component(size_t type) {
  if (type == BYTE || type == UNSIGNED_BYTE) return 1;
  if (type == SHORT || type == UNSIGNED_SHORT) return 2;
  if (type == UNSIGNED_INT || type == FLOAT) return 4;
  return 0;
}

static double read_component(const char *bytes, const Layout *layout) {
  union {
    int8_t s8;
    uint8_t u8;
    int16_t s16;
    uint16_t u16;
    uint32_t u32;
    float f32;
  } value = {0};
  memcpy(&value, bytes, size_of_component(layout->type));
  switch (layout->type) {
  case BYTE: return layout->normalized ? clamp_d(value.s8 / 127.0, -1, 1) : value.s8;
  case UNSIGNED_BYTE: return layout->normalized ? value.u8 / 255.0 : value.u8;
  case SHORT: return layout->normalized ? clamp_d(value.s16 / 32767.0, -1, 1) : value.s16;
  case UNSIGNED_SHORT: return layout->normalized ? value.u16 / 65535.0 : value.u16;
  case UNSIGNED_INT: return value.u32;
  default: return value.f32;
  }
}

/// Reads from the `bufferView` and `byteOffset` of `json`. NULL on failure.
static double *read_elements(Gltf *gltf, const cJSON *json, const Layout *layout) {
  GltfView view = {0};
  size_t offset = 0;
  size_t component = size_of_component(layout->type);
  size_t element = component * layout->width;
  if (!gltf_view(gltf, json_get(json, "bufferView"), &view) ||
      !gltf_size(gltf, json, "byteOffset", MAX_FILE_SIZE, &offset))
    return NULL;
  size_t stride = view.stride ? view.stride : element;
  uint64_t end = layout->count ? offset + (uint64_t)(layout->count - 1) * stride + element : 0;
  if (!component) error_set(gltf->error, "%zu is not a componentType", layout->type);
  else if (stride < element)
    error_set(gltf->error, "its elements are larger than their byteStride");
  else if (end > view.size)
    error_set(gltf->error, "its %zu elements need %.0f bytes, but its bufferView has %zu",
              layout->count, (double)end, view.size);
  if (!component || stride < element || end > view.size) return NULL;
  double *values = memory_new(layout->count * layout->width, sizeof *values);
  double *value = values;
  for (size_t i = 0; i < layout->count; i++)
    for (size_t j = 0; j < layout->width; j++)
      *value++ = read_component(view.start + offset + i * stride + j * component, layout);
  return values;
}

static bool apply_sparse(Gltf *gltf, const cJSON *sparse, Layout layout, GltfData *data) {
  Layout index_layout = {.width = 1};
  if (!gltf_size(gltf, sparse, "count", data->count, &index_layout.count) ||
      !gltf_size(gltf, json_get(sparse, "indices"), "componentType", UNSIGNED_INT,
                 &index_layout.type))
    return false;
  layout.count = index_layout.count;
  double *indices = read_elements(gltf, json_get(sparse, "indices"), &index_layout);
  double *values = indices ? read_elements(gltf, json_get(sparse, "values"), &layout) : NULL;
  bool valid = values != NULL;
  for (size_t i = 0; valid && i < layout.count; i++) {
    if (indices[i] < 0 || indices[i] >= (double)data->count)
      valid = error_set(gltf->error, "it replaces element %.0f of %zu", indices[i], data->count);
    else
      memcpy(data->values + (size_t)indices[i] * data->width, values + i * data->width,
             data->width * sizeof *values);
  }
  free(indices);
  free(values);
  return valid;
}

static bool read_accessor(Gltf *gltf, const cJSON *json, GltfData *data) {
  static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
  int type = text_find(json_string(json, "type"), TYPES);
  if (type < 0) return error_set(gltf->error, "its type must be SCALAR, VEC2, VEC3, VEC4 or MAT4");
  if (!json_get(json, "count")) return error_set(gltf->error, "it has no count");
  Layout layout = {.width = type == 4 ? 16 : (size_t)type + 1,
                   .normalized = cJSON_IsTrue(json_get(json, "normalized"))};
  // One with no data of its own costs the file nothing, so it may not ask for much memory.
  bool has_view = json_get(json, "bufferView") != NULL;
  if (!gltf_size(gltf, json, "componentType", UINT16_MAX, &layout.type) ||
      !gltf_size(gltf, json, "count", has_view ? 3 * MAX_LEVEL_TRIANGLES : 1 << 20, &layout.count))
    return false;
  double *values = has_view ? read_elements(gltf, json, &layout)
                            : memory_new(layout.count * layout.width, sizeof *values);
  if (!values) return false;
  *data = (GltfData){values, layout.count, layout.width, layout.type == FLOAT};
  const cJSON *sparse = json_get(json, "sparse");
  return !sparse || apply_sparse(gltf, sparse, layout, data) ||
         error_prefix(gltf->error, "sparse: ");
}

bool gltf_accessor(Gltf *gltf, const cJSON *index, GltfData *data) {
  const GltfItem *item = gltf_item(gltf, GLTF_ACCESSORS, index);
  return item && (read_accessor(gltf, item->json, data) || gltf_fail_in(gltf, item));
}

// Wavefront OBJ. Each object becomes a node; lines, points and curves are passed over.
#include "assets/mtl.h"
#include "geometry/triangulate.h"

#include <string.h>

enum { PROGRESS_LINES = 400000 };

/// A `v` line, and the mesh vertex that was last made from it.
typedef struct {
  vec3s position;
  uint8_t color[3];
  const Mesh *mesh;
  uint32_t vertex;
  int32_t uv, normal;
} Position;

typedef struct {
  Level *level;
  Assets *assets;
  const char *path;
  Error *error;
  ARRAY(Position) positions;
  ARRAY(vec3s) uvs, normals, corners;
  ARRAY(uint32_t) vertices, indices; ///< of the face being read
  MaterialLibrary library;
  const Material *material;
  const char *object; ///< from the last `o` line
  const char *name;   ///< of the node that faces go to
  Mesh *mesh;         ///< NULL until it has a face
  size_t triangle_count;
} Reader;

static bool read_numbers(Reader *reader, char *rest, int needed, float numbers[6], int *count) {
  *count = 0;
  while (*count < 6) {
    const char *word = text_next_word(&rest);
    if (!word || *word == '#') break;
    double value;
    if (!text_to_number(word, &value))
      return error_set(reader->error, "'%.40s' is not a finite number%s", word,
                       strchr(word, ',') ? "; write decimals with a point" : "");
    if (fabs(value) > MAX_COORDINATE)
      return error_set(reader->error, "%.40s is beyond the limit of %.0f", word, MAX_COORDINATE);
    numbers[(*count)++] = (float)value;
  }
  return *count >= needed ||
         error_set(reader->error, "this line needs %d numbers and has %d", needed, *count);
}

static bool read_vertex_data(Reader *reader, char kind, char *rest) {
  float numbers[6] = {0};
  int count;
  if (!read_numbers(reader, rest, kind == 't' ? 1 : 3, numbers, &count)) return false;
  if (reader->positions.count + reader->uvs.count + reader->normals.count >= MAX_LEVEL_VERTICES)
    return error_set(reader->error, "a level may have %d vertices", MAX_LEVEL_VERTICES);
  vec3s value = v3(numbers[0], numbers[1], numbers[2]);
  if (kind == 't') {
    ARRAY_PUSH(&reader->uvs, value);
  } else if (kind == 'n') {
    ARRAY_PUSH(&reader->normals, v3_normalize(value));
  } else {
    Position position = {.position = value, .color = {255, 255, 255}};
    for (int i = 0; count == 6 && i < 3; i++)
      position.color[i] = (uint8_t)(255 * maths_pow(clamp_f(numbers[3 + i], 0, 1), 2.2) + 0.5);
    ARRAY_PUSH(&reader->positions, position);
  }
  return true;
}

/// Reads one of the numbers in `v/vt/vn`. One that is left out gives -1.
static bool read_index(Reader *reader, char **cursor, size_t count, const char *what,
                       int32_t *index) {
  char *word = text_next_field(cursor, "/");
  *index = -1;
  if (!word || !*word) return true;
  int64_t number;
  if (!text_to_integer(word, INT64_MIN, INT64_MAX, &number))
    return error_set(reader->error, "'%.40s' is not the number of a %s", word, what);
  if (number == 0 || number > (int64_t)count || number < -(int64_t)count)
    return error_set(reader->error, "the face uses %s %s, but there are %zu so far, counted from 1",
                     what, word, count);
  *index = (int32_t)(number > 0 ? number - 1 : (int64_t)count + number);
  return true;
}

static bool read_corner(Reader *reader, char *word) {
  int32_t index;
  int32_t uv;
  int32_t normal;
  if (!read_index(reader, &word, reader->positions.count, "vertex", &index) ||
      !read_index(reader, &word, reader->uvs.count, "texture coordinate", &uv) ||
      !read_index(reader, &word, reader->normals.count, "normal", &normal))
    return false;
  if (index < 0) return error_set(reader->error, "a corner of this face names no vertex");
  Position *position = &reader->positions.items[index];
  if (position->mesh != reader->mesh || position->uv != uv || position->normal != normal) {
    VertexLook look = look_plain();
    memcpy(look.color, position->color, sizeof position->color);
    if (normal >= 0) look.normal = reader->normals.items[normal];
    if (uv >= 0) {
      reader->mesh->has_uvs = true;
      look.uv[0] = reader->uvs.items[uv].x;
      look.uv[1] = 1 - reader->uvs.items[uv].y;
    }
    position->vertex = mesh_add_vertex(reader->mesh, position->position, look);
    position->mesh = reader->mesh;
    position->uv = uv;
    position->normal = normal;
  }
  ARRAY_PUSH(&reader->corners, position->position);
  ARRAY_PUSH(&reader->vertices, position->vertex);
  return true;
}

static bool read_face(Reader *reader, char *rest) {
  if (!reader->mesh) {
    LevelNode *node = level_add_node(reader->level, reader->name, -1, reader->error);
    if (!node) return false;
    node->mesh = reader->mesh =
        assets_keep_mesh(reader->assets, reader->level, memory_new(1, sizeof(Mesh)));
  }
  reader->corners.count = reader->vertices.count = 0;
  for (char *word = text_next_word(&rest); word && *word != '#'; word = text_next_word(&rest))
    if (!read_corner(reader, word)) return false;
  size_t count = reader->corners.count;
  if (count < 3 || count > MAX_POLYGON_CORNERS)
    return error_set(reader->error, "a face needs 3 to %d corners; this has %zu",
                     MAX_POLYGON_CORNERS, count);
  reader->triangle_count += count - 2;
  if (reader->triangle_count > MAX_LEVEL_TRIANGLES)
    return error_set(reader->error, "a level may have %d triangles", MAX_LEVEL_TRIANGLES);
  ARRAY_RESERVE(&reader->indices, 3 * count);
  triangulate(reader->corners.items, count, reader->indices.items);
  const uint32_t *vertices = reader->vertices.items;
  const uint32_t *corner = reader->indices.items;
  for (size_t i = 2; i < count; i++, corner += 3)
    mesh_add_triangle(reader->mesh, vertices[corner[0]], vertices[corner[1]], vertices[corner[2]],
                      reader->material);
  return true;
}

static bool has_suffix(const char *name) {
  char *copy = memory_copy_string(name);
  bool found = level_take_suffix(copy) != SUFFIX_NONE;
  free(copy);
  return found;
}

/// Exporters use groups inside an object for its materials, so only a suffix makes one a node.
static void begin_group(Reader *reader, const char *name) {
  if (reader->object && !has_suffix(name)) name = reader->object;
  if (strcmp(name, reader->name) != 0) {
    reader->name = name;
    reader->mesh = NULL;
  }
}

static bool read_line(Reader *reader, char *line) {
  enum { POSITION, UV, NORMAL, FACE, OBJECT, GROUP, USE_MATERIAL, LIBRARY };
  static const char *const KEYWORDS[] = {"v", "vt", "vn", "f", "o", "g", "usemtl", "mtllib", NULL};
  switch (text_find(text_next_word(&line), KEYWORDS)) {
  case POSITION: return read_vertex_data(reader, 'v', line);
  case UV: return read_vertex_data(reader, 't', line);
  case NORMAL: return read_vertex_data(reader, 'n', line);
  case FACE: return read_face(reader, line);
  case OBJECT:
    reader->name = reader->object = text_trim(line);
    reader->mesh = NULL;
    break;
  case GROUP: begin_group(reader, text_trim(line)); break;
  case USE_MATERIAL: reader->material = mtl_find(&reader->library, text_trim(line)); break;
  case LIBRARY:
    mtl_read(&reader->library, reader->level, reader->assets, reader->path, text_trim(line));
    break;
  default: break;
  }
  return true;
}

static bool read_lines(Reader *reader, Text *file) {
  char *cursor = file->items;
  size_t number = 1;
  for (char *line = text_next_line(&cursor); line; line = text_next_line(&cursor), number++) {
    // A backslash at the end of a line joins the next one on.
    for (size_t length = strlen(line); length && line[length - 1] == '\\' && *cursor; number++) {
      line[length - 1] = line[length] = ' ';
      length += 1 + strlen(text_next_line(&cursor));
    }
    if (number % PROGRESS_LINES == 0)
      level_tell_progress(reader->level, reader->assets, reader->path,
                          (double)(cursor - file->items) / (double)file->count / 2);
    if (!read_line(reader, line))
      return error_prefix(reader->error, "%s:%zu: ", reader->path, number);
  }
  return reader->positions.count ||
         error_set(reader->error, "%s:1: this is not an OBJ model: it has no vertices",
                   reader->path);
}

bool obj_read(Level *level, Assets *assets, const char *path, Text *file, Error *error) {
  if (!text_decode(file, path, error)) return false;
  Reader reader = {.level = level,
                   .assets = assets,
                   .path = path,
                   .error = error,
                   .material = &MATERIAL_PLAIN,
                   .name = "Mesh"};
  bool read = read_lines(&reader, file);
  FOR_EACH (node, &level->nodes) triangle_mesh_finish(&node->mesh->triangles);
  ARRAY_FREE(&reader.positions);
  ARRAY_FREE(&reader.uvs);
  ARRAY_FREE(&reader.normals);
  ARRAY_FREE(&reader.corners);
  ARRAY_FREE(&reader.vertices);
  ARRAY_FREE(&reader.indices);
  mtl_free(&reader.library);
  return read;
}

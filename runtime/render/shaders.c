#include "render/shaders.h"

#include "assets/glsl.h"
#include "assets/system_files.h"
#include "os/system.h"

#include <stdio.h>
#include <string.h>

#define ES_VERSION "#version 300 es\n"
#define DESKTOP_VERSION "#version 330 core\n"

/// A game's lines are numbered from here. Each driver words its log in its own way, but has the
/// number.
enum { OWN_LINES = 1000000 };

static const char *const FILES[][4] = {[SHADER_SURFACE] = {"deform", "lighting", "surface"},
                                       [SHADER_EFFECT] = {"lighting", "effect"},
                                       [SHADER_SKY] = {"sky"},
                                       [SHADER_FINISH] = {"finish"},
                                       [SHADER_PANE] = {"pane"},
                                       [SHADER_LINES] = {"lines"},
                                       [SHADER_CANVAS] = {"canvas"}};

static const char *const VARIANTS[] = {"SHADOW",      "CUTOUT", "GLOSSY", "LIGHTS",
                                       "SKY_PICTURE", "TRAIL",  "BLUR",   "SCREEN"};

static const char *const SAMPLERS[UNIT_PARAMETERS] = {
    "u_albedo_map",  "u_metal_rough_map", "u_normal_map", "u_occlusion_map", "u_emission_map",
    "u_sun_shadows", "u_light_shadows",   "u_palette",    "u_morph_offsets", "u_sky",
    "u_scene_color", "u_scene_depth"};

static void add_file(Text *source, const char *name) {
  char path[MAX_PATH];
  Text file = {0};
  snprintf(path, sizeof path, BUILT_IN "assets/shaders/%s.glsl", name);
  files_read_system(path, &file, &(Error){0});
  text_add_bytes(source, text_string(&file), file.count);
  ARRAY_FREE(&file);
}

/// Some drivers refuse other bytes even in comments.
static void add_own(Text *source, const char *text) {
  text_add(source, "#line %d\n", OWN_LINES + 1);
  for (; *text; text++) text_add_bytes(source, (unsigned char)*text < 128 ? text : "?", 1);
  text_add(source, "\n");
}

static void write_source(Text *source, const Program *program, GLenum stage,
                         const ShaderSource *own) {
  bool is_vertex = stage == GL_VERTEX_SHADER;
  bool has_vertex = own && program->kind == SHADER_SURFACE && glsl_defines(own->text, "vertex");
  if (is_vertex) text_add(source, "#define VERTEX\n");
  if (has_vertex) text_add(source, "#define OWN_VERTEX\n");
  if (own && glsl_defines(own->text, "surface")) text_add(source, "#define OWN_SURFACE\n");
  for (size_t i = 0; i < COUNT_OF(VARIANTS); i++)
    if (program->variant >> i & 1) text_add(source, "#define %s\n", VARIANTS[i]);
  add_file(source, "common");
  for (const char *const *name = FILES[program->kind]; *name; name++) add_file(source, *name);
  if (own && (has_vertex || !is_vertex)) add_own(source, own->text);
}

/// `program` may be 0.
static bool compile(GLuint program, GLenum stage, const char *version, const char *source,
                    Error *log) {
  GLuint shader = gl.CreateShader(stage);
  GLint compiled;
  gl.ShaderSource(shader, 2, (const char *[]){version, source}, NULL);
  gl.CompileShader(shader);
  gl.GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (!compiled) gl.GetShaderInfoLog(shader, sizeof log->text, NULL, log->text);
  if (program) gl.AttachShader(program, shader);
  gl.DeleteShader(shader);
  return compiled;
}

/// A game's shader is GLSL ES wherever the driver takes that, so what the web would refuse fails
/// here too.
static const char *version_for(Shaders *shaders, const ShaderSource *own) {
  if (own && !shaders->own_dialect) {
    bool takes_es = compile(0, GL_FRAGMENT_SHADER, ES_VERSION, "void main() {}", &(Error){0});
    shaders->own_dialect = takes_es ? DIALECT_ES : DIALECT_DESKTOP;
  }
  return OS_TRAITS.has_gles || (own && shaders->own_dialect == DIALECT_ES) ? ES_VERSION
                                                                           : DESKTOP_VERSION;
}

static bool link_stages(Shaders *shaders, const Program *program, const ShaderSource *own,
                        Error *log) {
  static const GLenum STAGES[] = {GL_FRAGMENT_SHADER, GL_VERTEX_SHADER};
  for (size_t i = 0; i < COUNT_OF(STAGES); i++) {
    Text source = {0};
    write_source(&source, program, STAGES[i], own);
    bool compiled = compile(program->id, STAGES[i], version_for(shaders, own), source.items, log);
    ARRAY_FREE(&source);
    if (!compiled) return false;
  }
  GLint linked;
  gl.LinkProgram(program->id);
  gl.GetProgramiv(program->id, GL_LINK_STATUS, &linked);
  if (!linked) gl.GetProgramInfoLog(program->id, sizeof log->text, NULL, log->text);
  return linked;
}

void shaders_explain(Error *error, const char *file, const char *log) {
  const char *first_error = strstr(log, "rror") ? strstr(log, "rror") : log;
  while (first_error > log && first_error[-1] != '\n') first_error--;
  for (const char *at = first_error; *at; at++) {
    char *cause;
    long line = *at >= '1' && *at <= '9' ? strtol(at, &cause, 10) : 0;
    if (line <= OWN_LINES) continue;
    cause += strspn(cause, "0123456789(): ");
    if (text_starts_with(cause, "error: ")) cause += strlen("error: ");
    size_t length = strcspn(cause, "\n");
    const char *list = strstr(cause, "; candidates are:"); // they follow on other lines
    if (list && (size_t)(list - cause) < length) length = (size_t)(list - cause);
    error_set(error, "%s:%ld: %.*s", file, line - OWN_LINES, (int)length, cause);
    return;
  }
  error_set(error, "%s: %.*s", file, (int)strcspn(first_error, "\n"), first_error);
}

static void find_own_uniforms(Program *program, const ShaderSource *own) {
  GLint count;
  gl.GetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &count);
  for (GLint i = 0; i < count; i++) {
    OwnUniform uniform = {0};
    GLint size;
    gl.GetActiveUniform(program->id, (GLuint)i, sizeof uniform.name, NULL, &size, &uniform.type,
                        uniform.name);
    if (!glsl_line_of_uniform(own->text, uniform.name)) continue;
    uniform.location = gl.GetUniformLocation(program->id, uniform.name);
    ARRAY_PUSH(&program->uniforms, uniform);
  }
}

static void find_uniforms(Program *program) {
  static const char *const BLOCKS[] = {[BLOCK_VIEW] = "View", [BLOCK_LIGHTS] = "Lights"};
  for (GLuint block = 0; block < COUNT_OF(BLOCKS); block++) {
    GLuint index = gl.GetUniformBlockIndex(program->id, BLOCKS[block]);
    if (index != GL_INVALID_INDEX) gl.UniformBlockBinding(program->id, index, block);
  }
  gl.UseProgram(program->id);
  for (GLint unit = 0; unit < UNIT_PARAMETERS; unit++)
    gl.Uniform1i(gl.GetUniformLocation(program->id, SAMPLERS[unit]), unit);
  program->view_projection = gl.GetUniformLocation(program->id, "u_view_projection");
  program->rows = gl.GetUniformLocation(program->id, program->kind == SHADER_SURFACE ? "u_material"
                                                                                     : "u_effect");
}

static void build(Shaders *shaders, Program *program, const ShaderSource *own) {
  Error log = {0};
  shaders->current = NULL;
  program->id = gl.CreateProgram();
  if (link_stages(shaders, program, own, &log)) {
    find_uniforms(program);
    if (own) find_own_uniforms(program, own);
    return;
  }
  if (own) shaders_explain(&program->failure, own->name, log.text);
  else
    error_set(&program->failure, "the graphics driver refused one of lope's shaders: %.800s",
              log.text);
  gl.DeleteProgram(program->id);
  program->id = 0;
}

static void clear_program(Program *program) {
  if (program->id) gl.DeleteProgram(program->id);
  ARRAY_FREE(&program->uniforms);
}

static Program *find_program(Shaders *shaders, ShaderKind kind, unsigned variant,
                             const ShaderSource *own) {
  Hash name = own ? hash_string(0, own->name) : 0;
  Hash version = own ? own->version : 0;
  Program *found = NULL;
  FOR_EACH (known, &shaders->programs)
    if ((*known)->kind == kind && (*known)->variant == variant && (*known)->name == name)
      found = *known;
  if (found && found->version == version) return found;
  if (!found) {
    found = memory_new(1, sizeof *found);
    ARRAY_PUSH(&shaders->programs, found);
  }
  clear_program(found);
  *found = (Program){kind, variant, name, .version = version};
  build(shaders, found, own);
  return found;
}

const Program *shaders_use(Shaders *shaders, ShaderKind kind, unsigned variant,
                           const ShaderSource *own) {
  const Program *program = find_program(shaders, kind, variant, own);
  if (!program->id) {
    shaders->error = program->failure;
    return NULL;
  }
  if (program != shaders->current) gl.UseProgram(program->id);
  shaders->current = program;
  return program;
}

void shaders_free(Shaders *shaders) {
  FOR_EACH (program, &shaders->programs) {
    clear_program(*program);
    free(*program);
  }
  ARRAY_FREE(&shaders->programs);
  shaders->current = NULL;
}

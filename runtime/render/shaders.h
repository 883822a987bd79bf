// The programs of assets/shaders, and of a game's own files. Each variant is built when first
// needed.
#pragma once

#include "assets/material.h"
#include "render/gl.h"

/// Texture units. The first are in the order of MapKind.
enum {
  UNIT_IMAGE,
  UNIT_SUN_SHADOWS = MAP_COUNT,
  UNIT_LIGHT_SHADOWS,
  UNIT_PALETTE,
  UNIT_MORPHS,
  UNIT_SKY,
  UNIT_SCENE_COLOR,
  UNIT_SCENE_DEPTH,
  UNIT_PARAMETERS
};

enum { BLOCK_VIEW, BLOCK_LIGHTS };

typedef enum {
  SHADER_SURFACE,
  SHADER_EFFECT,
  SHADER_SKY,
  SHADER_FINISH,
  SHADER_PANE,
  SHADER_LINES,
  SHADER_CANVAS
} ShaderKind;

/// Each is a macro of that name in the shader.
enum {
  VARIANT_SHADOW = 1,
  VARIANT_CUTOUT = 2,
  VARIANT_GLOSSY = 4,
  VARIANT_LIGHTS = 8,
  VARIANT_SKY_PICTURE = 16,
  VARIANT_TRAIL = 32,
  VARIANT_BLUR = 64,
  VARIANT_SCREEN = 128
};

/// One that a game's shader declares.
typedef struct {
  char name[MAX_PARAMETER_NAME];
  GLint location;
  GLenum type;
} OwnUniform;

typedef struct {
  ShaderKind kind;
  unsigned variant;
  Hash name, version; ///< of the game's file; or 0
  GLuint id;          ///< 0 if it could not be built
  Error failure;
  GLint view_projection;
  GLint rows; ///< `u_material` or `u_effect`
  ARRAY(OwnUniform) uniforms;
} Program;

/// All zeros to begin with.
typedef struct {
  ARRAY(Program *) programs;
  const Program *current;
  Error error; ///< why something could not be drawn, since this was last emptied
  enum { DIALECT_UNKNOWN, DIALECT_ES, DIALECT_DESKTOP } own_dialect;
} Shaders;

/// `own` is optional. NULL, with `error` set, if it cannot be built.
const Program *shaders_use(Shaders *shaders, ShaderKind kind, unsigned variant,
                           const ShaderSource *own);
void shaders_free(Shaders *shaders);

/// Makes "FILE:LINE: CAUSE" of the first complaint in a driver's log about a game's file.
void shaders_explain(Error *error, const char *file, const char *log);

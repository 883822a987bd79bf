// What a view is drawn onto: linear light with anti-aliasing, and the passes that make a picture of
// it.
#pragma once

#include "render/materials.h"
#include "scene/environment.h"

enum { GLOW_LEVELS = 5 };

typedef struct {
  GLuint framebuffer, texture;
  int width, height;
} Target;

/// All zeros to begin with.
typedef struct {
  GLuint sampled, samples[2]; ///< the framebuffer of the world, and its colour and depth
  Target light;               ///< that without the samples
  GLuint depth;               ///< the same
  Target glow[GLOW_LEVELS];
  Target mapped; ///< for a game's own pass to read
  Target picture;
  GLuint no_attributes; ///< a vertex array
} Film;

/// It is made if it is all zeros, and left bound.
void target_resize(Target *target, GLenum storage, int width, int height);

void film_resize(Film *film, int width, int height);

/// Makes `sampled` the framebuffer, with its viewport.
void film_bind(const Film *film);

/// Lets shaders read what has been drawn so far, and goes on drawing.
void film_share_scene(const Film *film, bool with_depth);

/// Glow, tone mapping and the game's own pass. It leaves `picture` bound.
void film_finish(Film *film, Gpu *gpu, const Environment *environment);

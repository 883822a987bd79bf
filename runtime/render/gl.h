// The common part of OpenGL 3.3 and WebGL 2, as functions that are found once there is a context.
// OpenGL ES's header declares just that part, and nothing is linked by its names.
#pragma once

#include <GLES3/gl3.h>
#include <stdbool.h>

// clang-format off
#define GL_FUNCTIONS(X) \
  X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindBufferBase) X(BindFramebuffer) \
  X(BindRenderbuffer) X(BindSampler) X(BindTexture) X(BindVertexArray) X(BlendFuncSeparate) \
  X(BlitFramebuffer) X(BufferData) X(Clear) X(ColorMask) X(CompileShader) X(CreateProgram) \
  X(CreateShader) X(CullFace) X(DeleteBuffers) X(DeleteProgram) X(DeleteShader) X(DeleteTextures) \
  X(DeleteVertexArrays) X(DepthFunc) X(DepthMask) X(Disable) X(DrawArrays) X(DrawArraysInstanced) \
  X(DrawBuffers) X(DrawElementsInstanced) X(Enable) X(EnableVertexAttribArray) \
  X(FramebufferRenderbuffer) X(FramebufferTexture2D) X(FramebufferTextureLayer) X(FrontFace) \
  X(GenBuffers) X(GenFramebuffers) X(GenRenderbuffers) X(GenSamplers) X(GenTextures) \
  X(GenVertexArrays) X(GenerateMipmap) X(GetActiveUniform) X(GetIntegerv) X(GetProgramInfoLog) \
  X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetUniformBlockIndex) X(GetUniformLocation) \
  X(LinkProgram) X(PixelStorei) X(ReadBuffer) X(ReadPixels) X(RenderbufferStorageMultisample) \
  X(SamplerParameteri) X(ShaderSource) X(StencilFunc) X(StencilOp) X(TexImage2D) X(TexImage3D) \
  X(TexParameteri) X(TexSubImage2D) X(Uniform1fv) X(Uniform1i) X(Uniform2fv) X(Uniform3fv) \
  X(Uniform4fv) X(UniformBlockBinding) X(UniformMatrix4fv) X(UseProgram) X(VertexAttribDivisor) \
  X(VertexAttribPointer) X(Viewport)
// clang-format on

typedef struct {
#define X(name) __typeof__(&gl##name) name; // NOLINT(bugprone-macro-parentheses): a name
  GL_FUNCTIONS(X)
#undef X
} Gl;

extern Gl gl;

/// False if the driver lacks any.
bool gl_load(void *(*find)(const char *name));

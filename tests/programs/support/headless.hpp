// EGL contexts on 64x64 pbuffers with depth and stencil. They need no display and no GPU.
#pragma once

#include <EGL/egl.h>

namespace scene {

enum class Profile { core, compat, es };

inline constexpr int kSize = 64;

// What open() made.
extern EGLDisplay display;
extern EGLSurface surface;
extern EGLContext context;

Profile profile_named(const char* name);
Profile profile();

// Makes a context of the driver's highest version current.
void open(Profile wanted);
// A program may set this, for open() to call last.
extern void (*after_open)();

EGLContext create_context(EGLContext share = EGL_NO_CONTEXT);
EGLSurface create_surface();
void make_current(EGLContext next, EGLSurface target = surface);
void release();
void swap();

// What EARLIER_RUNS says. The watcher takes faster paths after a region's first few runs.
int earlier_runs();

}  // namespace scene

/* The C API of glstate: capture, restore and release. */
#ifndef GLSTATE_GLSTATE_H
#define GLSTATE_GLSTATE_H

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*) */
typedef struct glstate_context glstate_context;
typedef struct glstate_snapshot glstate_snapshot;
typedef void (*glstate_function)(void);
typedef glstate_function (*glstate_loader)(const char* name);
/* NOLINTEND(modernize-*) */

/* For the current GL context. Null if there is none. */
glstate_context* glstate_context_create(glstate_loader loader);
void glstate_context_release(glstate_context* context);

/* Null if the context is null, or while a display list is being compiled. */
glstate_snapshot* glstate_capture(const glstate_context* context);

/* Returns how many values could not be restored, or -1 if an argument is null. */
int glstate_restore(const glstate_context* context, const glstate_snapshot* snapshot);
void glstate_snapshot_release(glstate_snapshot* snapshot);

#ifdef __cplusplus
}
#endif
#endif

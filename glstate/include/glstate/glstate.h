/* The C API of glstate: select, capture, reset and restore. */
#ifndef GLSTATE_GLSTATE_H
#define GLSTATE_GLSTATE_H

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*) */
typedef struct glstate_context glstate_context;
typedef struct glstate_selection glstate_selection;
typedef struct glstate_snapshot glstate_snapshot;
typedef void (*glstate_function)(void);
typedef glstate_function (*glstate_loader)(const char* name);
/* NOLINTEND(modernize-*) */

/* For the current GL context. Null if there is none, or if the loader lacks a function of its version. */
glstate_context* glstate_context_create(glstate_loader loader);
void glstate_context_release(glstate_context* context);

/* The name of a function that the current GL context should have and the loader lacks, or null. */
const char* glstate_missing_function(glstate_loader loader);

/* A new selection is empty. It belongs to no context. */
glstate_selection* glstate_selection_create(void);
void glstate_selection_release(glstate_selection* selection);

/* A group is "blend" or "everything"; state is "GL_DEPTH_FUNC" or "depth_func". These return 0, or -1 for an
   unknown name or a null argument. */
int glstate_selection_add_group(glstate_selection* selection, const char* name);
int glstate_selection_add_state(glstate_selection* selection, const char* name);
int glstate_selection_remove_group(glstate_selection* selection, const char* name);
int glstate_selection_remove_state(glstate_selection* selection, const char* name);

/* Each of these narrows the whole selection. Adding widens it again, so narrow last. */
void glstate_selection_units(glstate_selection* selection, unsigned first, unsigned count);
void glstate_selection_attributes(glstate_selection* selection, unsigned first, unsigned count);
void glstate_selection_binding_points(glstate_selection* selection, unsigned first, unsigned count);
void glstate_selection_first_index_only(glstate_selection* selection);

/* Null if an argument is null, or while a display list is being compiled. */
glstate_snapshot* glstate_capture(const glstate_context* context);
glstate_snapshot* glstate_capture_selection(const glstate_context* context,
                                            const glstate_selection* selection);

/* These return how many values could not be written, or -1 if an argument is null. */
int glstate_restore(const glstate_context* context, const glstate_snapshot* snapshot);
int glstate_reset_to_defaults(const glstate_context* context, const glstate_selection* selection);

void glstate_snapshot_release(glstate_snapshot* snapshot);

#ifdef __cplusplus
}
#endif
#endif

"""The errors that each case of the `scenarios` program must give, and no others."""

from interposer.harness.expected import deleted, edit, enabled, gl_error, growing, state, switched

WHOLE_SURFACE = [0, 0, 64, 64]
WHITE = [1, 1, 1, 1]
RED = [1, 0, 0, 1]


def matrix(scale=1, z=0):
    return [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, 1, 0, 0, 0, z, 1]


CONTEXT_STATE = {
    "blend_left_enabled": [enabled("GL_BLEND")],
    "srgb_writes_left_enabled": [enabled("GL_FRAMEBUFFER_SRGB")],
    "scissor_left_enabled": [
        enabled("GL_SCISSOR_TEST"), state("GL_SCISSOR_BOX", WHOLE_SURFACE, [4, 8, 12, 16])],
    "last_plane_unit_left_active": [state("GL_ACTIVE_TEXTURE", "GL_TEXTURE0", "GL_TEXTURE2")],
    "separate_blend_factors_flattened": [
        state("GL_BLEND_SRC_ALPHA", "GL_ZERO", "GL_SRC_ALPHA"),
        state("GL_BLEND_DST_ALPHA", "GL_ONE", "GL_ONE_MINUS_SRC_ALPHA")],
    "indexed_blending_flattened": [
        state("GL_BLEND", True, False, index=1, after_is_default=True),
        state("GL_BLEND_EQUATION_RGB", "GL_MAX", "GL_FUNC_ADD", index=1),
        state("GL_BLEND_EQUATION_ALPHA", "GL_MAX", "GL_FUNC_ADD", index=1)],
    "debug_callback_replaced": [state("GL_DEBUG_CALLBACK_FUNCTION"), enabled("GL_DEBUG_OUTPUT_SYNCHRONOUS")],
    "read_framebuffer_overwritten_by_restore": [state("GL_READ_FRAMEBUFFER_BINDING", 1, 2)],
    "texture_restored_on_wrong_unit": [state("GL_TEXTURE_BINDING_2D", 1, 3, index=0)],
    "timer_query_left_active": [state("GL_CURRENT_QUERY", 0, 1, target="GL_TIME_ELAPSED")],
    "uniform_binding_point_overwritten": [
        state("GL_UNIFORM_BUFFER_BINDING", 1, 2), state("GL_UNIFORM_BUFFER_BINDING", 1, 2, index=2)],
    "unpack_buffer_left_bound": [state("GL_PIXEL_UNPACK_BUFFER_BINDING", 0, 1, after_is_default=False)],
    "unpack_layout_left_set": [state("GL_UNPACK_ALIGNMENT", 4, 1), state("GL_UNPACK_ROW_LENGTH", 0, 16)],
    "vertex_array_restored_to_zero": [state("GL_VERTEX_ARRAY_BINDING", 1, 0, after_is_default=True)],
    "offscreen_pass_leaves_viewport_and_program": [
        state("GL_VIEWPORT", WHOLE_SURFACE, [0, 0, 16, 16]), state("GL_CURRENT_PROGRAM", 1, 4)],
    "one_viewport_moved_by_a_fraction": [state("GL_VIEWPORT", WHOLE_SURFACE, [0.25, 0, 64, 64], index=3)],
    "clear_depth_changed_below_float_precision": [state("GL_DEPTH_CLEAR_VALUE", 0.5, 0.5 + 2 ** -40)],
    "stencil_mask_loses_its_top_bit": [state("GL_STENCIL_WRITEMASK", 0xffffffff, 0x7fffffff)],
    "integer_attribute_changed": [state("GL_CURRENT_VERTEX_ATTRIB", index=2)],
    "wireframe_left_on": [state("GL_POLYGON_MODE", "GL_FILL", "GL_LINE")],
    "framebuffer_without_stencil_left_bound": [state("GL_DRAW_FRAMEBUFFER_BINDING", 0, 1)],
    "stencil_reference_set_while_unreadable": [state("GL_STENCIL_REF", 5, 7)],
    "es_extension_state_left_set": [
        state("GL_TEXTURE_BINDING_EXTERNAL_OES", 0, 1, index=0),
        state("GL_BLEND_EQUATION_RGB", "GL_FUNC_ADD", "GL_MULTIPLY"),
        state("GL_BLEND_EQUATION_ALPHA", "GL_FUNC_ADD", "GL_MULTIPLY"),
        enabled("GL_CLIP_DISTANCE1"), enabled("GL_DEPTH_CLAMP")],
    "clean_own_vertex_array": [],
    "clean_nan_attribute_kept": [],
    "clean_rejected_calls": [],
}

COMPATIBILITY = {
    "current_colour_left_set": [state("GL_CURRENT_COLOR", WHITE, RED)],
    "colour_set_between_begin_and_end": [state("GL_CURRENT_COLOR", WHITE, [0, 1, 0, 1])],
    "matrices_pushed_and_never_popped": [
        state("GL_PROJECTION_STACK_DEPTH", 1, 2), state("GL_MODELVIEW_STACK_DEPTH", 1, 2),
        state("GL_PROJECTION_MATRIX", matrix(), matrix(scale=2)),
        state("GL_MODELVIEW_MATRIX", matrix(z=-5), matrix())],
    "texture_environment_outside_pushed_mask": [
        state("GL_TEXTURE_ENV_MODE", "GL_REPLACE", "GL_MODULATE", index=0)],
    "attributes_pushed_and_never_popped": [
        state("GL_ATTRIB_STACK_DEPTH", 0, 1), state("GL_CLIENT_ATTRIB_STACK_DEPTH", 0, 1)],
    "lighting_left_set": [
        enabled("GL_LIGHT2"), state("GL_SPOT_EXPONENT", 0, 4, target="GL_LIGHT2"),
        state("GL_SHININESS", 0, 8, target="GL_BACK")],
    "texture_generation_left_set": [
        state("GL_TEXTURE_GEN_MODE", "GL_EYE_LINEAR", "GL_SPHERE_MAP", index=1, target="GL_T")],
    "clip_plane_left_set": [
        state("GL_CLIP_PLANE0", [0, 0, 0, 0], [0, 1, 0, 2]), enabled("GL_CLIP_DISTANCE0")],
    "colour_material_changes_the_material": [
        state("GL_CURRENT_COLOR", [0, 0, 1, 1], RED),
        state("GL_EMISSION", [0, 0, 1, 1], RED, target="GL_FRONT")],
    "bitmap_moves_the_raster_position": [state("GL_CURRENT_RASTER_POSITION", [8, 8, 0, 1], [12, 8, 0, 1])],
    "stipple_changed_under_wide_pack_state": [state("GL_POLYGON_STIPPLE")],
    "float_framebuffer_left_bound": [state("GL_DRAW_FRAMEBUFFER_BINDING", 0, 1)],
    "clean_pushed_and_popped": [],
    "clean_list_only_compiled": [],
}

WITHOUT_GETTER = {
    "conditional_rendering_left_on": [state("GL_CONDITIONAL_RENDER", 0, 1)],
    "begin_left_open": [enabled("GL_BEGIN_END")],
    "begin_left_open_by_a_list": [enabled("GL_BEGIN_END")],
    "list_left_open": [state("GL_LIST_INDEX", 0, 1)],
    "host_buffer_left_mapped": [edit("buffer", 1, "GL_BUFFER_MAPPED", False, True)],
    "clean_everything_closed_again": [],
    "clean_rejected_begins": [],
}

OBJECT_STATE = {
    "attribute_left_in_default_array": [
        edit("vertex_array", 0, "GL_VERTEX_ATTRIB_ARRAY_ENABLED", False, True, index=1),
        edit("vertex_array", 0, "GL_VERTEX_ATTRIB_ARRAY_SIZE", 4, 2, index=1),
        edit("vertex_array", 0, "GL_VERTEX_ATTRIB_ARRAY_STRIDE", 0, 16, index=1),
        edit("vertex_array", 0, "GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING", 0, 1, index=1)],
    "element_buffer_cleared_in_host_array": [
        edit("vertex_array", 1, "GL_ELEMENT_ARRAY_BUFFER_BINDING", 1, 0)],
    "unbound_array_edited_by_binding": [
        edit("vertex_array", 1, "GL_VERTEX_ATTRIB_ARRAY_DIVISOR", 0, 1, index=2)],
    "unbound_array_edited_by_name": [
        edit("vertex_array", 1, "GL_VERTEX_ATTRIB_ARRAY_ENABLED", False, True, index=3)],
    "filter_set_before_own_texture_is_bound": [
        edit("texture", 1, "GL_TEXTURE_MIN_FILTER", "GL_NEAREST", "GL_LINEAR")],
    "unbound_texture_edited_by_name": [
        edit("texture", 1, "GL_TEXTURE_WRAP_S", "GL_REPEAT", "GL_CLAMP_TO_EDGE")],
    "unbound_texture_edited_on_es": [edit("texture", 1, "GL_TEXTURE_MAG_FILTER", "GL_LINEAR", "GL_NEAREST")],
    "host_texture_respecified": [
        edit("texture", 1, "GL_TEXTURE_WIDTH", 16, 2), edit("texture", 1, "GL_TEXTURE_HEIGHT", 8, 2)],
    "host_sampler_edited": [edit("sampler", 1, "GL_TEXTURE_COMPARE_FUNC", "GL_LEQUAL", "GL_GREATER")],
    "host_attachment_replaced": [
        edit("framebuffer", 1, "GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME", 1, 2, index=1)],
    "unbound_framebuffer_buffers_changed": [
        edit("framebuffer", 1, "GL_DRAW_BUFFER1", "GL_NONE", "GL_COLOR_ATTACHMENT1"),
        edit("framebuffer", 1, "GL_READ_BUFFER", "GL_COLOR_ATTACHMENT0", "GL_COLOR_ATTACHMENT1")],
    "host_texture_edited_from_sharing_context": [edit("texture", 1, "GL_TEXTURE_MAX_LEVEL", 1000, 3)],
    "same_name_in_another_share_group": [edit("texture", 1, "GL_TEXTURE_MAX_LEVEL", 1000, 3)],
    "clean_host_texture_put_back": [],
    "clean_contents_are_not_compared": [],
    "clean_own_texture_edited_from_sharing_context": [],
    "clean_own_texture_made_by_binding": [],
}

OBJECT_LIFETIME = {
    "host_texture_deleted_by_stale_name": [
        deleted("texture", 1), state("GL_TEXTURE_BINDING_2D", 1, 0, index=1)],
    "deleted_name_used_again": [deleted("texture", 1)],
    "flagged_program_destroyed_by_switch": [
        state("GL_CURRENT_PROGRAM", 1, 4), deleted("program", 1), gl_error("GL_INVALID_VALUE")],
    "vertex_array_lost_every_frame": [growing("vertex_array")],
    "buffer_lost_every_fourth_frame": [growing("buffer")],
    "clean_own_shader_deleted_twice": [],
    "clean_own_objects_deleted_while_bound": [],
    "clean_unused_names_deleted": [],
    "clean_one_time_set_up": [],
    "clean_cache_levels_off": [],
    "clean_objects_freed_in_a_sharing_context": [],
    "clean_objects_die_with_their_context": [],
}

ERRORS_AND_CONTEXTS = {
    "error_left_pending": [gl_error("GL_INVALID_ENUM")],
    "clean_error_pending_before": [],
    "clean_error_read_by_the_sdk": [],
    "context_left_switched": [switched("contexts")],
    "context_left_released": [switched("contexts")],
    "context_lost_by_releasing_the_thread": [switched("contexts")],
    "draw_surface_left_switched": [switched("draw surfaces")],
    "read_surface_left_switched": [switched("read surfaces")],
    "leak_before_switching_away": [switched("contexts"), enabled("GL_CULL_FACE")],
    "leaks_on_both_sides_of_a_switch": [enabled("GL_CULL_FACE"), state("GL_DEPTH_WRITEMASK", True, False)],
    "leak_in_a_context_destroyed_while_current": [enabled("GL_BLEND")],
    "clean_context_switched_back": [],
    "clean_restored_after_switching_back": [],
    "clean_failed_switch": [],
}

ON_EGL = {**CONTEXT_STATE, **COMPATIBILITY, **WITHOUT_GETTER, **OBJECT_STATE, **OBJECT_LIFETIME,
          **ERRORS_AND_CONTEXTS}

ON_GLX = {
    "glx_frames": [enabled("GL_BLEND", count=3)],
    "glx_context_left_switched": [switched("contexts"), enabled("GL_CULL_FACE")],
    "glx_context_left_released": [switched("contexts")],
    "glx_read_drawable_left_switched": [switched("read surfaces")],
    "glx_host_texture_deleted_from_sharing_context": [deleted("texture", 1)],
    "glx_clean_context_switched_back": [],
}

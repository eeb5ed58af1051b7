"""What glad's copy of gl.xml lacks: the registry's later commands, and extensions that were never registered."""

from dataclasses import dataclass, field
from importlib.resources import files
from xml.etree.ElementTree import Element, SubElement, fromstring


@dataclass(frozen=True)
class Extension:
    """A command is its name and its parameters' types. A token that gl.xml has goes by its name there."""

    name: str
    apis: str
    commands: dict[str, str] = field(default_factory=dict)
    tokens: str = ""


_RECTANGLE = "GLint GLint GLint GLint"
_NEW_TOKENS = {"GL_MAX_PIXEL_LOCAL_STORAGE_PLANES_ANGLE": 0x96E0,
               "GL_MAX_COMBINED_DRAW_BUFFERS_AND_PIXEL_LOCAL_STORAGE_PLANES_ANGLE": 0x96E1,
               "GL_PIXEL_LOCAL_STORAGE_ACTIVE_PLANES_ANGLE": 0x96E2}

EXTENSIONS = [
    Extension("ARM_shader_core_properties", "gles2", {"glMaxActiveShaderCoresARM": "GLuint"}),
    Extension("EXT_framebuffer_blit_layers", "gl|glcore|gles2", {
        "glBlitFramebufferLayersEXT": f"{_RECTANGLE} {_RECTANGLE} GLbitfield GLenum",
        "glBlitFramebufferLayerEXT": f"{_RECTANGLE} GLint {_RECTANGLE} GLint GLbitfield GLenum"}),
    Extension("EXT_mesh_shader", "gl|glcore|gles2", {
        "glDrawMeshTasksEXT": "GLuint GLuint GLuint",
        "glDrawMeshTasksIndirectEXT": "GLintptr",
        "glMultiDrawMeshTasksIndirectEXT": "GLintptr GLsizei GLsizei",
        "glMultiDrawMeshTasksIndirectCountEXT": "GLintptr GLintptr GLsizei GLsizei"}),
    Extension("MESA_map_buffer_client_pointer", "gl|glcore", {
        "glAddClientPointerRangeMESA": "* GLsizeiptr", "glReleaseClientPointerRangeMESA": "GLbitfield *"}),
    Extension("NV_pack_subimage", "gles2", tokens="GL_PACK_ROW_LENGTH GL_PACK_SKIP_ROWS GL_PACK_SKIP_PIXELS"),
    Extension("OVR_multiview", "gl|glcore|gles2", {
        "glNamedFramebufferTextureMultiviewOVR": "GLuint GLenum GLuint GLint GLint GLsizei"}),

    Extension("ANGLE_base_vertex_base_instance", "gles2", {
        "glDrawArraysInstancedBaseInstanceANGLE": "GLenum GLint GLsizei GLsizei GLuint",
        "glDrawElementsInstancedBaseVertexBaseInstanceANGLE": "GLenum GLsizei GLenum * GLsizei GLint GLuint",
        "glMultiDrawArraysInstancedBaseInstanceANGLE": "GLenum * * * * GLsizei",
        "glMultiDrawElementsInstancedBaseVertexBaseInstanceANGLE": "GLenum * GLenum * * * * GLsizei"}),
    Extension("ANGLE_clip_cull_distance", "gles2",
              tokens="GL_MAX_CLIP_DISTANCES " + " ".join(f"GL_CLIP_DISTANCE{number}" for number in range(8))),
    Extension("ANGLE_get_tex_level_parameter", "gles2",
              {"glGetTexLevelParameterivANGLE": "GLenum GLint GLenum *"},
              "GL_TEXTURE_WIDTH GL_TEXTURE_HEIGHT GL_TEXTURE_DEPTH GL_TEXTURE_INTERNAL_FORMAT"),
    Extension("ANGLE_multi_draw", "gles2", {
        "glMultiDrawArraysANGLE": "GLenum * * GLsizei",
        "glMultiDrawArraysInstancedANGLE": "GLenum * * * GLsizei",
        "glMultiDrawElementsANGLE": "GLenum * GLenum * GLsizei",
        "glMultiDrawElementsInstancedANGLE": "GLenum * GLenum * * GLsizei"}),
    Extension("ANGLE_polygon_mode", "gles2", {"glPolygonModeANGLE": "GLenum GLenum"},
              "GL_POLYGON_MODE GL_POLYGON_OFFSET_LINE GL_LINE GL_FILL"),
    Extension("ANGLE_provoking_vertex", "gles2", {"glProvokingVertexANGLE": "GLenum"},
              "GL_PROVOKING_VERTEX GL_FIRST_VERTEX_CONVENTION GL_LAST_VERTEX_CONVENTION"),
    Extension("ANGLE_shader_pixel_local_storage", "gles2", {
        "glBeginPixelLocalStorageANGLE": "GLsizei *", "glEndPixelLocalStorageANGLE": "GLsizei *",
        "glEndPixelLocalStorageImplicitANGLE": "", "glFramebufferPixelLocalStorageInterruptANGLE": "",
        "glFramebufferPixelLocalStorageRestoreANGLE": ""}, " ".join(_NEW_TOKENS)),
    Extension("ANGLE_stencil_texturing", "gles2", tokens="GL_DEPTH_STENCIL_TEXTURE_MODE"),
    Extension("ANGLE_texture_multisample", "gles2", {
        "glSampleMaskiANGLE": "GLuint GLbitfield",
        "glTexStorage2DMultisampleANGLE": "GLenum GLsizei GLenum GLsizei GLsizei GLboolean"},
        "GL_SAMPLE_MASK GL_SAMPLE_MASK_VALUE GL_MAX_SAMPLE_MASK_WORDS GL_TEXTURE_2D_MULTISAMPLE "
        "GL_TEXTURE_BINDING_2D_MULTISAMPLE"),
]


def _command(name: str, types: str) -> Element:
    """Declared as returning nothing: the library calls none that has a result, and the stubs only jump."""
    parameters = "".join(
        f"<param>{'void *' if kind == '*' else f'<ptype>{kind}</ptype> '}<name>argument{number}</name></param>"
        for number, kind in enumerate(types.split()))
    return fromstring(f"<command><proto>void <name>{name}</name></proto>{parameters}</command>")


def gl_xml() -> Element:
    """glad's registry with the supplement. What a newer glad has already is kept as it is."""
    root = fromstring((files("glad") / "files/gl.xml").read_bytes())
    commands, extensions = root.findall("commands")[0], root.findall("extensions")[0]
    known = {each.text for each in commands.iterfind("command/proto/name")}
    known |= {each.get("name") for each in root.iterfind("enums/enum")}
    tokens = SubElement(root, "enums", namespace="GL")
    for name, value in _NEW_TOKENS.items():
        if name not in known:
            SubElement(tokens, "enum", name=name, value=hex(value))
    for extension in EXTENSIONS:
        element = extensions.find(f"extension[@name='GL_{extension.name}']")
        if element is None:
            element = SubElement(extensions, "extension", name="GL_" + extension.name, supported=extension.apis)
        required = SubElement(element, "require")
        for name in extension.tokens.split():
            SubElement(required, "enum", name=name)
        for name, types in extension.commands.items():
            if name not in known:
                commands.append(_command(name, types))
                SubElement(required, "command", name=name)
    return root

"""What is bound to texture units and image units."""

from typing import Iterator

from .buffers import TEXTURE_BUFFERS
from .calls import SHADING
from .schema import (ALWAYS, COUNT, DESKTOP, INDEX, UNIT, UNITS, Condition, Domain, Phase, Range, Setting, Since,
                     Spread, call, on)
from .shorthand import boolean, enable, enum, integer, name, simple

_FACES = " ".join(f"GL_TEXTURE_CUBE_MAP_{sign}_{axis}" for axis in "XYZ" for sign in ("POSITIVE", "NEGATIVE"))
_EDITS = (r"gl(Compressed|Copy)?Tex(Sub)?Image\dD\w* glTexStorage\w+ glTexParameter\w+ glTexBuffer(Range)? "
          r"glGenerateMipmap glGetn?(Compressed)?TexImage glEGLImageTargetTex(ture2DOES|StorageEXT)")
_TARGETS = {
    "1D": DESKTOP,
    "2D": ALWAYS,
    "3D": Since(12, 30, "OES_texture_3D"),
    "CUBE_MAP": Since(13, 20),
    "1D_ARRAY": Since(30, 0, "EXT_texture_array"),
    "2D_ARRAY": Since(30, 30, "EXT_texture_array"),
    "RECTANGLE": Since(31, 0, "ARB_texture_rectangle NV_texture_rectangle"),
    "BUFFER": TEXTURE_BUFFERS,
    "2D_MULTISAMPLE": Since(32, 31, "ARB_texture_multisample ANGLE_texture_multisample"),
    "2D_MULTISAMPLE_ARRAY": Since(32, 32, "ARB_texture_multisample OES_texture_storage_multisample_2d_array"),
    "CUBE_MAP_ARRAY": Since(40, 32, "ARB_texture_cube_map_array OES_texture_cube_map_array "
                            "EXT_texture_cube_map_array"),
    "EXTERNAL_OES": Since(extensions="OES_EGL_image_external EXT_YUV_target"),
}


def settings() -> Iterator[Setting]:
    yield simple("the active texture unit", "later texture binds and edits go to the wrong unit", "textures",
                 "glActiveTexture", enum("GL_ACTIVE_TEXTURE", "GL_TEXTURE0"), read_by=(),
                 phase=Phase.selectors, pushed_by="TEXTURE")
    for kind, since in _TARGETS.items():
        target = "GL_TEXTURE_" + kind
        yield Setting("a texture binding", "later draws sample, and later uploads overwrite, the wrong texture",
                      "textures", [name("GL_TEXTURE_BINDING_" + kind, "texture")], call("glBindTexture", target),
                      [on("glBindTexture", target), on("glBindMultiTextureEXT", UNIT, target)], since, UNITS,
                      set_in_part_by=[on("glBindTextures", INDEX, COUNT), on("glBindTextureUnit", INDEX)],
                      read_by=SHADING, condition=Condition.sampled_target,
                      pushed_by="" if "MULTISAMPLE" in kind else "TEXTURE",
                      edits_through=[on(_EDITS, f"{target} {_FACES}" if kind == "CUBE_MAP" else target)])
    yield Setting("a sampler binding", "later draws filter and wrap by the wrong parameters", "samplers",
                  [name("GL_SAMPLER_BINDING", "sampler")], call("glBindSampler", INDEX),
                  [on("glBindSampler", INDEX), on("glBindSamplers", INDEX, COUNT)],
                  Since(33, 30, "ARB_sampler_objects"), UNITS, read_by=SHADING,
                  condition=Condition.sampled_unit)
    yield enable("GL_TEXTURE_CUBE_MAP_SEAMLESS", "seamless cube maps", "later cube maps show or lose seams",
                 "samplers", since=Since(32, 0, "ARB_seamless_cube_map"), condition=Condition.doubtful)
    yield Setting("an image binding", "later shaders load from and store to the wrong image", "images",
                  [name("GL_IMAGE_BINDING_NAME", "texture"), integer("GL_IMAGE_BINDING_LEVEL"),
                   boolean("GL_IMAGE_BINDING_LAYERED"), integer("GL_IMAGE_BINDING_LAYER"),
                   enum("GL_IMAGE_BINDING_ACCESS", "GL_READ_ONLY"),
                   enum("GL_IMAGE_BINDING_FORMAT", "GL_R8", default_es="GL_R32UI")],
                  call("glBindImageTexture", INDEX),
                  [on("glBindImageTexture", INDEX), on("glBindImageTextures", INDEX, COUNT)],
                  Since(42, 31, "ARB_shader_image_load_store EXT_shader_image_load_store"),
                  Domain("image unit", "GL_MAX_IMAGE_UNITS", Spread.argument, Range.binding_points),
                  read_by=SHADING, condition=Condition.doubtful)

"""The state inside textures and samplers."""

from typing import Iterator

from .calls import SHADING
from .schema import (ALWAYS, ANY, NAME, TARGET, TARGET_UNIT, TOKEN, Condition, On, Owner, Row, Setting, Since,
                     call, on)
from .shorthand import boolean, enum, integer, real

_FORMS = "(I?[ifu]+v?)"
_ANISOTROPY = Since(46, 0, "EXT_texture_filter_anisotropic ARB_texture_filter_anisotropic")
_SWIZZLE = Since(33, 30, "ARB_texture_swizzle EXT_texture_swizzle")
_SHADOWS = Since(14, 30, "EXT_shadow_samplers")
_BORDER = Since(10, 32, "OES_texture_border_clamp EXT_texture_border_clamp NV_texture_border_clamp")
_FROM_WINDOW_SYSTEM = [on("egl(Bind|Release)TexImage", bound_to="GL_TEXTURE_2D"),
                       *(on("glX(Bind|Release)TexImageEXT", bound_to="GL_TEXTURE_" + kind)
                         for kind in ("1D", "2D", "RECTANGLE"))]

_SAMPLING = [
    (enum("GL_TEXTURE_MIN_FILTER", "GL_NEAREST_MIPMAP_LINEAR"), ALWAYS),
    (enum("GL_TEXTURE_MAG_FILTER", "GL_LINEAR"), ALWAYS),
    (enum("GL_TEXTURE_WRAP_S", "GL_REPEAT"), ALWAYS),
    (enum("GL_TEXTURE_WRAP_T", "GL_REPEAT"), ALWAYS),
    (enum("GL_TEXTURE_WRAP_R", "GL_REPEAT"), Since(12, 30, "OES_texture_3D")),
    (real("GL_TEXTURE_MIN_LOD", -1000), Since(12, 30)),
    (real("GL_TEXTURE_MAX_LOD", 1000), Since(12, 30)),
    (real("GL_TEXTURE_LOD_BIAS", 0), Since(14)),
    (enum("GL_TEXTURE_COMPARE_MODE", "GL_NONE"), _SHADOWS),
    (enum("GL_TEXTURE_COMPARE_FUNC", "GL_LEQUAL"), _SHADOWS),
    (real("GL_TEXTURE_BORDER_COLOR", 0, 0, 0, 0), _BORDER),
    (real("GL_TEXTURE_MAX_ANISOTROPY", 1), _ANISOTROPY),
    (enum("GL_TEXTURE_SRGB_DECODE_EXT", "GL_DECODE_EXT"), Since(extensions="EXT_texture_sRGB_decode")),
]
_TEXTURE_ONLY = [
    (integer("GL_TEXTURE_BASE_LEVEL"), Since(12, 30)),
    (integer("GL_TEXTURE_MAX_LEVEL", 1000), Since(12, 30, "APPLE_texture_max_level")),
    *((enum(f"GL_TEXTURE_SWIZZLE_{channel[0]}", f"GL_{channel}", names="TextureSwizzle"), _SWIZZLE)
      for channel in ("RED", "GREEN", "BLUE", "ALPHA")),
    (enum("GL_DEPTH_STENCIL_TEXTURE_MODE", "GL_DEPTH_COMPONENT"),
     Since(43, 31, "ARB_stencil_texturing ANGLE_stencil_texturing")),
    (enum("GL_DEPTH_TEXTURE_MODE", "GL_LUMINANCE"), Since(14, compatibility=True)),
    (boolean("GL_GENERATE_MIPMAP"), Since(14, compatibility=True)),
]


def _texture_calls(verb: str, ending: str, *arguments: str) -> list[On]:
    """The four ways to say which texture is meant."""
    return [on(f"gl{verb}Tex{ending}", TARGET, *arguments),
            on(f"gl{verb}Texture{ending}", NAME, *arguments),
            on(f"gl{verb}Texture{ending}EXT", NAME, ANY, *arguments),
            on(f"gl{verb}MultiTex{ending}EXT", TARGET_UNIT, TARGET, *arguments)]


def _texture_parameter(row: Row, since: Since) -> Setting:
    tokens = row.token + (" GL_TEXTURE_SWIZZLE_RGBA" if "SWIZZLE" in row.token else "")
    return Setting("a parameter", "later draws sample the texture differently, or find it incomplete",
                   "textures", [row], call("set_texture_parameter_*", row.token),
                   _texture_calls("", "Parameter" + _FORMS, tokens), since, owner=Owner.texture,
                   get=call("get_texture_parameter_*", TOKEN),
                   pushed_by="" if row.token == "GL_DEPTH_STENCIL_TEXTURE_MODE" else "TEXTURE",
                   saved_by=_texture_calls("Get", "Parameter" + _FORMS, tokens), read_by=SHADING,
                   condition=Condition.sampled_object, inheritable=False)


def settings() -> Iterator[Setting]:
    for row, since in _SAMPLING + _TEXTURE_ONLY:
        yield _texture_parameter(row, since)
    for row, since in _SAMPLING:
        yield Setting("a parameter", "later draws with the sampler filter or wrap differently",
                      "samplers", [row], call("glSamplerParameter*v", NAME, row.token),
                      [on("glSamplerParameter" + _FORMS, NAME, row.token)], since, owner=Owner.sampler,
                      get=call("glGetSamplerParameter*v", NAME, TOKEN), read_by=SHADING,
                      condition=Condition.sampled_object, inheritable=False)
    yield Setting("the image", "the texture's picture is replaced by one of another size or format",
                  "textures",
                  [*(integer("GL_TEXTURE_" + size) for size in ("WIDTH", "HEIGHT", "DEPTH")),
                   enum("GL_TEXTURE_INTERNAL_FORMAT", None)], None, [],
                  Since(12, 31, "ANGLE_get_tex_level_parameter"), owner=Owner.texture,
                  get=call("get_texture_image", TOKEN), read_by=SHADING, condition=Condition.sampled_object,
                  inheritable=False,
                  disturbed_by=[on(r"gl(Compressed|Copy)?TexImage\dD\w* glTexStorage\w+ "
                                   "glEGLImageTargetTex(ture2DOES|StorageEXT)", TARGET),
                                on(r"gl(Compressed|Copy)?Texture(Image|Storage)(Mem)?\dD\w* "
                                   "glEGLImageTargetTextureStorageEXT", NAME),
                                on(r"gl(Compressed|Copy)?MultiTexImage\dDEXT", TARGET_UNIT, TARGET),
                                *_FROM_WINDOW_SYSTEM])

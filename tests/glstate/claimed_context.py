"""A driver that only claims a version and an extension, and what gl.xml says that it then offers."""

import ctypes
import os
import runpy
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_uppercase

ROOT = Path(__file__).resolve().parents[2]
LOADER = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)
FLOATS = {"GLfloat": ctypes.c_float, "GLclampf": ctypes.c_float, "GLdouble": ctypes.c_double}


@dataclass(frozen=True)
class Claim:
    profile: str
    version: int
    extension: str = ""

    def __str__(self):
        return f"{self.profile}{self.version}"

    @property
    def api(self):
        return "gles2" if self.profile == "es" else "gl"

    @property
    def extensions(self):
        compatible = self.profile == "compat" and self.version == 31
        return [*self.extension.split(), "GL_ARB_compatibility" if compatible else "GL_TEST_nothing"]


DESKTOP_VERSIONS = [20, 21, 30, 31, 32, 33, 40, 41, 42, 43, 44, 45, 46]
BARE_CLAIMS = [*(Claim("compat", version) for version in DESKTOP_VERSIONS),
               *(Claim("core", version) for version in DESKTOP_VERSIONS if version >= 31),
               *(Claim("es", version) for version in [20, 30, 31, 32])]

# gl.xml does not say what an extension needs. Its own text does. Versions are (GL, ES).
NEEDED_VERSION = {
    "GL_ARB_transform_feedback2": (30, 0), "GL_NV_transform_feedback2": (30, 0),
    "GL_ARB_buffer_storage": (30, 0), "GL_EXT_buffer_storage": (0, 31), "GL_EXT_shader_image_load_store": (30, 0),
    "GL_OVR_multiview": (30, 30), "GL_EXT_geometry_shader": (0, 31), "GL_OES_geometry_shader": (0, 31),
    "GL_ANGLE_texture_multisample": (0, 30), "GL_MESA_framebuffer_flip_y": (30, 20),
}
NEEDED_EXTENSION = {
    **dict.fromkeys(["GL_EXT_framebuffer_blit", "GL_EXT_texture_array", "GL_ARB_geometry_shader4",
                     "GL_NV_geometry_program4"], "GL_EXT_framebuffer_object"),
    # gl.xml files their indexed getter under this one.
    **dict.fromkeys(["GL_EXT_transform_feedback", "GL_NV_transform_feedback", "GL_NV_explicit_multisample"],
                    "GL_EXT_draw_buffers2"),
    "GL_EXT_gpu_shader4": "GL_NV_vertex_program4", "GL_NV_fbo_color_attachments": "GL_NV_draw_buffers",
}


def run_with_table(*arguments):
    variables = {**os.environ, "PYTHONPATH": f"{ROOT / 'scripts'}:{ROOT / 'glstate'}"}
    return subprocess.run([sys.executable, "-B", *arguments], env=variables, check=True,
                          stdout=subprocess.PIPE, text=True).stdout


class Registry:
    def __init__(self):
        root = runpy.run_path(str(ROOT / "scripts/generator/supplement.py"))["gl_xml"]()
        self.values = {enum.get("name"): int(enum.get("value"), 0) for enum in root.iterfind("enums/enum")}
        self.features = root.findall("feature")
        self.extensions = {each.get("name"): each for each in root.iterfind("extensions/extension")}
        self.parameters = {
            command.findtext("proto/name"): [
                "*" if "*" in "".join(each.itertext()) else each.findtext("ptype")
                for each in command.iterfind("param")]
            for command in root.iterfind("commands/command")}
        self._versions = {}

    def name_of(self, value):
        return next((name for name, each in self.values.items() if each == value), hex(value))

    def supports(self, claim, extension):
        wanted = {"es": "gles2", "core": "glcore", "compat": "gl"}[claim.profile]
        return wanted in self.extensions[extension].get("supported").split("|")

    def with_extension(self, bare, extension):
        """The claim with the extension and what that needs, or None where it cannot have it."""
        if not self.supports(bare, extension):
            return None
        if bare.version < NEEDED_VERSION.get(extension, (20, 20))[bare.profile == "es"]:
            return None
        needed = [each for each in NEEDED_EXTENSION.get(extension, "").split() if self.supports(bare, each)]
        return Claim(bare.profile, bare.version, " ".join([extension, *needed]))

    def added_by(self, claim, extension):
        """The values of the tokens that the extension lists for the claim's profile."""
        names = self._names(self.extensions[extension], "require", claim)
        return {self.values[name] for name in names if name in self.values}

    @staticmethod
    def _names(element, kind, claim):
        profile = {"compat": "compatibility"}.get(claim.profile, claim.profile)
        return {each.get("name") for block in element.iterfind(kind) for each in block
                if block.get("api", claim.api) == claim.api and block.get("profile", profile) == profile}

    def _of_version(self, claim):
        names = set()
        for feature in self.features:
            if feature.get("api") != claim.api:
                continue
            if int(feature.get("number").replace(".", "")) <= claim.version:
                names |= self._names(feature, "require", claim)
                names -= self._names(feature, "remove", claim)
            elif feature.get("number") == "3.2":
                # 3.1 made these removals, and gl.xml files them under 3.2.
                names -= self._names(feature, "remove", claim)
        return names

    def offered(self, claim):
        """The names of the context's functions, and the values of its tokens."""
        if str(claim) not in self._versions:
            self._versions[str(claim)] = self._of_version(claim)
        names = self._versions[str(claim)]
        for extension in claim.extension.split():
            names = names | self._names(self.extensions[extension], "require", claim)
        return names, {self.values[name] for name in names if name in self.values}


class FakeDriver:
    """Like GetProcAddress, it has a function for every name. Each records the tokens that it is given."""

    def __init__(self, registry, exerciser):
        self.registry, self.exerciser = registry, exerciser
        self.limits = {value for name, value in registry.values.items() if name.startswith("GL_MAX_")}
        for name in "exercise", "rows_found", "differences_from_glad", "missed_without":
            getattr(exerciser, name).restype = ctypes.c_char_p
        self.functions, self.unwritable = [], set()
        self.loader = LOADER(cache(self._look_up))
        self.calls, self.answers, self.strings, self.other_answer = set(), {}, {}, 0

    def rows_found(self, claim):
        """The numbers of the rows that the library finds."""
        self._claim(claim)
        return {number for number, digit in enumerate(self.exerciser.rows_found(self.loader)) if digit == ord("1")}

    def differences_from_glad(self, claim):
        self._claim(claim)
        return self.exerciser.differences_from_glad(self.loader).decode()

    def is_missed(self, claim, function):
        """Whether the library names the function when the loader lacks it, with any vendor's suffix."""
        self._claim(claim)
        stem = function.rstrip(ascii_uppercase).encode()
        return (self.exerciser.missed_without(self.loader, stem) or b"").rstrip(ascii_uppercase.encode()) == stem

    def record(self, claim):
        """The (function, tokens) pairs of reading and writing all the state that the library finds."""
        self._claim(claim)
        self.calls = set()
        # The library asks more where an object is bound or something is active.
        refused = []
        for self.other_answer in (0, 1):
            refused.append(set(self.exerciser.exercise(self.loader).decode().split()))
        self.unwritable = set.intersection(*refused)
        return self.calls

    def _claim(self, claim):
        value = self.registry.values
        version = f"{'OpenGL ES ' * (claim.profile == 'es')}{claim.version // 10}.{claim.version % 10}"
        texts = {(value["GL_VERSION"],): version, (value["GL_EXTENSIONS"],): " ".join(claim.extensions),
                 **{(value["GL_EXTENSIONS"], index): name for index, name in enumerate(claim.extensions)}}
        self.strings = {key: ctypes.create_string_buffer(text.encode()) for key, text in texts.items()}
        self.answers = {**dict.fromkeys(self.limits, 16), value["GL_NUM_EXTENSIONS"]: len(claim.extensions),
                        value["GL_CONTEXT_PROFILE_MASK"]: 1 if claim.profile == "core" else 2,
                        value["GL_CONTEXT_FLAGS"]: 0, value["GL_LIST_INDEX"]: 0,
                        **{value[token]: value[answer] for token, answer in [
                            ("GL_ACTIVE_TEXTURE", "GL_TEXTURE1"), ("GL_CLIENT_ACTIVE_TEXTURE", "GL_TEXTURE1"),
                            ("GL_MATRIX_MODE", "GL_PROJECTION"), ("GL_VERTEX_ATTRIB_ARRAY_TYPE", "GL_FLOAT"),
                            ("GL_FOG_COORD_SRC", "GL_FOG_COORD"),
                            ("GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE", "GL_TEXTURE")]}}

    def _look_up(self, name):
        name = name.decode()
        types = self.registry.parameters[name]
        tokens = [at for at, kind in enumerate(types) if kind == "GLenum"]
        gives_integer = name.startswith("glGet") and name.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ").endswith(
            ("iv", "Integerv"))

        def function(*arguments):
            given = tuple([arguments[at] for at in tokens])
            self.calls.add((name, given))
            if gives_integer:
                answer = self.answers.get(given[-1], self.other_answer)
                ctypes.c_int.from_address(arguments[-1]).value = answer
            return ctypes.addressof(self.strings[arguments]) if name.startswith("glGetString") else 1

        signature = [ctypes.c_void_p if kind == "*" else FLOATS.get(kind, ctypes.c_uint) for kind in types]
        self.functions.append(ctypes.CFUNCTYPE(ctypes.c_size_t, *signature)(function))
        return ctypes.cast(self.functions[-1], ctypes.c_void_p).value

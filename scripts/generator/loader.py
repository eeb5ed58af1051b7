"""Has glad write one loader for GL and ES. Its command line cannot take a registry and stay offline."""

from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from glad.files import StaticFileOpener
from glad.generator import GenerationInfo
from glad.generator.c import CGenerator
from glad.parse import FeatureSet
from glad.sink import CollectingSink
from glad.specification import GL
from glad.util import Version

from .registry import Registry

_APIS = (("gl", Version(4, 6), "compatibility"), ("gles2", Version(3, 2), None))


def write_loader(registry: Registry, extensions: list[str], folder: Path) -> None:
    specification, sink = GL.from_string(ElementTree.tostring(registry.gl)), CollectingSink()
    offered = {api: [name for name in extensions if specification.is_extension(api, name)] for api, _, _ in _APIS}
    if unknown := set(extensions).difference(*offered.values()):
        raise ValueError(f"the registry does not have {', '.join(sorted(unknown))}")
    generator = CGenerator(str(folder), opener=StaticFileOpener(),
                           gen_info_factory=partial(GenerationInfo.create, when="-"))
    config = CGenerator.Config()
    config["MX"] = config["ALIAS"] = True
    features = [generator.select(specification, api, version, profile, offered[api], config, sink=sink)
                for api, version, profile in _APIS]
    generator.generate(specification, FeatureSet.merge(features, sink=sink), config, sink=sink)

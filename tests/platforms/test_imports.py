"""An ordinary build calls nothing that glibc 2.17 lacks, so that scripts/package keeps working."""

import pytest

from platforms.tools import OLDEST_GLIBC, output_of, versioned_symbols

# Newer headers and a newer libgcc bring these in. Built against old ones, the same source does without.
FROM_THE_TOOLCHAIN = {"stat", "fstat", "lstat", "mknod", "__libc_single_threaded", "_dl_find_object"}


@pytest.mark.parametrize("file", ["lib/libglstatewatch.so", "bin/glstatewatch"])
def test_each_import_is_as_old_as_the_oldest_glibc(build, file):
    libraries = [output_of("cc", f"-print-file-name={name}").strip() for name in ["libc.so.6", "libm.so.6"]]
    # A function that has moved or changed keeps its earlier versions.
    old = {name for library in libraries for _, name, _, version in versioned_symbols(library, "--defined-only")
           if version <= OLDEST_GLIBC}
    new = {name for kind, name, family, version in versioned_symbols(build / file, "--undefined-only")
           if kind == "U" and family == "GLIBC" and version > OLDEST_GLIBC}
    assert new, "the system's own glibc is newer, so this would have found nothing"
    assert new - old <= FROM_THE_TOOLCHAIN

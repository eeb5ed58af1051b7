"""The project as its users get it: packaged, or fetched into their build."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from cli_samples import PROGRAMS, ROOT, loaded, output_of


@pytest.fixture(scope="module")
def packages(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output_of("cpack", "--config", build / "CPackConfig.cmake", "-B", folder)
    return folder


@pytest.fixture(scope="module")
def prefix(packages):
    """The tarball, unpacked at a path that LD_PRELOAD cannot hold."""
    folder = packages / "my tools"
    folder.mkdir()
    output_of("tar", "-xf", next(packages.glob("*.tar.gz")), "--strip-components=1", "-C", folder)
    return folder


@pytest.fixture
def options_by_command(cli):
    return {command: set(re.findall(r"(?m)^  (?:-\w,)?(--[a-z-]+)", cli(command, "--help").stdout))
            for command in ["run", "show", "check", "suppress", "fix"]}


def assert_consumer_works(*settings):
    output_of("cmake", "-S", PROGRAMS / "consumer", "-B", "consumer", "-G", "Ninja", *settings)
    output_of("cmake", "--build", "consumer", "--parallel", "2")
    done = subprocess.run(["ctest", "--test-dir", "consumer"], capture_output=True, text=True)
    assert dict(re.findall(r"#\d: (\w+) \.+[ *]+(\w+)", done.stdout)) == {
        "leaky": "Failed", "guarded": "Passed", "strict": "Failed", "accepted": "Passed"}
    blend, = [each for each in loaded("consumer/leaky.glstatewatch.json")["findings"]
              if each.get("state") == "GL_BLEND"]
    assert blend["set_by"]["stack"][0]["file"] == str(PROGRAMS / "game.cpp")


def test_find_package(prefix):
    assert_consumer_works(f"-DCMAKE_PREFIX_PATH={prefix}")


def test_fetch_content_from_a_git_url(tmp_path):
    """It builds all of the product again, and so does that with the other compiler."""
    for part in ["cli", "cmake", "glstate", "interposer", "scripts"]:
        shutil.copytree(ROOT / part, Path("origin", part))
    shutil.copy(ROOT / "CMakeLists.txt", "origin")
    git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
           "-c", "commit.gpgSign=false"]
    for command in [["init", "-b", "main"], ["add", "."], ["commit", "-m", "Import"]]:
        output_of(*git, *command)
    assert_consumer_works(f"-DREPOSITORY={(tmp_path / 'origin').as_uri()}",
                          "-DCMAKE_C_COMPILER=clang-19", "-DCMAKE_CXX_COMPILER=clang++-19")


def test_pkg_config_and_the_deb(prefix, packages):
    flags = output_of("pkg-config", "--cflags", "--libs", "glstate", "glstatewatch",
                      env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    output_of("c++", "-std=c++20", PROGRAMS / "game.cpp", *shlex.split(flags),
              "-lEGL", "-lOpenGL", "-o", "game")

    deb, = packages.glob("*.deb")
    depends = {entry.split()[0] for entry in output_of("dpkg-deb", "--field", deb, "Depends").split(",")}
    assert {"libc6", "libdw1", "libpugixml1v5"} <= depends
    assert not any(name.startswith(("libgl", "libegl")) for name in depends)
    output_of("dpkg-deb", "--extract", deb, "odd:$root")
    done = subprocess.run(["odd:$root/usr/bin/glstatewatch", "run", "./game"], capture_output=True, text=True)
    assert done.returncode == 1 and "GL_BLEND_SRC_RGB" in done.stderr


def test_an_installation_without_the_shim_says_so(executable):
    Path("bin").mkdir()
    done = subprocess.run([shutil.copy(executable, "bin"), "run", "true"], capture_output=True, text=True)
    assert done.returncode == 2 and "libglstatewatch.so is missing" in done.stderr


def test_the_manuals_name_every_option(prefix, options_by_command):
    source = prefix / "share/man/man1/glstatewatch.1"
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", source],
                          capture_output=True, text=True)
    assert page.stderr == ""
    for manual in [page.stdout, (prefix / "share/doc/glstatewatch/options.md").read_text()]:
        assert set().union(*options_by_command.values()) <= set(re.findall(r"--[a-z-]+", manual))


def test_bash_completion(prefix, options_by_command):
    def complete(*words):
        script = ('. /usr/share/bash-completion/bash_completion; . "$0"; COMP_WORDS=("$@");'
                  'COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; COMP_POINT=${#COMP_LINE};'
                  '_glstatewatch; echo "${COMPREPLY[@]}"')
        completion = prefix / "share/bash-completion/completions/glstatewatch"
        return set(output_of("bash", "-c", script, completion, "glstatewatch", *words).split())

    assert complete("s") == {"show", "suppress"}
    assert complete("show", "--format", "j") == {"json", "junit"}
    assert "printenv" in complete("run", "--restore", "--", "printe")
    for command, options in options_by_command.items():
        assert complete(command, "--") - {"--"} == options

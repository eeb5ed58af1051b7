import os

import pytest
from interposer.harness.watcher import Watcher


class Cases:
    """Runs a case of driver_cases on a context such as "mesa es 3.0", "angle es 2.0" or "strict core 4.5"."""

    def __init__(self, build, scratch):
        self.build = build
        self.watcher = Watcher(build, scratch, {"PATH": os.environ["PATH"], "HOME": str(scratch),
                                                "LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "0"})

    def variables(self, context):
        driver, profile, version = context.split()
        variables = {"TEST_GL_PROFILE": profile}
        if driver == "angle":
            if not (self.build / "angle/libEGL.so.1").exists():
                pytest.skip("ANGLE is not in the build folder: see scripts/fetch-angle")
            return {**variables, "TEST_ANGLE_VERSION": version, "LD_LIBRARY_PATH": str(self.build / "angle"),
                    "ANGLE_DEFAULT_PLATFORM": "swiftshader",
                    "ANGLE_FEATURE_OVERRIDES_ENABLED": "enableMultisampledRenderToTexture"}
        if driver == "strict":
            variables["LD_PRELOAD"] = str(self.build / "tests/drivers/libstrict_driver.so")
        if profile == "es":
            return {**variables, "MESA_GLES_VERSION_OVERRIDE": version}
        return {**variables, "MESA_GL_VERSION_OVERRIDE": version + "COMPAT" * (profile == "compat")}

    def command(self, case):
        return [self.build / "tests/drivers/driver_cases", *case.split()]

    def alone(self, context, case, **variables):
        return self.watcher.alone(self.command(case), env={**self.variables(context), **variables})

    def guarded(self, context, case, guard="full", **variables):
        """What the case prints when its SDK uses the library, with no watcher."""
        return self.alone(context, case, GUARD=guard, **variables).stdout

    def watched(self, context, case, **variables):
        return self.watcher.preloaded(self.command(case), env={**self.variables(context), **variables})

    def restored(self, context, case, **variables):
        return self.watched(context, case, GLSTATEWATCH_RESTORE="1", **variables)


@pytest.fixture
def cases(build, tmp_path):
    return Cases(build, tmp_path)


@pytest.fixture(params=["0", "10"], ids=["audited", "by_hooks"])
def earlier_runs(request, cases):
    """A region's first runs are audited, so only a later one shows that a hook works."""
    cases.watcher.environment["EARLIER_RUNS"] = request.param

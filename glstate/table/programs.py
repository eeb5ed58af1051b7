"""Programs, transform feedback and the current values of generic attributes."""

from typing import Iterator

from .calls import DRAWS, SHADING
from .schema import ATTRIBUTES, INDEX, TOKEN, At, Condition, Owner, Phase, Setting, Since, call, on
from .shorthand import boolean, enable, name, real, simple

FEEDBACK_OBJECTS = Since(40, 30, "ARB_transform_feedback2 NV_transform_feedback2")


def settings() -> Iterator[Setting]:
    yield simple("the current program", "later draws and uniforms go to the wrong shaders", "program",
                 "glUseProgram", name("GL_CURRENT_PROGRAM", "program"), write=call("use_program"),
                 since=Since(20, 20), phase=Phase.bindings, read_by=SHADING,
                 disturbed_by=[on("glUseShaderProgramEXT glActiveProgramEXT")],
                 saved_by=[on("glGetHandleARB")], edits_through=[on(r"glUniform(Matrix)?\d\w+")])
    yield simple("the program pipeline", "later draws without a program run the wrong shaders", "program",
                 "glBindProgramPipeline", name("GL_PROGRAM_PIPELINE_BINDING", "program_pipeline"),
                 write=call("bind_pipeline"), get=call("get_pipeline", TOKEN),
                 since=Since(41, 31, "ARB_separate_shader_objects EXT_separate_shader_objects"),
                 phase=Phase.bindings, read_by=SHADING, condition=Condition.fixed_function)
    for stage in ("vertex", "fragment"):
        target = f"GL_{stage.upper()}_PROGRAM_ARB"
        since = Since(extensions=f"ARB_{stage}_program", compatibility=True)
        yield enable(target, f"the assembly {stage} program switch",
                     "later draws run an assembly program instead of fixed function, or the reverse", "program",
                     "ENABLE", since=since, condition=Condition.fixed_function)
        yield Setting(f"the assembly {stage} program", "later draws run the wrong assembly program", "program",
                      [name("GL_PROGRAM_BINDING_ARB", "assembly_program", target=target)],
                      call("glBindProgramARB", target), [on("glBindProgramARB", target)], since,
                      get=call("glGetProgramivARB", target, TOKEN), read_by=DRAWS, enabled_by=target,
                      edits_through=[on(r"glProgramStringARB glProgramLocalParameter\w+", target)])

    yield Setting("the transform feedback object", "later captures go to the wrong buffers",
                  "transform_feedback", [name("GL_TRANSFORM_FEEDBACK_BINDING", "transform_feedback")],
                  call("bind_feedback"), [on("glBindTransformFeedback")], FEEDBACK_OBJECTS,
                  phase=Phase.feedback, edits_through=[on("gl(Begin|Resume)TransformFeedback")])
    blocked = DRAWS + [on("glUseProgram glBeginTransformFeedback")]
    yield Setting("transform feedback", "later draws are captured or rejected, and glUseProgram fails",
                  "transform_feedback", [boolean("GL_TRANSFORM_FEEDBACK_ACTIVE")], call("set_feedback_active"),
                  [on("gl(Begin|End)TransformFeedback")], FEEDBACK_OBJECTS, owner=Owner.transform_feedback,
                  phase=Phase.feedback, paired=True, read_by=blocked, inheritable=False)
    yield Setting("the transform feedback pause", "later draws are captured, or are missing from the capture",
                  "transform_feedback", [boolean("GL_TRANSFORM_FEEDBACK_PAUSED")], call("set_feedback_paused"),
                  [on("gl(Pause|Resume|End)TransformFeedback")], FEEDBACK_OBJECTS,
                  owner=Owner.transform_feedback, phase=Phase.reopen, paired=True, read_by=blocked,
                  inheritable=False)

    yield Setting("an attribute's current value", "later draws without an array for it use the wrong value",
                  "current_values", [real("GL_CURRENT_VERTEX_ATTRIB", 0, 0, 0, 1)],
                  call("set_current_attribute", INDEX), [on(r"glVertexAttrib[IP]?\d\w+(?<!NV)", INDEX)],
                  Since(20, 20), ATTRIBUTES, get=call("glGetVertexAttrib*v", INDEX, TOKEN),
                  legacy_lacks_first=True, within="SomeVertexArray",
                  disturbed_by=[on(r"glVertexAttribL\d\w+", INDEX),
                                on(r"glArrayElement glVertexAttribs?\d\w+NV", at=At.all)],
                  read_by=DRAWS, condition=Condition.doubtful, pushed_by="CURRENT", between_begin_end=True)

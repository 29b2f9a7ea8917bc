"""Records where a real TorchDynamo fails to trace, and the resume functions that it makes there.

    python record_resumes.py           writes this Python's and this PyTorch's recording
    python record_resumes.py --check   fails if the committed recording is not what PyTorch does

A recording has a row for each place where tracing failed in tests/programs/dynamo:

    program, function   the file, and the name and first line of the function
    at                  the offset of the instruction, in the function as CPython compiled it
    after               the offsets of the breaks that led there, if it is a later link of a chain
    resumes             the shape of each resume function; none where Dynamo did not resume
"""

import contextlib
import inspect
import io
import json
import logging
import runpy
import sys
import warnings
from pathlib import Path

import torch
from torch._dynamo import exc
from torch._dynamo.bytecode_transformation import cleaned_instructions
from torch._dynamo.resume_execution import ContinueExecutionCache
from torch._dynamo.symbolic_convert import InstructionTranslator, InstructionTranslatorBase

FOLDER = Path(__file__).resolve().parent.parent / "programs/dynamo"
PROGRAMS = sorted(FOLDER.glob("*/*.py"))
RELEASE = "torch-" + ".".join(torch.__version__.split(".")[:2])
RECORDING = FOLDER / "recordings" / "{}-python-{}.{}.json".format(RELEASE, *sys.version_info)
shape = runpy.run_path(str(FOLDER / "shape.py"))["shape"]


def original_of(code):
    made = ContinueExecutionCache.generated_code_metadata.get(code)
    return made.code if made else code


def original_offsets(code):
    """For each instruction that Dynamo's passes leave, the offset of the one it came from.

    The passes renumber offsets but keep lines, so each unit of a copy gets a line of its own.
    """
    next_line = bytes([0xE8, 2] if sys.version_info >= (3, 11) else [2, 1])
    numbered = code.replace(co_firstlineno=0, co_linetable=next_line * (len(code.co_code) // 2))
    offsets = []
    for instruction in cleaned_instructions(numbered):
        line = instruction.starts_line
        offsets.append(2 * (line - 1) if line else offsets[-1])
    return offsets


def offset_being_traced(tracer):
    """A resume function ends with the whole of the original. None in its prologue."""
    offsets = original_offsets(original_of(tracer.f_code))
    from_end = len(tracer.instructions) - tracer.indexof[tracer.current_instruction]
    return offsets[-from_end] if from_end <= len(offsets) else None


class Recorder:
    def __init__(self):
        self.rows = {}
        self.chains = {}  # by resume function: the breaks that led to it
        self.last_failure = {}  # by code object being traced

    def row(self, code, at):
        """None for code that is not one of the programs."""
        original = original_of(code)
        path = Path(original.co_filename)
        if path not in PROGRAMS or at is None:
            return None
        row = {
            "program": f"{path.parent.name}/{path.name}",
            "function": [original.co_name, original.co_firstlineno],
            "at": at,
            "after": self.chains.get(code, []),
        }
        return self.rows.setdefault(repr(row), {**row, "resumes": []})

    def note_failure(self, tracer):
        if tracer.current_instruction.opname.startswith("RETURN_"):
            return  # it gives up on a frame that has no tensor work, but that is no break
        at = offset_being_traced(tracer)
        self.last_failure[tracer.f_code] = at
        self.row(tracer.f_code, at)

    def note_resume(self, tracer, resume):
        at = offset_being_traced(tracer)
        # After a failure in a comprehension, tracing starts again and stops at its beginning.
        if tracer.current_instruction.opname in ("BUILD_LIST", "BUILD_MAP"):
            at = self.last_failure[tracer.f_code]
        row = self.row(tracer.f_code, at)
        if row is None:
            return
        self.chains.setdefault(resume, [*row["after"], at])
        made = shape(resume)
        made["listing"] = "; ".join(made["listing"])
        if made not in row["resumes"]:
            row["resumes"].append(made)

    def install(self):
        step = InstructionTranslatorBase.step
        create_resume = InstructionTranslatorBase.create_resume

        def watched_step(tracer):
            try:
                return step(tracer)
            except (exc.SpeculationRestartAnalysis, exc.Unsupported, exc.SkipFrame):
                if isinstance(tracer, InstructionTranslator):  # and not an inlined call
                    self.note_failure(tracer)
                raise

        def watched_create_resume(tracer, *arguments):
            resume, name = create_resume(tracer, *arguments)
            self.note_resume(tracer, resume)
            return resume, name

        InstructionTranslatorBase.step = watched_step
        InstructionTranslatorBase.create_resume = watched_create_resume


def entry_points(names):
    """A program's `f`, or else each of its functions that starts with the parameters x and y."""
    if "f" in names:
        return {"f": names["f"]}
    return {
        name: value
        for name, value in names.items()
        if inspect.isfunction(value) and value.__code__.co_varnames[:2] == ("x", "y")
    }


def run_program(path):
    module = type(sys)(path.stem)
    sys.modules[path.stem] = module
    module.graph_break = torch._dynamo.graph_break
    torch.manual_seed(0)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    for name, function in entry_points(vars(module)).items():
        torch._dynamo.reset()
        nested = torch._dynamo.config.patch(nested_graph_breaks=hasattr(module, "NESTED"))
        # The last of these puts the mode back: Dynamo can leave gradients switched off.
        with nested, contextlib.redirect_stdout(io.StringIO()), torch.enable_grad():
            try:
                torch.compile(function, backend="eager")(torch.ones(2, 2), torch.ones(2, 2))
            except Exception as error:
                print(f"{path.name}, {name}: PyTorch raised {error!r:.200}", file=sys.stderr)


def main():
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    recorder = Recorder()
    recorder.install()
    for path in PROGRAMS:
        run_program(path)
    text = "[\n" + ",\n".join(map(json.dumps, recorder.rows.values())) + "\n]\n"
    if "--check" not in sys.argv:
        RECORDING.write_text(text)
    elif json.loads(RECORDING.read_text()) != json.loads(text):
        sys.exit(f"{RECORDING.name} is not what PyTorch {torch.__version__} does")
    print(f"{RECORDING.name}: {len(recorder.rows)} places")


if __name__ == "__main__":
    main()

"""Makes tests/fixtures/runs of what record_runs.py wrote: without bulk and this machine's paths.

python make_fixtures.py FOLDER    under the Python that recorded them
"""

import json
import marshal
import re
import sys
from pathlib import Path
from types import CodeType

TESTS = Path(__file__).resolve().parent.parent
FIXTURES = TESTS / "fixtures" / "runs"
WITH_LISTINGS = ("branches-2.10", "reset_between-2.10")
WITH_CAPTURE = ("branches-2.10", "skips-2.10", "in_library-2.14", "error_on_graph_break-2.14")
KEPT_RECORDS = ("str", "dynamo_start", "artifact", "dynamo_output_graph", "dynamo_cpp_guards_str")
KEPT_METRICS = re.compile("co_|fail_|guard_count|has_guarded_code|pytorch_version")
SHORT_PAYLOADS = ("dynamo_output_graph", "dynamo_cpp_guards_str")


def without_paths(text):
    """And without the recorder's own calls."""
    text = re.sub(r'(?m)^.*File "[^"]*record_runs.py".*\n.*\n(.*[~^]{3}.*\n)?', "", text)
    text = re.sub(r'(?m)^.*File "<frozen runpy>".*\n', "", text)
    text = re.sub(r"/[^\s\"']*/lib/python3\.\d+/", "/env/lib/python3/", text)
    text = re.sub(r"(?m)(^[VIWE]\d{4} \S+ \d+ )\S*/torch/", r"\1torch/", text)
    return text.replace(f"{TESTS}/", "tests/")


def is_bulk(line, has_listings):
    if "[__bytecode]" in line:
        return not has_listings and "BYTECODE" not in line
    if "[__graph_code]" in line:
        return "TRACED GRAPH" not in line and "class " not in line
    return "[__guards]" in line and "GUARDS:" not in line and "latency" not in line


def without_inner_calls(text):
    """Of each run of torch's own calls in a traceback, the first and the last are kept."""
    call = r'.*File "[^"]*/torch/[^"]*", line.*\n(?:(?:\t|.*\] )?    .*\n)*'
    start = r".*Traceback \(most recent call last\):\n"
    return re.sub(f"({start}(?:.*\n){{0,12}}?{call})(?:{call})+({call})", r"\1\2", text)


def slim_log(text, has_listings):
    lines = text.splitlines(keepends=True)
    return without_inner_calls("".join(one for one in lines if not is_bulk(one, has_listings)))


def slim_trace(text):
    kept = []
    for prefix, record, payload in re.findall(r"(?m)^(.*?\] )(\{.*)\n((?:\t.*\n)*)", text):
        record = json.loads(record)
        kind, value = next(iter(record.items()))
        if kind == "compilation_metrics":
            record[kind] = {key: value[key] for key in value if KEPT_METRICS.match(key)}
        elif kind not in KEPT_RECORDS or "BYTECODE" in str(value):
            continue
        if kind == "dynamo_start":
            value["stack"] = value["stack"][-2:]
        if kind in SHORT_PAYLOADS:
            payload = "".join(payload.splitlines(keepends=True)[:3])
        kept.append(f"{prefix}{json.dumps(record)}\n{without_inner_calls(payload)}")
    return "".join(kept)


def slim_capture(data):
    def slim(value):
        if isinstance(value, CodeType):
            constants = tuple(map(slim, value.co_consts))
            return value.replace(co_filename=without_paths(value.co_filename), co_consts=constants)
        if isinstance(value, list):
            return [*map(slim, value)]
        return without_paths(value) if isinstance(value, str) else value

    holder = marshal.loads(data[16:])
    log, *rest = holder.co_consts
    own = [one for one in rest if isinstance(one, CodeType) or not one[0].startswith("/")]
    holder = holder.replace(co_consts=(slim_log(log, True), *own))
    return data[:16] + marshal.dumps(slim(holder))


if __name__ == "__main__":
    FIXTURES.mkdir(exist_ok=True)
    fates = {}
    for script in sorted(TESTS.glob("programs/runs/*.py")):
        for truth in sorted(Path(sys.argv[1]).glob(f"{script.stem}-*.json")):
            name = truth.stem
            fates[name] = " ".join(map("=".join, json.loads(truth.read_text())))
            log = slim_log(truth.with_suffix(".log").read_text(), name in WITH_LISTINGS)
            [trace] = truth.with_suffix(".trace").iterdir()
            (FIXTURES / f"{name}.log").write_text(without_paths(log))
            (FIXTURES / f"{name}.trace").write_text(without_paths(slim_trace(trace.read_text())))
            if name in WITH_CAPTURE:
                capture = slim_capture(truth.with_suffix(".capture").read_bytes())
                (FIXTURES / f"{name}.capture").write_bytes(capture)
    (FIXTURES / "fates.json").write_text(json.dumps(fates, indent=2, ensure_ascii=False) + "\n")

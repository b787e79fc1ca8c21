"""Checks a batch of generated programs with parcheck, and holds each verdict against the oracle."""

import json
import re
import subprocess
from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from source import Generator, for_oracle, for_parcheck

Json = dict[str, Any]

COMPILER = "clang++-22"
UNNAMED = -(2**63)
IDS = ("thread", "i", "j", "threadIdx.x", "threadIdx.y", "blockIdx.x", "blockIdx.y")
VERDICTS = ("safe", "safe-if", "unknown", "unsafe")
# A finding is wrong if its witness does not happen, whether or not the program has some other fault.
FAILURES = ("false safe", "wrong error", "wrong warning")

# The oracle knows races, overruns and divergence. These rules judge what a program was meant to do.
CHECKS = "-cuda-incomplete-coverage,-cuda-index-overflow,-cuda-invalid-launch"
# Every input that the oracle tries meets these.
MET = {"sizes-fit", "distinct-pointers", "callers-in-view", "launch-fits", "unused-axes"}
LONG_ROW = 1009


@dataclass
class Case:
    number: int
    text: str
    first_line: int
    regions: list[Json] = field(default_factory=list)
    findings: list[Json] = field(default_factory=list)
    outcome: str = ""
    detail: str = ""


class Oracle:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def ask(self, case: Case, fault: str, touches: list[Json], inputs: list[tuple[int, int, int]]) -> str:
        words: list[object] = [f"run{case.number}", fault, len(touches)]
        for touch in touches:
            words += [touch["line"], touch.get("element", UNNAMED), int(touch["writes"])]
            words += [touch["ids"].get(name, UNNAMED) for name in IDS]
        words += [len(inputs), *(f"{n} {m} {threads}" for n, m, threads in inputs)]
        assert self.process.stdin and self.process.stdout
        print(*words, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline().strip()
        if not answer.startswith(("found", "none", "unsure")):
            raise RuntimeError(f"the oracle failed on program {case.number}: {answer}")
        return answer


def fault_of(rule: str) -> str:
    return "bounds" if "bounds" in rule else "divergence" if "divergence" in rule else "race"


def judge_finding(oracle: Oracle, case: Case, finding: Json, family: type[Generator]) -> tuple[str, str]:
    values, touches, fault = finding["witness"], finding["touches"], fault_of(finding["rule"])
    threads = max([2, *(touch["ids"].get("thread", 0) + 1 for touch in touches)])
    # An input that the witness leaves out is free, so any value must do.
    given = [(values.get("n", 5), values.get("m", 3), values.get("omp_get_num_threads()", threads))]
    answer = oracle.ask(case, fault, touches, given) if touches else "none"
    if answer != "none":
        return ("replayed" if answer != "unsure" else "not judged"), ""
    # Where threads are out of step, barriers separate nothing, and a race has no meaning.
    if fault == "race" and oracle.ask(case, "divergence", [], given).startswith("found"):
        return "not judged", ""
    other = oracle.ask(case, fault, [], given + family.inputs)
    notes = "; ".join(note["message"] for note in finding["related"][:1])
    said = f"line {finding['line']}: {finding['message']} [{finding['rule']}] {notes}"
    return f"wrong {finding['severity']}", f"{said}\noracle, for any fault of that kind: {other}"


def judge_proof(oracle: Oracle, case: Case, family: type[Generator]) -> tuple[str, str]:
    inputs = family.inputs
    for assumption in (each for region in case.regions for each in region["assumptions"]):
        if assumption["name"] == "leading-dimension" and assumption["detail"].startswith("'m' is at least"):
            inputs = [(n, LONG_ROW, threads) for n, _, threads in inputs if n < 10]
        elif assumption["name"] == "leading-dimension" and assumption["detail"].startswith("'n' is at least"):
            inputs = [(LONG_ROW, m, threads) for _, m, threads in inputs if m < 10]
        elif assumption["name"] not in MET:
            return "not judged", assumption["detail"]
    answer = oracle.ask(case, "any", [], list(dict.fromkeys(inputs)))
    return {"none": "proved", "unsure": "not judged"}.get(answer, "false safe"), f"oracle: {answer}"


def judge(oracle: Oracle, case: Case, family: type[Generator]) -> tuple[str, str]:
    verdict = max((region["verdict"] for region in case.regions), key=VERDICTS.index, default="unknown")
    if verdict == "unknown":
        return verdict, "; ".join(why["message"] for region in case.regions for why in region["reasons"][:1])
    if verdict != "unsafe":
        return judge_proof(oracle, case, family)
    outcomes = [judge_finding(oracle, case, finding, family) for finding in case.findings]
    return min(outcomes, key=lambda each: (*FAILURES, "replayed", "not judged").index(each[0]))


def run_batch(
    family: type[Generator], numbers: range, everything: bool, build: Path, scratch: Path
) -> list[Case]:
    cases: list[Case] = []
    line = family.prelude().count("\n") + 1
    for number in numbers:
        cases.append(Case(number, family(number, everything).text(), line))
        line += cases[-1].text.count("\n")
    text = family.prelude() + "".join(case.text for case in cases)
    checked, hooked, library = (scratch / name for name in (f"checked{family.suffix}", "run.cpp", "run.so"))
    checked.write_text(for_parcheck(text))
    hooked.write_text(for_oracle(text))

    options = ["-j1", "--no-cache", "--no-fixes", "--format=json", f"--checks={CHECKS}"]
    check = subprocess.run(
        [build / "bin/parcheck", *options, checked], capture_output=True, text=True, check=False
    )
    if check.returncode not in (0, 1):
        raise RuntimeError(
            f"parcheck ended with {check.returncode} on {family.__name__} {numbers}:\n{check.stderr}"
        )
    report = json.loads(check.stdout)
    starts = [case.first_line for case in cases]
    for region in report["regions"]:
        cases[bisect_right(starts, region["line"]) - 1].regions.append(region)
    for finding in report["findings"]:
        cases[bisect_right(starts, finding["line"]) - 1].findings.append(finding)

    flags = [
        "-w",
        "-ftrapv",
        "-fno-exceptions",
        "-shared",
        "-fPIC",
        "-nostdlib",
        f"-DUNNAMED=({UNNAMED + 1}L - 1)",
    ]
    hooks = Path(__file__).parent / "oracle/hooks.h"
    subprocess.run([COMPILER, *flags, "-include", hooks, hooked, "-o", library], check=True)
    command = [build / "tests/properties/oracle", library]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for case in cases:
            case.outcome, case.detail = judge(Oracle(process), case, family)
    return cases


def show(case: Case) -> str:
    """The program and what went wrong, with lines counted from the program's first."""
    lines = enumerate(for_parcheck(case.text).splitlines(), 1)
    detail = re.sub(r"line (\d+)", lambda found: f"line {int(found[1]) - case.first_line + 1}", case.detail)
    return "".join(f"{number:3} {line}\n" for number, line in lines if line.strip()) + detail

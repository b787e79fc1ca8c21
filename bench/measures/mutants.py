"""Breaks one thing in each parallel region of a project's copy, and counts how often parcheck says so.

A mutant counts as faulty if its text shows that (edits.py has the rules), or if the judge's command passes on
the original and fails on the mutant. The others may be harmless, and are counted apart.
"""

import random
import shlex
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from pathlib import Path

from measures.edits import code_of, edits_of
from measures.subject import Copy, Json, Subject

OUTCOMES = ("reported", "unknown", "safe-if", "safe")


@dataclass
class Mutant:
    file: Path
    region: Json
    line: int
    kind: str
    start: int
    end: int
    text: str
    faulty: bool
    outcome: str = "not compiled"
    why: str = ""


def read(file: Path) -> str:
    return file.read_bytes().decode("latin-1")


class Project(Copy):
    def check(self) -> dict[tuple[Path, int], Json]:
        return {(self.root / each["file"], each["line"]): each for each in self.report("-j1")["regions"]}

    @contextmanager
    def mutated(self, mutants: Sequence[Mutant]) -> Iterator[None]:
        originals = {mutant.file: mutant.file.read_bytes() for mutant in mutants}
        for mutant in sorted(mutants, key=lambda each: -each.start):
            text = read(mutant.file)
            mutant.file.write_bytes(
                (text[: mutant.start] + mutant.text + text[mutant.end :]).encode("latin-1")
            )
        yield
        for file, content in originals.items():
            file.write_bytes(content)

    def passes(self, judge: str, file: Path) -> bool:
        command = [part.replace("{}", str(file)) for part in shlex.split(judge)]
        return subprocess.run(command, cwd=self.root, capture_output=True, check=False).returncode == 0


def find_mutants(project: Project, most: int) -> list[list[Mutant]]:
    """For each function, a sample of the mutants of its regions that have no finding yet."""
    functions: dict[tuple[Path, str], list[Mutant]] = defaultdict(list)
    for (file, line), region in project.check().items():
        if region["verdict"] == "unsafe" or not file.is_relative_to(project.root) or file.is_symlink():
            continue
        code = code_of(read(file))
        starts = [0, *accumulate(len(each) + 1 for each in code.split("\n"))]
        first = starts[line - 1]
        for edit in edits_of(code[first : starts[region["last_line"]]], region["kind"]):
            start, end = first + edit.start, first + edit.end
            at = code.count("\n", 0, start) + 1
            mutant = Mutant(file, region, at, edit.kind, start, end, edit.text, edit.faulty)
            functions[file, region["function"]].append(mutant)
    chance = random.Random(0)
    return [chance.sample(mutants, min(most, len(mutants))) for mutants in functions.values()]


def try_together(project: Project, mutants: list[Mutant]) -> None:
    """Mutants of different functions share a run. Where a file then fails, they are tried in halves."""
    with project.mutated(mutants):
        regions = project.check()
    failed = []
    for mutant in mutants:
        if region := regions.get((mutant.file, mutant.region["line"])):
            mutant.outcome = region["verdict"].replace("unsafe", "reported")
            reasons = [each["message"] for each in region["reasons"][:1]]
            mutant.why = ", ".join(reasons + sorted({each["name"] for each in region["assumptions"]}))
        else:
            failed.append(mutant)
    failed = [each for each in failed if sum(other.file == each.file for other in mutants) > 1]
    for half in (failed[::2], failed[1::2]):
        if half:
            try_together(project, half)


def run_judge(project: Project, judge: str, mutants: list[Mutant]) -> None:
    sound = {file: project.passes(judge, file) for file in {mutant.file for mutant in mutants}}
    agreed = Counter[tuple[bool, bool]]()
    for mutant in mutants:
        if sound[mutant.file]:
            with project.mutated([mutant]):
                fails = not project.passes(judge, mutant.file)
            agreed[mutant.faulty, fails] += 1
            mutant.faulty |= fails
    print(f"The judge passes {sum(sound.values())} of {len(sound)} original files. It fails", end=" ")
    print(
        f"{agreed[True, True]} of {agreed[True, True] + agreed[True, False]} mutants that the text shows",
        end=" ",
    )
    print(f"to be faulty, and {agreed[False, True]} of {agreed[False, True] + agreed[False, False]} others.")


def report(project: Project, mutants: list[Mutant], verbose: bool) -> None:
    for mutant in mutants:
        if mutant.outcome != "reported" and (verbose or (mutant.faulty and mutant.outcome != "unknown")):
            place = f"{project.original / mutant.file.relative_to(project.root)}:{mutant.line}"
            was = " ".join(read(mutant.file)[mutant.start : mutant.end].split())
            change = f"'{was}' -> '{' '.join(mutant.text.split())}'"
            label = "faulty" if mutant.faulty else "other"
            print(f"{place}: {label}, {mutant.outcome}: {change} ({mutant.why})")
    for faulty, title in ((True, "faulty"), (False, "not known to be faulty")):
        group = [mutant for mutant in mutants if mutant.faulty == faulty]
        print(f"\n{title:<24}" + "".join(f"{column:>10}" for column in ("mutants", *OUTCOMES)))
        for kind in [*sorted({mutant.kind for mutant in group}), "all"]:
            counts = Counter(mutant.outcome for mutant in group if kind in (mutant.kind, "all"))
            print(f"  {kind:<22}{counts.total():>10}" + "".join(f"{counts[each]:>10}" for each in OUTCOMES))


def count_mutants(subject: Subject, most: int, judge: str | None, verbose: bool) -> None:
    project = Project(subject)
    groups = find_mutants(project, most)
    for batch in zip_longest(*groups):
        try_together(project, [mutant for mutant in batch if mutant])
    mutants = [mutant for group in groups for mutant in group if mutant.outcome in OUTCOMES]
    if judge:
        run_judge(project, judge, mutants)
    report(project, mutants, verbose)
    print(f"\n{sum(map(len, groups)) - len(mutants)} more did not compile.")

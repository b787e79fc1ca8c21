"""Times parcheck beside clang-tidy, with only its openmp-* checks on, on the same files in one run."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measures.subject import EDITS, Copy, Source, Subject, append_function

TIDY = "clang-tidy-22"
STEADY_SECONDS = 0.3  # A command is repeated until its runs have taken this long, and the median is kept.
MAX_REPEATS = 15


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    peak_mib: float
    status: int


def run_once(command: Sequence[str | Path]) -> Cost:
    """The times include the command's workers, and the peak is that of the largest among them."""
    start = time.monotonic()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return Cost(
        usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024, child.returncode
    )


def measure(command: Sequence[str | Path], prepare: Callable[[], object] = lambda: None) -> Cost:
    runs: list[Cost] = []
    while sum(run.cpu for run in runs) < STEADY_SECONDS and len(runs) < MAX_REPEATS:
        prepare()
        runs.append(run_once(command))
    return sorted(runs, key=lambda run: run.cpu)[len(runs) // 2]


def row(name: str, ours: Cost, theirs: float) -> None:
    print(f"{name:<28}{ours.cpu:9.3f} s {theirs / ours.cpu:8.1f}x faster", flush=True)


def spread(name: str, ratios: list[float], unit: str) -> None:
    if ratios:
        middle = statistics.median(ratios)
        print(f"{name:<28}{min(ratios):.2f}x to {max(ratios):.2f}x {unit}, median {middle:.2f}x", flush=True)


class Timer:
    def __init__(self, subject: Subject, sample: int, verbose: bool) -> None:
        self.subject = subject
        self.verbose = verbose
        count = min(sample, len(subject.sources))
        self.sample = [subject.sources[i * len(subject.sources) // count] for i in range(count)]
        self.peer_costs: dict[Path, Cost] = {}

    def peer(self, source: Source) -> Cost:
        """clang-tidy gets the same flags, and the same help with nvcc's dialect and with mpi.h."""
        if source.file in self.peer_costs:
            return self.peer_costs[source.file]
        headers = self.subject.parcheck.parent.parent / "share/parcheck/headers"
        flags = [*source.flags, "-fopenmp", f"-isystem{headers}/mpi"]
        if source.flags[0] == "-xcuda":
            toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
            flags += ["--cuda-host-only", f"--cuda-path={toolkit}", "-nocudalib", "-Wno-unknown-cuda-version"]
            flags += [f"-isystem{toolkit}/include/cccl", f"--include={headers}/nvcc/toolkit.h"]
        cost = measure([TIDY, "--quiet", "--config={Checks: '-*,openmp-*'}", source.file, "--", *flags])
        return self.peer_costs.setdefault(source.file, cost)

    def whole_project(self) -> None:
        peer = list(map(self.peer, self.subject.sources))
        total = sum(cost.cpu for cost in peer)
        failures = sum(cost.status != 0 for cost in peer)
        print(f"{'clang-tidy':<28}{total:9.3f} s on {len(peer)} files, {failures} with errors", flush=True)
        command = self.subject.command("-j1")
        row("empty cache", measure(command, self.subject.empty_cache), total)
        row("nothing changed", measure(command), total)

        def parse_only() -> None:
            self.subject.empty_cache()
            run_once(self.subject.command("--dump=ir"))  # Kept here, its output would count in later peaks.

        print(f"{'the analysis alone':<28}{measure(command, parse_only).cpu:9.3f} s")

    def two_jobs(self) -> None:
        one, two = (measure(self.subject.command(jobs), self.subject.empty_cache) for jobs in ("-j1", "-j2"))
        print(f"{'-j2 over -j1, wall clock':<28}{one.wall / two.wall:.2f}x")

    def single_files(self) -> None:
        cold, memory = [], []
        edited: dict[str, list[float]] = {name: [] for name in EDITS}
        for source in self.sample:
            copy = Path(shutil.copyfile(source.file, self.subject.scratch / source.file.name))
            command = [str(self.subject.parcheck), "-j1", str(copy), "--", f"-iquote{source.file.parent}"]
            command += source.flags
            peer = self.peer(source)
            first = measure(command, self.subject.empty_cache)
            cold.append(peer.cpu / first.cpu)
            memory.append(first.peak_mib / peer.peak_mib)
            times = {"clang-tidy": peer.cpu, "empty cache": first.cpu}
            for name, edit in EDITS.items() if source.flags[0] != "-xc" else ():
                times[name] = measure(command, partial(edit, copy)).cpu
                edited[name].append(peer.cpu / times[name])
            if self.verbose:
                print(f"{source.file.name}:", ", ".join(f"{name} {cpu:.3f} s" for name, cpu in times.items()))
        print(f"{len(self.sample)} files, each alone:")
        spread("  empty cache", cold, "faster")
        for name, ratios in edited.items():
            spread(f"  {name}", ratios, "faster")
        spread("  peak memory", memory, "of clang-tidy's")

    def edits_in_project(self) -> None:
        """The whole project is checked after an edit to one file, and clang-tidy checks that file alone."""
        copy = Copy(self.subject)
        copy.output()
        command = copy.command("-j1")
        ratios: dict[str, list[float]] = {name: [] for name in ("a first edit", "a second edit", *EDITS)}
        for source in self.sample:
            file = Path(copy.moved(str(source.file)))
            for name in ("a first edit", "a second edit"):  # The second precompiles the file's preamble.
                append_function(file)
                ratios[name].append(self.peer(source).cpu / run_once(command).cpu)
            for name, edit in EDITS.items():
                ratios[name].append(self.peer(source).cpu / measure(command, partial(edit, file)).cpu)
        print(f"{len(self.sample)} files edited in turn; the project, beside clang-tidy on that file:")
        for name, each in ratios.items():
            spread(f"  {name}", each, "faster")

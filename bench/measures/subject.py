"""The project that is measured: how parcheck is run on it, and a copy of it that may be edited."""

import codecs
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

Json = dict[str, Any]

LARGEST_COPIED = 1 << 20  # Larger files are data, and are linked.


@dataclass(frozen=True)
class Source:
    file: Path
    flags: list[str]  # The first names the language.


class Subject:
    def __init__(self, parcheck: Path, operands: list[str], scratch: Path) -> None:
        self.parcheck = parcheck
        self.operands = operands
        self.scratch = scratch

    def command(self, *options: str) -> list[str]:
        return [str(self.parcheck), *options, *self.operands]

    def output(self, *options: str) -> str:
        run = subprocess.run(self.command(*options), capture_output=True, text=True, check=False)
        if not run.stdout:
            sys.exit(run.stderr)
        return run.stdout

    def report(self, *options: str) -> Json:
        report: Json = json.loads(self.output("--format=json", "--no-fixes", *options))
        return report

    @cached_property
    def sources(self) -> list[Source]:
        entries = json.loads(self.output("--dump=commands"))
        return [Source(Path(entry["file"]), entry["arguments"][1:-1]) for entry in entries]

    @staticmethod
    def empty_cache() -> None:
        """bench/project has pointed the variable at a temporary folder."""
        shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)


def rewrite(file: Path, text: bytes) -> None:
    file.unlink()  # It may be a link to the original.
    file.write_bytes(text)


def append_function(file: Path) -> None:
    """The least edit: no entry point reaches the function."""
    rewrite(file, file.read_bytes() + f"\nint edited_{time.time_ns()}(void) {{ return 0; }}\n".encode())


def insert_line(file: Path) -> None:
    """The greatest: every function of the file moves."""
    rewrite(file, b"\n" + file.read_bytes().removeprefix(codecs.BOM_UTF8))


EDITS = {"a function appended": append_function, "a line put at the top": insert_line}


def copy_or_link(source: str, target: str) -> None:
    if Path(source).stat().st_size > LARGEST_COPIED:
        Path(target).symlink_to(source)
    else:
        shutil.copyfile(source, target)


class Copy(Subject):
    """A copy of the folder that holds all the sources, with a compile database of its own."""

    def __init__(self, subject: Subject) -> None:
        scratch = Path(tempfile.mkdtemp(dir=subject.scratch))
        self.original = Path(os.path.commonpath([source.file.parent for source in subject.sources]))
        self.root = scratch / "copy"
        super().__init__(subject.parcheck, [f"--root={self.root}", "-p", str(scratch)], scratch)
        shutil.copytree(self.original, self.root, True, shutil.ignore_patterns(".*"), copy_or_link)
        entries = []
        for source in subject.sources:
            file = self.moved(str(source.file))
            # An include that leaves the folder is found from where the file was.
            arguments = ["clang", *map(self.moved, source.flags), f"-iquote{source.file.parent}", file]
            entries.append({"directory": str(self.root), "file": file, "arguments": arguments})
        (scratch / "compile_commands.json").write_text(json.dumps(entries))

    def moved(self, text: str) -> str:
        return f"{text}/".replace(f"{self.original}/", f"{self.root}/")[:-1]

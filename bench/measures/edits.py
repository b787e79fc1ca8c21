"""Finds the places where one small edit may break a parallel region, from the text alone.

A mutant is `faulty` only where the text shows it by a rule that is stated beside its kind. No rule asks
parcheck, which only says where the regions are. Every edit keeps the numbers of the lines.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.S)
PRAGMA = re.compile(r"#[ \t]*pragma[ \t]+omp\b(?:\\\r?\n|[^\n])*")
CONDITIONAL = re.compile(r"#[ \t]*if.*?#[ \t]*endif", re.S)
BRANCH = re.compile(r"\b(if|switch|while)\b|\?")
ASSIGNS = r"\s*(?:[-+*/|&^]?=(?!=)|\+\+|--)"
SUBSCRIPTS = r"(?:\s*\[(?:[^\]\[]|\[[^\]\[]*\])*\])+"


@dataclass(frozen=True)
class Edit:
    kind: str
    start: int
    end: int
    text: str
    faulty: bool


def code_of(text: str) -> str:
    """The text with blanks for its comments and literals."""
    return NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)


def closing(code: str, start: int) -> int:
    """Past the bracket that closes the one at `start`."""
    depth = 0
    for index in range(start, len(code)):
        depth += (code[index] in "([{") - (code[index] in ")]}")
        if depth == 0:
            return index + 1
    return len(code)


def word(name: str) -> str:
    """The variable itself, not a field of that name or what it points to."""
    return rf"(?<![\w.>*]){re.escape(name)}\b"


def declares(code: str, name: str) -> bool:
    """Errs towards yes, which makes fewer mutants count as faulty."""
    return bool(re.search(rf"\b(?!return|else)\w+[\s*&>]+(?:[^;(){{}}]*,[\s*]*)?{name}\s*[=;,\[({{]", code))


class Loop:
    """The text of an OpenMP region, from its directive on."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.pragmas = list(PRAGMA.finditer(code))
        self.body = PRAGMA.sub(lambda found: " " * len(found[0]), code)
        self.forks = bool(self.pragmas) and "parallel" in self.pragmas[0][0]
        # Under these one thread may do what looks like the work of all.
        self.plain = not any(
            re.search(r"\b(single|master|masked|sections?|task)\b|\bif\s*\(", each[0])
            for each in self.pragmas
        )
        self.plain &= "omp_get_thread_num" not in code

    def counters(self, pragma: re.Match[str]) -> list[str]:
        if not re.search(r"\b(for|simd|loop|distribute|taskloop)\b", pragma[0]):
            return []
        collapse = re.search(r"collapse\s*\(\s*(\d+)", pragma[0])
        names = re.findall(r"\bfor\s*\([^=;]*?(\w+)\s*[=;:]", self.body[pragma.end() :])
        return names[: int(collapse[1]) if collapse else 1]

    def listings(self, name: str) -> int:
        return sum(
            len(re.findall(rf"(?:private|reduction)\s*\([^)]*\b{name}\b", each[0])) for each in self.pragmas
        )

    def is_shared_scalar(self, name: str, listings: int) -> bool:
        return (
            self.plain
            and self.forks
            and self.listings(name) == listings
            and not declares(self.body, name)
            and not any(name in self.counters(each) for each in self.pragmas)
        )

    def clauses(self) -> Iterator[Edit]:
        """Faulty if all threads then assign to one variable, with no exclusion anywhere in the region."""
        excluded = re.search(r"critical|atomic|lock", self.code)
        for pragma in self.pragmas:
            for clause in re.finditer(r"\b(private|reduction)\s*\(([^():]*:)?([\w\s,\\]*)\)", pragma[0]):
                names = re.findall(r"\w+", clause[3])
                for name in names:
                    rest = ", ".join(other for other in names if other != name)
                    text = f"{clause[1]}({clause[2] or ''}{rest})" if rest else ""
                    text += f" shared({name})" if "default" in pragma[0] else " "
                    written = re.search(rf"{word(name)}{ASSIGNS}|(\+\+|--){name}\b(?!\s*[.\[-])", self.body)
                    faulty = bool(written) and not excluded and self.is_shared_scalar(name, 1)
                    start, end = (pragma.start() + at for at in clause.span())
                    yield Edit(clause[1], start, end, text + "\\\n" * clause[0].count("\n"), faulty)

    def synchronisation(self) -> Iterator[Edit]:
        """An atomic or critical is needed if it starts by assigning to a variable that all threads share."""
        for pragma in self.pragmas:
            if found := re.search(r"omp\s+(atomic|critical|barrier)", pragma[0]):
                target = re.match(rf"[\s{{]*(\w+){ASSIGNS}", self.body[pragma.end() :])
                faulty = found[1] != "barrier" and target is not None and self.is_shared_scalar(target[1], 0)
                yield Edit(found[1], pragma.start(), pragma.end(), "\n" * pragma[0].count("\n"), faulty)

    def loops(self) -> Iterator[tuple[str, int, int, bool]]:
        """Each divided loop's variable, where its body starts and ends, and whether it steps by one."""
        for pragma in self.pragmas:
            counters = self.counters(pragma) if re.search(r"\bfor\b", pragma[0]) else []
            head = re.compile(r"\s*for\s*\(").match(self.body, pragma.end())
            if counters and head:
                start = closing(self.body, head.end() - 1)
                opening = re.compile(r"\s*\{").match(self.body, start)
                end = closing(self.body, opening.end() - 1) if opening else self.body.find(";", start) + 1
                yield (
                    counters[0],
                    start,
                    end,
                    bool(re.search(r"\+\+|\+=\s*1\s*\)", self.body[head.end() : start])),
                )

    def locals(self) -> Iterator[Edit]:
        """Shares a loop's own variable by making it static. Faulty, as every iteration assigns to it."""
        declaration = re.compile(r"(?<=[;{}])\s*((?:int|long|float|double|size_t|\w+_t) +(\w+)\s*)=([^;,]*);")
        for _, start, end, _ in self.loops():
            if found := declaration.search(self.body, start, end):
                text = f"static {found[1]}; {found[2]} ={found[3]};"
                faulty = self.plain and not BRANCH.search(self.body, start, found.start())
                yield Edit("local", found.start(1), found.end(), text, faulty)

    def subscripts(self) -> Iterator[Edit]:
        """Reads the next iteration's element, or stores to half the index.

        Faulty if the array is shared, the loop steps by one, and no branch comes before the statement.
        """
        store = re.compile(rf"(?<=[;{{}})])\s*((\w+){SUBSCRIPTS})\s*([-+*]?)=(?!=)([^;]*);")
        for counter, start, end, by_one in self.loops():
            own = re.compile(rf"\[\s*{counter}\s*\]")
            for found in store.finditer(self.body, start, end):
                place, array, operator, value = found.groups()
                shifted = own.sub(f"[{counter} + 1]", place, count=1)
                if shifted == place:
                    continue
                if operator:
                    text = f"{place} = {shifted} {operator} ({value});"
                elif place in value:
                    text = f"{place} ={value.replace(place, shifted, 1)};"
                else:
                    text = f"{own.sub(f'[{counter} / 2]', place, count=1)} ={value};"
                shared = self.forks and not declares(self.body, array) and not self.listings(array)
                faulty = by_one and shared and self.plain and not BRANCH.search(self.body, start, found.end())
                yield Edit("subscript", found.start(1), found.end(), text, faulty)

    def edits(self) -> Iterator[Edit]:
        yield from self.clauses()
        yield from self.synchronisation()
        yield from self.locals()
        yield from self.subscripts()


class Kernel:
    """The text of a kernel, from its name on."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.shared = re.findall(r"__shared__[^;\[=]*?(\w+)\s*\[", code)
        declared = re.findall(r"(\w+)\s*=([^;,]*)", code)
        self.ids = {name for name, value in declared if "blockIdx" in value and "threadIdx" in value}
        self.lanes = {name for name, value in declared if re.fullmatch(r"\s*threadIdx\.\w\s*", value)}

    def barriers(self) -> Iterator[Edit]:
        """Faulty if each thread stores its own shared element before, and reads another after."""
        found = list(
            re.finditer(r"(__syncthreads\s*\(\s*\)|cg::sync\s*\(\s*(cta|block)\s*\))\s*;", self.code)
        )
        bounds = [0, *(each.end() for each in found), len(self.code)]
        own = "|".join([r"threadIdx\.\w", *self.lanes])
        for index, barrier in enumerate(found):
            before, after = (self.code[bounds[at] : bounds[at + 1]] for at in (index, index + 1))
            faulty = False
            for array in self.shared:
                stored = set(re.findall(rf"\b({array}(?:\[(?:{own})\])+){ASSIGNS}", before))
                used = set(re.findall(rf"\b{array}{SUBSCRIPTS}", after))
                faulty |= bool(stored) and bool(used - stored)
            yield Edit("barrier", barrier.start(), barrier.end(), ";" + "\n" * barrier[0].count("\n"), faulty)

    def guards(self) -> Iterator[Edit]:
        """Faulty if it is the only test of a global id that is a subscript. The grid is taken to round up."""
        for name in self.ids:
            tests = re.findall(rf"{word(name)}\s*(?:[<>]|[=!]=)|[<>]=?\s*{name}\b", self.code)
            for found in re.finditer(
                rf"\bif\s*\(\s*({name}\s*(<|>=)\s*[\w *]+)\)\s*\{{?\s*(return)?", self.code
            ):
                if (found[2] == ">=") == bool(found[3]):
                    faulty = len(tests) == 1 and bool(
                        re.search(rf"\[\s*{name}\s*\]", self.code[found.end() :])
                    )
                    yield Edit("guard", found.start(1), found.end(1), "0" if found[3] else "1", faulty)

    def atomics(self) -> Iterator[Edit]:
        """Faulty if the address is a parameter, or its first element, as that is the same in every block."""
        parameters = self.code[: self.code.find("{")]
        for found in re.finditer(r"(?<=[;{})])\s*(atomicAdd\s*\()", self.code):
            end = closing(self.code, found.end() - 1)
            address, _, value = self.code[found.end() : end - 1].partition(",")
            if address.count("(") != address.count(")"):
                continue
            name = re.fullmatch(r"\s*(?:(\w+)|&(\w+)\[0\])\s*", address)
            pointer = name and (name[1] or name[2])
            faulty = bool(pointer and re.search(word(pointer), parameters.replace("*", " ")))
            faulty &= not re.search(rf"{word(pointer or '')}{ASSIGNS}", self.code) and "blockIdx" in self.code
            yield Edit("atomic", found.start(1), end, f"*({address}) += ({value})", faulty)

    def subscripts(self) -> Iterator[Edit]:
        """Updates a parameter's element from the next thread's. Faulty if the subscript is a global id."""
        for name in self.ids:
            for found in re.finditer(rf"(?<=[;{{}})])\s*(\w+)\[{name}\]\s*([-+*])=([^;]*);", self.code):
                array, operator, value = found.groups()
                text = f"{array}[{name}] = {array}[{name} + 1] {operator} ({value});"
                yield Edit(
                    "subscript",
                    found.start(1),
                    found.end(),
                    text,
                    not declares(self.code[self.code.find("{") :], array),
                )

    def edits(self) -> Iterator[Edit]:
        yield from self.barriers()
        yield from self.guards()
        yield from self.atomics()
        yield from self.subscripts()


def edits_of(code: str, kind: str) -> list[Edit]:
    """Code under `#if` may not be compiled: it is left alone, and no edit beside it counts as faulty."""
    if not kind.startswith(("omp", "cuda")):
        return []
    conditional = [range(*found.span()) for found in CONDITIONAL.finditer(code)]
    return [
        Edit(
            f"{kind.split()[0]} {edit.kind}", edit.start, edit.end, edit.text, edit.faulty and not conditional
        )
        for edit in sorted(
            (Kernel if kind.startswith("cuda") else Loop)(code).edits(), key=lambda each: each.start
        )
        if not any(edit.start in span for span in conditional)
    ]

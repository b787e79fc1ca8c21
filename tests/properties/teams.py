"""Parallel regions: phases, shared-out work, exclusion, tasks and ordered loops."""

from collections.abc import Callable

from loops import OpenMP
from source import dual, hook, plus


class Team(OpenMP):
    inputs = [(n, m, threads) for n in (0, 1, 2, 3, 5) for m in (1, 2, 3) for threads in (2, 3)]
    inputs += [(4, 2, 6), (9, 4, 2)]

    def declarations(self) -> None:
        self.line("float s = 0;" + hook(" float *scalar = allocate();"))
        self.line(dual("omp_lock_t locks[4];", ""))
        self.line(dual("for (int l = 0; l < 4; l++) omp_init_lock(&locks[l]);", ""))

    def region(self) -> None:
        self.declarations()
        self.line(dual("#pragma omp parallel", "while (nextMember())"))
        with self.block(""):
            self.members()

    def members(self) -> None:
        raise NotImplementedError

    def place(self, own: str) -> tuple[str, str]:
        """An array and an index, or "s" for the scalar."""
        if self.chance(0.08):
            return "s", ""
        index = self.one_of(
            (8, lambda: own),
            (1, lambda: plus(own, self.pick(1, -1))),
            (1, lambda: str(self.between(0, 1))),
            (self.wild * 4, self.expression),
        )
        return self.pick("a", "a", "b"), index

    def cell(self, place: tuple[str, str], mode: str) -> str:
        if place[0] == "s":
            return dual("s", f"touch(scalar, 0, {mode}, __LINE__)")
        return self.element(*place, mode)

    def plain(self, place: tuple[str, str]) -> None:
        if self.chance(0.4):
            self.load(self.cell(place, "Read"))
        else:
            self.store(self.cell(place, "Write"))

    def access(self, own: str) -> None:
        self.one_of(
            (8, lambda: self.plain(self.place(own))),
            (1, lambda: self.atomic(self.place(self.pick(own, "0")))),
            (2, lambda: self.excluded(self.place(self.pick(own, "0")))),
        )

    def atomic(self, place: tuple[str, str]) -> None:
        self.line(dual("#pragma omp atomic", ""))
        self.line(self.cell(place, "Atomic") + dual(" += 1.0f;", ";"))

    def excluded(self, place: tuple[str, str]) -> None:
        if self.chance(0.5):
            lock, name = self.pick((-1, ""), (-1, ""), (-2, "(other)"))
            self.line(dual(f"#pragma omp critical{name}", f"acquire({lock});"))
            with self.block("", end="}" + hook(f" release({lock});")):
                self.plain(place)
            return
        which = self.pick("0", "0", "1", f"({place[1] or 0}) & 3", f"{self.variable()} & 1")
        when = f"if ({self.condition()}) " if self.chance(self.wild) else ""
        self.line(when + dual(f"omp_set_lock(&locks[{which}]);", f"acquire({which});"))
        self.plain(place)
        self.line(when + dual(f"omp_unset_lock(&locks[{which}]);", f"release({which});"))

    def uniform(self, make: Callable[[], str]) -> str:
        """Something that all threads agree on, as a rule."""
        outer = self.variables
        if not self.chance(self.wild / 2):
            self.variables = [name for name in outer if name != "me"]
        text = make()
        self.variables = outer
        return text

    def serial_loop(self, body: Callable[[str], None]) -> None:
        name = self.fresh("t")
        high = self.uniform(
            lambda: self.pick(self.size(), "2", "n", self.variable() if self.uneven() else "m")
        )
        with self.loop(self.uniform(lambda: self.loop_head(name, "0", high)), name):
            body(name)


class Phases(Team):
    """Barriers, `for`, `single`, `sections` and `masked`, with and without `nowait`."""

    def members(self) -> None:
        self.line("int me = omp_get_thread_num();")
        self.variables = ["me"]
        self.statements(self.between(2, 4))

    def statements(self, count: int = 0) -> None:
        deeper = 1.0 if self.depth < 4 else 0.0
        for _ in range(count or self.between(1, 3)):
            self.one_of(
                (3, lambda: self.access("me")),
                (1, lambda: self.branch(lambda: self.access("me"))),
                (3, self.barrier),
                (4, self.divided),
                (1, self.divided_by_hand),
                (2, self.single),
                (1, self.masked),
                (0.7, self.sections),
                (2 * deeper, lambda: self.serial_loop(lambda _: self.statements())),
                (deeper * self.uneven(), lambda: self.branch(self.statements, self.uniform(self.condition))),
                (self.irregular * len(self.trips), self.jump),
            )

    def jump(self) -> None:
        self.line(f"if ({self.uniform(self.condition)}) {self.pick('break', 'continue')};")

    def barrier(self) -> None:
        self.line(dual("#pragma omp barrier", f"{self.meeting()} barrier();"))

    def share(self, directive: str) -> tuple[str, str]:
        """Writes the directive. Gives the name of its number, and the text that closes its block."""
        number, nowait = self.fresh("construct"), self.chance(0.35)
        self.line(
            dual(
                f"#pragma omp {directive}{' nowait' if nowait else ''}",
                f"{self.meeting()} long {number} = construct();",
            )
        )
        return number, "}" + hook(" endWork();" + ("" if nowait else " barrier();"))

    def work(self, own: str) -> None:
        for _ in range(self.pick(1, 1, 2)):
            if self.chance(0.15):
                self.branch(lambda: self.access(own))
            else:
                self.access(own)

    def divided(self) -> None:
        low, high = self.pick(("0", "n"), ("0", "n"), ("0", "n"), ("1", "n + 1"), ("1", "n"), ("0", "m"))
        kind, chunk = self.pick(
            ("", 0), ("static", 0), ("static", 0), ("static", 2), ("dynamic", 0), ("dynamic", 2)
        )
        clause = f" schedule({kind}{f', {chunk}' if chunk else ''})" if kind else ""
        number, end = self.share(f"for{clause}")
        # Loops with one static schedule and one number of iterations are divided alike.
        schedule = f"-1 - {chunk} - 4L * ({high} - {low})" if kind == "static" else number
        begin = hook(f"step(); name(0, i); beginWork({schedule}, (i - {low}) / {chunk or 1});")
        with self.block(f"for (int i = {low}; i < {high}; i++)", "i", first=begin, end=end):
            self.work("i")

    def divided_by_hand(self) -> None:
        name, team = self.fresh("h"), "omp_get_num_threads()"
        share = f"((n + {team} - 1) / {team})"
        low, high, step = self.pick(
            ("me", "n", team),
            ("me", "n", self.pick(team, "2")),
            (f"me * {share}", f"MIN((me + 1) * {share}, n)", "1"),
            (f"n * me / {team}", f"n * (me + 1) / {team}", "1"),
            ("me * m", "me * m + m", "1"),
        )
        test = "<=" if self.chance(0.1) else "<"
        with self.loop(f"for (int {name} = {low}; {name} {test} {high}; {name} += {step})", name):
            self.work(name)

    def single(self) -> None:
        number, end = self.share("single")
        with self.block("", first=hook(f"beginWork({number}, 0);"), end=end):
            self.work(self.pick("0", "n", *self.variables))

    def masked(self) -> None:
        directive, thread = self.pick(("master", 0), ("masked", 0), ("masked filter(1)", 1))
        self.line(dual(f"#pragma omp {directive}", f"if (me == {thread})"))
        with self.block(""):
            self.work("0")

    def sections(self) -> None:
        number, end = self.share("sections")
        with self.block("", end=end):
            for section in range(2):
                self.line(dual("#pragma omp section", f"beginWork({number}, {section});"))
                with self.block(""):
                    self.work(str(section))


class Tasks(Team):
    """Nested tasks with `depend`, `if`, `taskwait`, `taskgroup` and `taskloop`."""

    inputs = [(n, m, 2) for n in (0, 1, 2, 3, 4, 6) for m in (1, 2, 3)]

    def members(self) -> None:
        self.line(dual("#pragma omp single", "name(-1, UNNAMED);"))
        with self.block("", end="}" + hook(" break;")):
            self.statements("0", self.between(2, 4))

    def statements(self, own: str, count: int = 0) -> None:
        deeper = 1.0 if self.depth < 6 else 0.0
        for _ in range(count or self.between(1, 2)):
            self.one_of(
                (1.5, lambda: self.access(own)),
                (6, lambda: self.task(own)),
                (2, lambda: self.line(dual("#pragma omp taskwait", "waitForChildren();"))),
                (0.3, lambda: self.wait_for(own)),
                (0.7 * deeper, lambda: self.group(own)),
                (0.4, self.task_loop),
                (1.5 * deeper, lambda: self.serial_loop(self.statements)),
                (0.7 * deeper * self.uneven(), lambda: self.branch(lambda: self.statements(own))),
            )

    def dependence(self, kind: str, place: tuple[str, str]) -> tuple[str, str]:
        array, index = place
        item, address = ("s", "scalar") if array == "s" else (f"{array}[{index}]", f"{array} + ({index})")
        hooked = {"in": "In", "mutexinoutset": "Exclusive"}.get(kind, "Out")
        return f" depend({kind}: {item})", f" depend({hooked}, {address});"

    def task(self, own: str) -> None:
        nested = self.depth < 6 and self.chance(0.2)
        places = {place: self.chance(0.6) for place in [self.place(own) for _ in range(self.pick(1, 1, 2))]}
        writing = ("out", "inout", "inout", "in", "out" if nested or len(places) > 1 else "mutexinoutset")
        clauses = [
            self.dependence(self.pick(*writing) if writes else "in", place)
            for place, writes in places.items()
            if self.chance(0.75)
        ]
        deferred = self.pick("0", self.comparison()) if self.chance(0.1) else "1"
        self.line(
            dual(
                "#pragma omp task"
                + "".join(clause for clause, _ in clauses)
                + ("" if deferred == "1" else f" if({deferred})"),
                "beginTask();" + "".join(call for _, call in clauses),
            )
        )
        with self.block("", end="}" + hook(f" endTask({deferred});")):
            if nested:
                self.statements(own)
            for place, writes in places.items():
                if writes:
                    self.store(self.cell(place, "Write"))
                else:
                    self.load(self.cell(place, "Read"))

    def wait_for(self, own: str) -> None:
        clause, call = self.dependence(self.pick("in", "inout"), self.place(own))
        self.line(dual(f"#pragma omp taskwait{clause}", f"beginTask();{call} endTask(false);"))

    def group(self, own: str) -> None:
        self.line(dual("#pragma omp taskgroup", "beginGroup();"))
        with self.block("", end="}" + hook(" endGroup();")):
            self.statements(own)

    def task_loop(self) -> None:
        # In a loop, parcheck takes the copy that `nogroup` makes of the counter for a race.
        grouped = self.chance(0.7) or bool(self.trips)
        self.line(
            dual(f"#pragma omp taskloop{'' if grouped else ' nogroup'}", "beginGroup();" if grouped else "")
        )
        end = hook("endTask(true); ") + "}" + hook(" name(0, UNNAMED);" + (" endGroup();" if grouped else ""))
        begin = hook("step(); name(0, i); beginTask();")
        with self.block("for (int i = 0; i < n; i++)", "i", first=begin, end=end):
            self.access("i")


class Nests(Team):
    """Forks inside forks, among serial code. The oracle makes a task of each iteration and section."""

    inputs = [(n, m, 2) for n in (0, 1, 2, 3, 4) for m in (1, 2, 3)]

    def region(self) -> None:
        self.declarations()
        self.forks = 0
        self.fork("0")

    def statements(self, own: str) -> None:
        for _ in range(self.between(1, 2)):
            self.one_of(
                (4, lambda: self.access(own)),
                (3 * (self.forks < 2), lambda: self.fork(own)),
                (self.depth < 4, lambda: self.serial_loop(lambda _: self.statements(own))),
                (self.depth < 4, lambda: self.branch(lambda: self.statements(own))),
            )

    def fork(self, own: str) -> None:
        self.forks += 1
        self.one_of((4, lambda: self.divided(own)), (1, lambda: self.sections(own)))
        self.forks -= 1

    def divided(self, own: str) -> None:
        loop = sum(name in self.variables for name in "ij")
        name, count = "ij"[loop], self.pick("n", "m", "3")
        directive = self.pick("parallel for", "parallel for", "parallel loop", "parallel master taskloop")
        self.line(dual(f"#pragma omp {directive}", "beginGroup();"))
        begin = hook(f"step(); name({loop}, {name}); beginTask();")
        end = hook("endTask(true);") + "}" + hook(f" name({loop}, UNNAMED); endGroup();")
        with self.block(f"for (int {name} = 0; {name} < {count}; {name}++)", name, first=begin, end=end):
            self.statements(self.pick(*[f"({own}) * {count} + {name}"] * 4, name, own))

    def sections(self, own: str) -> None:
        self.line(dual("#pragma omp parallel sections", "beginGroup();"))
        with self.block("", end="}" + hook(" endGroup();")):
            for section in range(2):
                self.line(dual("#pragma omp section", "beginTask();"))
                with self.block("", end="}" + hook(" endTask(true);")):
                    self.statements(f"({own}) * 2 + {section}")


class Ordered(OpenMP):
    """Loops with `ordered` blocks, or with sinks and a source. The oracle makes a task of each iteration."""

    inputs = [(n, m, 2) for n in (2, 3, 4, 6, 9) for m in (1, 2, 3, 6)]

    def region(self) -> None:
        loops = self.between(0, 2)
        self.line(
            dual(f"#pragma omp parallel for ordered{f'({loops})' if loops else ''}", "long last = -99;")
        )
        self.step = self.pick(1, 1, 1, -1, 2)
        head = f"for (int i = 1; i < n; i += {self.step})" if self.step > 0 else "for (int i = n; i > 0; i--)"
        with self.block(
            head, "i", first=hook("step(); name(0, i); beginTask();"), end=hook("endTask(true);") + "}"
        ):
            if loops == 2:
                with self.loop("for (int j = 0; j < m; j++)", "j"):
                    self.doacross(["i", "j"])
            elif loops == 1:
                self.doacross(["i"])
            else:
                self.in_order()

    def distance(self, names: list[str]) -> list[int]:
        outer = self.pick(1, 1, 2, 0 if len(names) == 2 else 3)
        return [-outer * self.step, self.between(-1, 1) if outer else -1][: len(names)]

    def cell(self, names: list[str], distance: list[int], mode: str) -> str:
        parts = [plus(name, part) for name, part in zip(names, distance, strict=False)]
        return self.element(
            "a", parts[0] if len(names) == 1 else f"({parts[0]}) * (m + 2) + {parts[1]}", mode
        )

    def maybe_access(self, names: list[str], probability: float) -> None:
        if self.chance(probability):
            cell = self.cell(
                names, self.pick([0, 0], self.distance(names)), mode := self.pick("Read", "Write")
            )
            (self.load if mode == "Read" else self.store)(cell)

    def doacross(self, names: list[str]) -> None:
        sinks = [self.distance(names) for _ in range(self.between(1, 2))]
        self.maybe_access(names, 0.15)
        for sink in sinks:
            vector = [plus(name, part) for name, part in zip(names, sink, strict=True)]
            wait = f"await({', '.join([*vector, '0'][:2])});"
            self.sometimes(dual(f"#pragma omp ordered depend(sink: {', '.join(vector)})", wait))
            self.maybe_access(names, 0.1)
        reads = [self.cell(names, self.pick(*sinks, *sinks, self.distance(names)), "Read") for _ in sinks]
        self.store(self.cell(names, [0, 0], "Write"), *reads)
        self.line(dual("#pragma omp ordered depend(source)", f"post({', '.join([*names, '0'][:2])});"))
        self.maybe_access(names, 0.15)

    def sometimes(self, directive: str) -> None:
        with self.block(f"if ({self.comparison()})" if self.chance(self.wild) else ""):
            self.line(directive)

    def in_order(self) -> None:
        self.maybe_access(["i"], 0.3)
        self.line(dual("#pragma omp ordered", "await(last, 0);"))
        with self.block("", end="}" + hook(" post(last = i, 0);")):
            self.maybe_access(["i"], 1)
            self.maybe_access(["i"], 0.7)
        self.maybe_access(["i"], 0.3)

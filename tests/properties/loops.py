"""Parallel loop nests: every index type, guards, division, bit operations, inner loops and collapse."""

from source import NARROW_TYPES, WIDE_TYPES, Generator, atom, dual, hook, plus


class OpenMP(Generator):
    """A function of two arrays and two sizes."""

    size_types: tuple[str, ...] = ("int",)

    def program(self) -> None:
        self.size_type = self.pick(*self.size_types)
        with self.block(f"void f{self.number}(float *a, float *b, {self.size_type} n, {self.size_type} m)"):
            if self.chance(0.2):
                self.line(f"{self.pick('n', 'm')} = {self.between(2, 12)};")
            elif self.chance(0.1):
                self.line(self.early_return())
            self.region()
        call = f"f{self.number}(allocate(), allocate(), n, m)"
        self.line(hook(f'extern "C" void run{self.number}(long n, long m) {{ {call}; }}'))

    def region(self) -> None:
        raise NotImplementedError


class Loops(OpenMP):
    size_types = WIDE_TYPES
    inputs = [(n, m, 2) for n in (0, 1, 2, 3, 4, 5, 7, 8, 13) for m in (1, 2, 3, 4, 7)]
    inputs += [(3, 0, 2), (3, 17, 2), (33, 2, 2), (33, 5, 2), (130, 1, 2), (260, 3, 2)]

    def region(self) -> None:
        collapse = self.chance(0.2)
        chunk = 1 if collapse else self.pick(1, 1, 1, 1, 1, 2, 3)
        clauses = " collapse(2)" if collapse else ""
        if chunk > 1:
            clauses += f" schedule({self.pick('static', 'dynamic')}, {chunk})"
        self.line(dual(f"#pragma omp parallel for{clauses}", "long iteration = 0;"))
        begin = f"beginWork(1, iteration++ / {chunk});"
        head, check = self.divided_head("i")
        with self.block(head, "i", first=hook(f"{check} name(0, i); {'' if collapse else begin}")):
            if collapse:
                head, check = self.divided_head("j")
                with self.block(head, "j", first=hook(f"{check} name(1, j); {begin}")):
                    self.body(f"i * {self.size()} + j")
            else:
                self.body(self.pick("i", "i", "i", "2 * i", f"{self.size()} - i"))

    def divided_head(self, name: str) -> tuple[str, str]:
        """The loop, and the oracle's check that its variable does not wrap, which OpenMP leaves open."""
        kind = self.integer_type()
        low = self.pick("0", "0", "0", "1", "2", "m")
        high = self.pick("n", "n", "n", "m", "n - 1", "n / 2", "n * m", str(self.between(2, 20)))
        if not high.isdigit() and (kind in NARROW_TYPES or kind != self.size_type):
            high = f"({kind}){atom(high)}"
        if low == "m" and kind != self.size_type:
            low = f"({kind})m"
        step = self.pick("1", "1", "1", "2", "3", "m")
        if self.chance(0.2):
            head = f"for ({kind} {name} = {high}; {name} {self.pick('>', '>=')} {low}; {name} -= {step})"
            return head, f"step(); require(({kind})({name} - {step}) == (__int128){name} - {step} && {step});"
        head = f"for ({kind} {name} = {low}; {name} {self.pick('<', '<', '<=')} {high}; {name} += {step})"
        return head, f"step(); require(({kind})({name} + {step}) == (__int128){name} + {step} && {step});"

    def body(self, own: str) -> None:
        """`own` is an index that few other iterations have, so that many programs are only just right."""
        for _ in range(self.pick(1, 1, 2, 2, 3)):
            deeper = 1.0 if self.depth < 5 else 0.0
            self.one_of(
                (6, lambda: self.assignment(own)),
                (1, self.local),
                (1, lambda: self.record(own)),
                (2 * deeper, lambda: self.branch(lambda: self.body(own))),
                (3 * deeper, lambda: self.inner_loop(own)),
                (1.5 * deeper, lambda: self.running_index(own)),
                (0.5 * deeper, lambda: self.switch(own)),
                (self.wild, lambda: self.line(f"if ({self.condition()}) continue;")),
            )

    def near(self, own: str) -> str:
        if self.chance(self.wild):
            return self.pick(self.twisted(own), self.twisted(own), self.expression())
        return plus(own, self.pick(1, -1, 2, -3)) if self.chance(0.15) else own

    def assignment(self, own: str) -> None:
        arrays = [self.pick("a", "a", "b") for _ in range(self.between(0, 2))]
        self.store(
            self.element("a", self.near(own), "Write"),
            *(self.element(array, self.near(own), "Read") for array in arrays),
        )

    def record(self, own: str) -> None:
        """Many accesses to the fields of one element, some in loops of their own."""
        width = self.between(2, 9)

        def field(spare: int = 0) -> str:
            stray = self.chance(0.06)
            at = self.pick(-1, width - spare, 2 * width) if stray else self.between(0, width - 1 - spare)
            return plus(f"{width} * {atom(own)}", at)

        def statement() -> None:
            self.store(self.element("a", field(), "Write"), self.element("a", field(), "Read"))

        def pair() -> None:
            name = self.fresh("k")
            with self.loop(f"for (int {name} = 0; {name} < 2; {name}++)"):
                self.store(self.element("a", f"{field(1)} + {name}", "Write"))

        for _ in range(self.between(2, 6)):
            self.one_of((4, statement), (1, pair), (1, lambda: self.branch(statement)))

    def leave_early(self) -> None:
        if self.chance(self.irregular):
            self.line(f"if ({self.condition()}) break;")

    def inner_loop(self, own: str) -> None:
        name, width, outer = self.fresh("k"), self.size(), self.variable()
        low, high, inner = self.pick(
            ("0", width, f"{atom(own)} * {width} + {name}"),
            ("0", width, f"{atom(own)} * {width} + {name}"),
            ("0", width, f"{name} * {self.size()} + {atom(own)}"),
            ("0", width, own),
            (f"{atom(own)} * {width}", f"MIN({atom(own)} * {width} + {width}, n)", name),
            (self.pick("0", outer), self.pick(outer, width), f"{atom(own)} * {self.size()} + {name}"),
        )
        with self.loop(self.loop_head(name, low, high), name):
            self.leave_early()
            self.body(inner)
            self.leave_early()

    def running_index(self, own: str) -> None:
        """A variable or a pointer that an inner loop moves, and that may be used after it."""
        name, counter, width = self.fresh("p"), self.fresh("k"), self.size()
        pointer = self.chance(0.3)
        start = f"{atom(own)} * {width}"
        self.line(f"float *{name} = a + {start};" if pointer else f"{self.integer_type()} {name} = {start};")
        move = self.pick(f"{name}++;", f"{name}++;", f"{name} += 2;", f"{name}--;")
        if not pointer and self.chance(self.wild):
            move = self.pick(f"{name} = {start} + {counter};", f"{name} = 1 - {name};")
        if self.chance(self.irregular):
            move = self.pick(f"{name} += {counter};", f"if ({self.condition()}) {move}")

        def use() -> None:
            if pointer:
                self.store(self.element(name, self.pick("0", "0", "-1"), "Write"))
            else:
                self.assignment(name)

        head, end = self.loop_head(counter, "0", width), "}"
        if self.chance(0.2):
            self.line(f"int {counter} = 0;")
            head, end = self.pick(
                ("do", f"}} while (++{counter} < {width});"), (f"while ({counter}++ < {width})", end)
            )
        inside = self.chance(0.7)
        with self.loop(head, counter, end=end):
            if inside:
                use()
            self.leave_early()
            self.line(move)
        if not inside or self.chance(0.2):
            use()

    def switch(self, own: str) -> None:
        with self.block(f"switch ({self.pick(self.variable(), f'{self.variable()} % 3')})"):
            for label in self.random.sample(
                ["case 0:", "case 1:", "case 2:", "default:"], self.between(1, 3)
            ):
                with self.block(label):
                    self.assignment(own)
                if self.chance(0.7):
                    self.line("break;")

"""Serial code over integers, arrays, records and pointers, whose result decides whether a loop races."""

from loops import OpenMP
from source import dual, hook

HELPERS = """\
struct record { int x; short y; int z[2]; unsigned low : 2; int high : 3; };
static int global;
static void exchange(int *x, int *y) { int kept = *x; *x = *y; *y = kept; }
static int next(int *x, int limit) { if (*x > limit) return 0; return (*x)++; }
static struct record shifted(struct record r) { r.x = r.z[0]; r.z[0] = r.y; return r; }
"""


class Values(OpenMP):
    helpers = HELPERS
    inputs = [(n, m, 2) for n in (0, 1, 2, 3, 4, 5, 9) for m in (1, 2, 3, 6)]

    def region(self) -> None:
        inside = self.chance(0.4)
        self.irregular = self.wild
        if not inside:
            self.compute()
        self.line(dual("#pragma omp parallel for", ""))
        with self.block("for (int i = 0; i < 4; i++)", "i", first=hook("name(0, i); beginWork(1, i);")):
            if inside:
                self.compute()
            probe, constant = self.pick(*self.changed), self.between(0, 4)
            if self.chance(0.2):
                self.store(self.element("a", self.pick("t[i]", "big[i + 3]", f"i * {probe}"), "Write"))
                return
            with self.block(f"if ({probe} {self.pick('==', '==', '!=', '<', '>')} {constant})"):
                self.store(self.element("a", "0", "Write"))

    def compute(self) -> None:
        numbers = ", ".join(map(str, self.random.sample(range(6), 4)))
        self.line(f"int u = {self.pick('0', '1', 'n')}, t[4] = {{{numbers}}}, big[12] = {{0}}, *p = &u;")
        self.line(f"{self.integer_type()} v = {self.between(0, 3)};")
        # Inside the loop a global would be shared, and only floats are traced.
        self.line(f"{'int ' if self.variables else ''}global = {self.between(0, 3)};")
        self.line("struct record r = {1, 2, {3, 0}, 1, 2}, q = {0, 1, {2, 4}, 0, 3}, *to = &r;")
        self.changed = ["u"]
        self.statements(self.between(1, 4))

    def subscript(self) -> str:
        return self.pick(str(self.between(0, 3)), f"{self.variable()} & 3", f"{self.pick('u', 'v')} & 3")

    def whole(self) -> str:
        """An `int` in memory."""
        return self.one_of(
            (5, lambda: self.pick("u", "u", "global", "*p", "*p", "r.x", "q.x", "to->x")),
            (3, lambda: f"t[{self.subscript()}]"),
            (1, lambda: f"big[{self.pick('', '3 + ', '2 * ')}({self.subscript()})]"),
            (1, lambda: f"{self.pick('r.', 'q.', 'to->')}z[{self.pick('0', '1', f'{self.variable()} & 1')}]"),
        )

    def cell(self) -> str:
        if self.chance(0.7):
            return self.whole()
        return self.pick(
            "v", "v", "r.y", "to->y", "r.low", "to->high", "((unsigned char *)t)[4]", "*(char *)p"
        )

    def operand(self) -> str:
        return self.one_of(
            (3, lambda: str(self.between(0, 4))),
            (3, lambda: self.pick(self.cell(), self.pick(*self.changed))),
            (2, self.variable),
            (
                1,
                lambda: f"{self.cell()} {self.pick(*'+-*&')} {self.pick('1', '2', self.variable())}",
            ),
        )

    def test(self) -> str:
        return self.pick(
            self.comparison(), f"({self.operand()}) {self.pick('<', '==', '>')} {self.between(0, 3)}"
        )

    def target(self, cell: str) -> str:
        if "k" not in cell:  # The counters of loops are out of scope at the end.
            self.changed.append(cell)
        self.changed.append(self.pick("u", "t[1]", "t[2]", "r.x", "q.x", "r.z[1]", "big[4]"))
        return cell

    def statements(self, count: int = 0) -> None:
        deeper = 1.0 if self.depth < 4 else 0.0
        for _ in range(count or self.between(1, 2)):
            self.one_of(
                (6, self.assignment),
                (2, self.point),
                (2, self.call),
                (2 * deeper, lambda: self.branch(self.statements, self.test())),
                (3 * deeper, self.repeat),
                (0.5 * deeper, self.skip),
                (
                    2.0 * bool(self.trips),
                    lambda: self.line(f"if ({self.test()}) {self.pick('break', 'continue')};"),
                ),
            )

    def assignment(self) -> None:
        operator = self.pick("=", "=", "=", "+=", "+=", "-=", "^=", "*=")
        value = self.operand()
        self.line(f"{self.target(self.cell())} {operator} {value};")

    def point(self) -> None:
        self.line(
            self.pick(
                f"p = &{self.whole()};",
                f"p = {self.test()} ? &{self.whole()} : &{self.whole()};",
                f"to = {self.pick('&q', '&r', 'to == &r ? &q : &r')};",
            )
        )

    def call(self) -> None:
        array = self.pick("t", "big", "t + 1")
        self.line(
            self.one_of(
                (2, lambda: f"exchange(&{self.target(self.whole())}, &{self.target(self.whole())});"),
                (2, lambda: f"v = next(&{self.target(self.whole())}, {self.operand()});"),
                (2, lambda: self.pick("r = q;", "*to = r;", "q = shifted(*to);")),
                (
                    1,
                    lambda: f"__builtin_memset({array}, {self.pick(0, 0, 1)}, {self.pick(4, 8, 12)});",
                ),
                (1, lambda: f"__builtin_memcpy({self.pick('t, big', 'big + 3, t', 'r.z, t + 1')}, 8);"),
            )
        )

    def repeat(self) -> None:
        name = self.fresh("k")
        with self.loop(self.loop_head(name, "0", self.pick("n", "m", "2", "4", "12")), name):
            if self.chance(0.3):
                element = self.pick(f"t[{name} & 3]", f"big[{name} % 12u]")
                self.line(f"{element} = {self.pick(name, self.operand())};")
            else:
                self.statements()

    def skip(self) -> None:
        label = self.fresh("past")
        self.line(f"if ({self.test()}) goto {label};")
        with self.block("", end=f"}} {label}:;"):
            self.statements()

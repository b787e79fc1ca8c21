"""What all generators share: text in two versions, and random expressions, conditions and statements.

A program is written once. Where parcheck sees an access or a directive, the oracle sees a call to one of its
hooks, on the same line; all the arithmetic is the same text, and the compiler says what it means.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import TypeVar

T = TypeVar("T")

WIDE_TYPES = ("int", "int", "int", "long", "unsigned", "unsigned long")
NARROW_TYPES = ("short", "unsigned short", "signed char", "unsigned char")
MASKS = ("1", "2", "3", "4", "6", "21", "~1", "~3", "m")
DUAL = re.compile("\x01([^\x02]*)\x02([^\x03]*)\x03")


def dual(checked: str, run: str) -> str:
    return f"\x01{checked}\x02{run}\x03"


def hook(run: str) -> str:
    return dual("", run)


def for_parcheck(text: str) -> str:
    return DUAL.sub(r"\1", text)


def for_oracle(text: str) -> str:
    return DUAL.sub(r"\2", text)


def plus(text: str, constant: int) -> str:
    return text if constant == 0 else f"{text} {'+' if constant > 0 else '-'} {abs(constant)}"


def atom(text: str) -> str:
    return text if re.fullmatch(r"[\w.]+", text) else f"({text})"


class Generator:
    """Writes one program. The oracle enters it through `runNUMBER(n, m)`."""

    suffix = ".c"
    inputs: list[tuple[int, int, int]] = []  # The values of n, m and the team's size that the oracle tries.
    helpers = ""
    value = "1.0f"  # What a store stores.

    def __init__(self, number: int, everything: bool = False) -> None:
        self.number = number
        self.random = Random(number)
        self.lines: list[str] = []
        self.depth = 0
        self.serial = 0
        self.variables: list[str] = []  # Integers in scope that differ between instances or trips.
        self.sizes = ["n", "m"]
        self.trips: list[str] = []  # The oracle's counts of the trips of the loops around this point.
        self.wild = self.pick(0.0, 0.1, 0.3)  # How often an unusual form is taken.
        # Loops with no closed form are approximated, and a warning about one may be false.
        self.irregular = self.wild if everything else 0.0

    @classmethod
    def prelude(cls) -> str:
        cuda = cls.suffix == ".cu"
        return "\n".join(
            [
                dual(f"#include <{'cuda_runtime' if cuda else 'omp'}.h>", "using namespace oracle;"),
                "#define MIN(x, y) ((x) < (y) ? (x) : (y))",
                "#define MAX(x, y) ((x) > (y) ? (x) : (y))",
                f"static {dual('__host__ __device__ ' * cuda, '')}int clamp(int x, int low, int high) {{",
                "  if (x < low) return low;",
                "  return x > high ? high : x;",
                "}",
                f"static {dual('constexpr __device__' if cuda else 'const', 'const')} int table[12] =",
                "  {3, 0, 7, 1, 9, 4, 11, 2, 6, 10, 5, 3};",
                cls.helpers,
            ]
        )

    def program(self) -> None:
        raise NotImplementedError

    def text(self) -> str:
        self.program()
        return "\n".join(self.lines) + "\n"

    # Choices.

    def pick(self, *options: T) -> T:
        return options[int(self.random.random() * len(options))]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self.random.random() * (high - low + 1))

    def one_of(self, *choices: tuple[float, Callable[[], T]]) -> T:
        return self.random.choices([make for _, make in choices], [weight for weight, _ in choices])[0]()

    def integer_type(self) -> str:
        return self.pick(*NARROW_TYPES) if self.chance(self.wild) else self.pick(*WIDE_TYPES)

    def counter_type(self) -> str:
        return self.pick(*NARROW_TYPES) if self.chance(self.irregular) else self.pick(*WIDE_TYPES)

    # Layout.

    def fresh(self, stem: str) -> str:
        self.serial += 1
        return f"{stem}{self.serial}"

    def line(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    @contextmanager
    def block(self, head: str, *names: str, first: str = "", end: str = "}") -> Iterator[None]:
        outer = self.variables
        self.variables = [*outer, *names]
        self.line(f"{head} {{{first}")
        self.depth += 1
        yield
        self.depth -= 1
        self.line(end)
        self.variables = outer

    # Expressions.

    def variable(self) -> str:
        return self.pick(*self.variables or self.sizes)

    def size(self) -> str:
        return self.pick(*self.sizes, str(self.between(2, 9)))

    def affine(self) -> str:
        terms = [self.scaled() for _ in range(self.pick(1, 1, 2))]
        text = self.pick(" + ", " + ", " - ").join(terms)
        return plus(
            f"{self.size()} - {atom(text)}" if self.chance(0.1) else text, self.pick(0, 0, 1, -1, 2, 5)
        )

    def scaled(self) -> str:
        name = self.variable()
        return self.pick(name, name, f"{self.between(2, 4)} * {name}", f"{name} * {self.size()}")

    def twisted(self, text: str) -> str:
        """A function of `text` that is not affine."""
        text, small = atom(text), self.between(2, 5)
        divisor = self.pick(str(small), str(small), "m", str(-small))
        return self.one_of(
            (2, lambda: f"{text} / {divisor}"),
            (2, lambda: f"{text} % {divisor}"),
            (1, lambda: f"{text} / {small} + {text} % {small} * {self.size()}"),
            (2, lambda: f"{self.pick('MIN', 'MAX')}({text}, {self.pick(self.size(), self.affine())})"),
            (2, lambda: f"({self.pick(*NARROW_TYPES, *WIDE_TYPES)}){text}"),
            (1, lambda: f"({self.pick(*NARROW_TYPES)})({text} * {self.pick(16, 64, 3, 255)})"),
            (
                2,
                lambda: f"({text} {self.pick('&', '|', '^')} {self.pick(*MASKS)})",
            ),
            (1, lambda: f"({text} {self.pick('>>', '<<')} {self.between(1, 3)})"),
            (1, lambda: f"({self.comparison()} ? {text} : {self.affine()})"),
            (0.5, lambda: f"{text} + ({self.comparison()})"),
            (0.5, lambda: f"clamp({text}, {self.between(0, 2)}, {self.size()})"),
            (0.5, lambda: f"table[(unsigned){text} % {self.pick(4, 11, 12)}]"),
            (0.5, lambda: f"{text} * {atom(plus(self.variable(), self.between(-1, 1)))}"),
            (0.3, lambda: f"{self.pick('-', '~', '!')}{text}"),
        )

    def expression(self) -> str:
        text = self.affine()
        while self.chance(self.wild):
            text = self.twisted(text)
        return text

    def comparison(self) -> str:
        if self.chance(0.2):
            return f"{self.variable()} % {self.between(2, 3)} {self.pick('==', '!=')} {self.between(0, 1)}"
        left = self.expression() if self.chance(0.4) else self.variable()
        right = self.pick(self.size(), str(self.between(0, 3)), plus(self.size(), -1), self.variable())
        return f"{left} {self.pick('<', '<', '<=', '>', '>=', '==', '==', '!=')} {right}"

    def condition(self) -> str:
        if self.chance(0.25):
            return f"{self.comparison()} {self.pick('&&', '||')} {self.comparison()}"
        return f"!({self.comparison()})" if self.chance(0.05) else self.comparison()

    # Statements.

    def element(self, array: str, index: str, mode: str) -> str:
        spelled = f"*({array} + {atom(index)})" if self.chance(0.1) else f"{array}[{index}]"
        return dual(spelled, f"touch({array}, {index}, {mode}, __LINE__)")

    def store(self, target: str, *sources: str) -> None:
        operator = self.pick(" = ", " = ", " += ")
        self.line(target + dual(operator, ", ") + " + ".join([*sources, self.value]) + ";")

    def load(self, source: str) -> None:
        self.line(f"float {self.fresh('x')} = {source};")

    def early_return(self) -> str:
        return (
            f"if ({self.pick('n < 2', 'm < 2', 'n > m', 'n < m', 'n > 4', 'm != 2', 'n % 2 == 0')}) return;"
        )

    def local(self) -> None:
        name = self.fresh("v")
        self.line(f"{self.integer_type()} {name} = {self.expression()};")
        if self.chance(0.4):
            change = self.pick("=", "+=", "-=", "*=")
            self.line(f"if ({self.condition()}) {name} {change} {self.pick(self.expression(), '2')};")
        self.variables = [*self.variables, name]

    def branch(self, body: Callable[[], None], condition: str = "") -> None:
        with self.block(f"if ({condition or self.condition()})"):
            body()
        if self.chance(0.3):
            with self.block("else"):
                body()

    @contextmanager
    def loop(self, head: str, *names: str, end: str = "}") -> Iterator[None]:
        count = self.fresh("trips")
        self.trips.append(count)
        with self.block(
            hook(f"long {count} = 0; ") + head, *names, first=hook(f"step(); ++{count};"), end=end
        ):
            yield
        self.trips.pop()

    def loop_head(self, name: str, low: str, high: str) -> str:
        """A serial loop over about `low` to `high`, in one of the ways in which people write one."""
        start, step = f"for ({self.counter_type()} {name} =", self.pick("2", "3", "m")
        signed = self.pick("int", "long")
        return self.one_of(
            (6, lambda: f"{start} {low}; {name} < {high}; {name}++)"),
            (1, lambda: f"{start} {low}; {name} <= {high}; ++{name})"),
            (1, lambda: f"{start} {low}; {name} < {high}; {name} += {step})"),
            (1, lambda: f"for ({signed} {name} = {high} - 1; {name} >= ({signed}){atom(low)}; {name}--)"),
            (1, lambda: f"for ({signed} {name} = {high}; {name} > ({signed}){atom(low)}; {name}--)"),
            (self.irregular * 3, lambda: f"{start} {high}; {name} > {low}; {name} -= {step})"),
            (self.irregular * 3, lambda: f"{start} {high}; {name}-- > {low};)"),
            (self.irregular * 3, lambda: f"{start} {low}; {name} != {high}; {name}++)"),
            (self.irregular * 3, lambda: f"{start} 1; {name} < {high}; {name} *= 2)"),
            (self.irregular * 3, lambda: f"{start} {high}; {name} > 0; {name} {self.pick('/= 2', '>>= 1')})"),
            (self.irregular * 3, lambda: f"{start} {low}; {name} < {high} && {self.comparison()}; {name}++)"),
        )

    def uneven(self) -> bool:
        """Whether barriers and tasks may go under a condition here. In a loop that makes it irregular."""
        return not self.trips or self.irregular > 0

    def meeting(self) -> str:
        """The oracle's note that all threads must come here alike."""
        trips = " + ".join(f"({count} << {12 * depth})" for depth, count in enumerate(self.trips))
        return f"meet(__LINE__, {trips or 0});"

"""CUDA kernels with their allocations and launches: guards, strides, shared memory and barriers."""

from collections.abc import Callable

from source import Generator, atom, dual, hook, plus


class Kernels(Generator):
    suffix = ".cu"
    inputs = [(n, m, 1) for n in (1, 2, 3, 4, 5, 7, 8, 9, 16, 17) for m in (1, 2, 3, 5)]
    inputs += [(33, 1, 1), (5, 9, 1), (70, 2, 1), (130, 1, 1)]
    value = "(float)(threadIdx.x + 64 * threadIdx.y + 4096 * blockIdx.x + 65536 * blockIdx.y)"

    def program(self) -> None:
        self.rows = self.pick(1, 1, 1, 2, 4)  # The height of a block; with 1 the launch has one axis.
        self.width = self.pick(4, 4, 8, 8, 3, 6, 64 if self.rows == 1 else 2)
        self.threads = self.width * self.rows
        self.slip = self.pick(0.03, 0.1, 0.25)  # How often a part that is right is replaced.
        self.dynamic = self.chance(0.3)
        self.shared = self.slipped(self.threads, self.threads - 1, self.threads + 2, 2 * self.threads)
        self.size_type = self.pick("int", "int", "int", "unsigned", "unsigned long")
        self.kernel()
        self.host()
        self.line(hook(f'extern "C" void run{self.number}(long n, long m) {{ f{self.number}(n, m); }}'))

    def slipped(self, right: object, *others: object) -> str:
        return str(self.pick(*others) if self.chance(self.slip) else right)

    def blocks(self, items: str, threads: int) -> str:
        up = self.pick(f"({items} + {threads - 1}) / {threads}", f"({items} - 1) / {threads} + 1")
        return self.slipped(up, f"{items} / {threads}", f"{items} / {threads} + 1", "1", "2", items)

    def host(self) -> None:
        with self.block(f"void f{self.number}({self.size_type} n, {self.size_type} m)"):
            if self.chance(0.2):
                self.line(f"n = {self.pick(self.between(1, 20), self.width, 2 * self.width)};")
            elif self.chance(0.15):
                self.line(self.pick(f"if (n % {self.width} != 0) return;", self.early_return()))
            self.line("float *a, *b;")
            count = "n" if self.rows == 1 else "n * m"
            padded = f"({count} + {self.width - 1}) / {self.width} * {self.width}"
            for array in "ab":
                size = (
                    atom(self.slipped(count, f"{count} + 1", f"2 * {count}", padded, "m"))
                    + " * sizeof(float)"
                )
                self.line(dual(f"cudaMalloc(&{array}, {size});", f"{array} = allocate({size});"))
            grid, block = self.blocks("n", self.width), str(self.width)
            if self.rows > 1:
                grid, block = f"dim3({grid}, {self.blocks('m', self.rows)})", f"dim3({block}, {self.rows})"
            extra = f", {self.shared} * sizeof(float)" if self.dynamic else ""
            self.line(
                dual(
                    f"k{self.number}<<<{grid}, {block}{extra}>>>(a, b, n, m);",
                    f"for (launch({grid}, {block}); nextThread();) k{self.number}(a, b, n, m);",
                )
            )

    def kernel(self) -> None:
        parameters = f"float *a, float *b, {self.size_type} n, {self.size_type} m"
        with self.block(f"{dual('__global__', 'static')} void k{self.number}({parameters})", "t", "x"):
            declared = (
                "extern __shared__ float s[];" if self.dynamic else f"__shared__ float s[{self.shared}];"
            )
            self.line(dual(declared, f"float *s = sharedArray(0, {self.shared} * sizeof(float));"))
            kind = self.integer_type()
            factor = self.slipped("blockDim.x", self.width, self.width - 1, "gridDim.x")
            self.line(f"{kind} x = blockIdx.x * {factor} + threadIdx.x;")
            self.own, self.inside = "x", "x < n"
            if self.rows > 1:
                self.line(f"{kind} y = blockIdx.y * blockDim.y + threadIdx.y;")
                self.variables.append("y")
                self.own, self.inside = (
                    self.slipped(self.pick("y * n + x", "x * m + y"), "y * m + x"),
                    "x < n && y < m",
                )
            rank = "threadIdx.x" if self.rows == 1 else "threadIdx.y * blockDim.x + threadIdx.x"
            self.line(f"{self.integer_type()} t = {rank};")
            self.statements(self.between(1, 3))

    def statements(self, count: int = 0) -> None:
        deeper = 1.0 if self.depth < 3 else 0.0
        for _ in range(count or self.between(1, 2)):
            self.one_of(
                (4, self.guarded),
                (1 if self.rows == 1 else 0, self.strided),
                (3, self.exchange),
                (deeper, self.tree),
                (0.5, self.barrier),
                (0.5, lambda: self.line(f"if (!({self.guard()})) return;")),
                (self.wild * 3, self.local),
                (1.5 * deeper, self.rounds),
                (
                    0.7 * deeper * self.uneven(),
                    lambda: self.branch(self.statements, self.uniform(self.condition)),
                ),
            )

    def uniform(self, make: Callable[[], str]) -> str:
        outer = self.variables
        if not self.chance(self.slip):
            self.variables = ["blockIdx.x", *(name for name in outer if name.startswith("r"))]
        text = make()
        self.variables = outer
        return text

    def guard(self) -> str:
        right = self.inside
        return self.slipped(
            right,
            right.replace("<", "<=", 1),
            right.replace("&&", "||"),
            right.replace("x < n", "x < n - 1"),
            right.replace("x < n", "x > 0 && x + 1 < n"),
            "1",
            self.condition(),
        )

    def near(self, own: str) -> str:
        if self.chance(self.wild / 2):
            return self.twisted(own)
        return self.slipped(own, plus(own, 1), plus(own, -1), f"2 * {atom(own)}", "0", "blockIdx.x")

    def update(self, own: str) -> None:
        source = self.element(self.pick("a", "b", "b"), self.near(own), "Read")
        if self.chance(0.15):
            index = self.pick("0", self.near(own))
            self.line(
                dual(f"atomicAdd(&a[{index}], ", f"touch(a, {index}, Atomic, __LINE__), (") + source + ");"
            )
        else:
            self.store(self.element("a", self.near(own), "Write"), source)

    def guarded(self) -> None:
        with self.block(f"if ({self.guard()})"):
            self.update(self.own)

    def strided(self) -> None:
        name = self.fresh("e")
        step = self.slipped("blockDim.x * gridDim.x", "blockDim.x", "gridDim.x")
        kind, test = self.pick("int", "unsigned", "long"), self.slipped("<", "<=")
        with self.loop(f"for ({kind} {name} = x; {name} {test} n; {name} += {step})", name):
            self.update(name)

    def barrier(self) -> None:
        choice = self.slipped("block", "none", "none", "warp")
        if choice == "block":
            self.line(dual("__syncthreads();", f"{self.meeting()} barrier();"))
        elif choice == "warp" and self.depth == 1:  # Where all lanes come, as it requires.
            self.line(dual("__syncwarp();", "warpBarrier();"))

    def exchange(self) -> None:
        """Each thread stores to shared memory, and then reads what another has stored."""
        self.store(self.element("s", self.near("t"), "Write"))
        self.barrier()
        last = self.threads - 1
        other, when = self.pick(
            (f"{last} - t", "1"),
            (f"(t + 1) % {self.threads}", "1"),
            ("t - 1", "t > 0"),
            ("t + 1", f"t < {last}"),
            ("t ^ 1", "1"),
            ("0", "1"),
        )
        with self.block(f"if ({self.slipped(when, '1', self.condition())})"):
            self.load(self.element("s", other, "Read"))
        self.barrier()

    def tree(self) -> None:
        name, kind = self.fresh("r"), self.pick("int", "unsigned")
        threads = self.pick(str(self.threads), "blockDim.x")
        down = f"for ({kind} {name} = {threads} / 2; {name} > 0; {name} {self.pick('/= 2', '>>= 1')})"
        up = f"for ({kind} {name} = 1; {name} < {threads}; {name} *= 2)"
        head, when = self.pick(
            (down, f"t < {name}"), (up, f"t % (2 * {name}) == 0 && t + {name} < {threads}")
        )
        with self.loop(head, name):
            with self.block(f"if ({self.slipped(when, f't <= {name}', f't + {name} < {threads}')})"):
                self.store(self.element("s", "t", "Write"), self.element("s", f"t + {name}", "Read"))
            self.barrier()

    def rounds(self) -> None:
        name = self.fresh("r")
        high = self.uniform(lambda: self.pick("m", "2", "3", self.variable() if self.uneven() else "m"))
        with self.loop(self.uniform(lambda: self.loop_head(name, "0", high)), name):
            self.statements()
            if self.chance(self.irregular):
                self.line(f"if ({self.uniform(self.condition)}) {self.pick('break', 'continue')};")
                self.statements(1)

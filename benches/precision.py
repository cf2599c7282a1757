#!/usr/bin/env python3
"""Times `zeckon precision`: the answers that need no scan, and scans beside the same loop in C.

Usage: benches/precision.py target/release/zeckon. It needs a C compiler, `cc`.

Each C loop runs on one core, and finds the exact value in integers or in a wider type. Both must count the same
failures.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NO_SCAN = [
    ("floor(n/phi)", "--float f64"),
    ("floor(n/phi)", "--bits 1024"),
    ("floor((n+1)*phi*phi + 1/3)", "--bits 1024"),
    ("floor(n/10)", "--bits 1024"),
    ("floor(n/3*3)", "--bits 1024"),
    ("floor(n/1.618)", "--bits 1024"),
    ("floor(n*0.3+0.5)", "--bits 1024"),
    ("floor(floor(n*phi)*phi)", "--bits 1024"),
    ("floor(n/phi)", "--float d128"),
    ("floor(log(n*sqrt(5)+0.5)/log(phi))", "--float f64"),
    ("floor(log(n*sqrt(5)+0.5)/log(phi))", "--float f128"),
    ("floor(sqrt(n))", "--float f64"),
    ("sqrt(n) == floor(sqrt(n))", "--float f128"),
    ("(n*0x9E3779B97F4A7C15ULL) >> 54", "--exact floor(1024*frac(n/phi))"),
    ("ceil(2/(2^(1/n)-1))", "--float exact --exact floor(2*n/log(2)) --from 2"),
]

SQUARE = "sq(x) = sqrt(x) == floor(sqrt(x)); sq(5*n*n+4) || sq(5*n*n-4)"
# A formula, its format, the last n, and a C expression that is true where it is wrong.
SCANS = [
    (
        SQUARE,
        "f64",
        10**8,
        "(whole(sqrt(5.0*n*n+4)) || whole(sqrt(5.0*n*n-4))) != (square(5*n*n+4) || square(5*n*n-4))",
    ),
    ("floor(n*sqrt(n))", "f64", 5 * 10**7, "floor(n*sqrt(n)) != (long)(n*sqrtl(n))"),
    ("floor(n*log(n))", "f64", 2 * 10**7, "floor(n*log(n)) != (long)(n*logl(n))"),
    ("floor(n*sqrt(n))", "f32", 10**7, "floorf((float)n*sqrtf(n)) != floor(n*sqrt(n))"),
    ("floor(n/phi)", "f32", 10**8, "floorf((float)n/1.618034f) != floor(n/1.618033988749895)"),
]

COMPILE = ["cc", "-O2", "-march=native", "-ffp-contract=off"]
LOOP = """
#include <math.h>
#include <stdio.h>
static inline int whole(double x) { return x == floor(x); }
static inline int square(long x) { long r = sqrt(x) + 0.5; return r*r == x; }
int main(void) {
    long wrong = 0;
    for (long n = 1; n <= %d; n++) wrong += %s;
    printf("%%ld", wrong);
}
"""


def timed(command):
    start = time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return output, time.perf_counter() - start


def main(zeckon):
    print("| `first` | Arithmetic | Digits of n | Seconds |\n|---|---|--:|--:|")
    for formula, flags in NO_SCAN:
        output, seconds = timed([zeckon, "precision", "first", formula, *flags.split(), "--json"])
        print(f"| `{formula}` | `{flags}` | {len(json.loads(output)['n'])} | {seconds:.3f} |", flush=True)

    print("\n| `count` | Format | To | Wrong | zeckon | C | Ratio |\n|---|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "loop.c"), Path(folder, "loop")
        for formula, name, last, is_wrong in SCANS:
            source.write_text(LOOP % (last, is_wrong))
            subprocess.run([*COMPILE, source, "-o", program, "-lm"], check=True)
            expected, c_seconds = timed([program])
            count, seconds = timed([zeckon, "precision", "count", formula, "--float", name, "--to", str(last)])
            if int(count) != int(expected):
                sys.exit(f"{formula} in {name}: zeckon counts {int(count)}, and C counts {expected}")
            label = "the Fibonacci test" if formula == SQUARE else f"`{formula}`"
            times = f"{seconds:.2f} | {c_seconds:.2f} | {seconds / c_seconds:.2f}"
            print(f"| {label} | {name} | {last} | {expected} | {times} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])

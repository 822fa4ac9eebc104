import random

import pytest

from logsense import diagnose

PYTHON = 'Traceback (most recent call last):\n{}KeyError: "name"\n'
CASES = [
    ("src/a.cc:12:3: error: expected ';'", "cc.compile-error", "src/a.cc:12"),
    ('kernel.cu(7): error: expected a ";"', "cc.compile-error", "kernel.cu:7"),
    ("external/zlib/a.c:3:1: error: expected ';'", "cc.compile-error", None),
    (
        "a.cc:9:5:   required from here\n/usr/include/c++/12/vector.h:3:1: error: invalid use of void",
        "cc.compile-error",
        "a.cc:9",
    ),
    ("A.java:4: error: ';' expected\nA.java:9: error: ';' expected", "java.compile-error", "A.java:4"),
    ("[ERROR] /src/A.java:[3,9] ';' expected", "java.compile-error", "/src/A.java:3"),
    (
        'Exception in thread "main" java.lang.IndexOutOfBoundsException: 3\n'
        "\tat java.base/java.util.ArrayList.get(ArrayList.java:427)\n\tat app.Main.main(Main.java:5)",
        "java.exception",
        "Main.java:5",
    ),
    ("app.QueryError: no table\n\tat app.Query.run(Query.java:12)", "java.exception", "Query.java:12"),
    ("e: file:///src/A.kt:3:9 Type mismatch", "kotlin.compile-error", "/src/A.kt:3"),
    ("./main.go:8:2: undefined: add", "go.compile-error", "main.go:8"),
    (
        "panic: boom\n\ngoroutine 1 [running]:\nsort.Ints()\n\t/usr/local/go/src/sort/sort.go:4 +0x1\n"
        "main.main()\n\t/src/main.go:8 +0x1d",
        "go.panic",
        "/src/main.go:8",
    ),
    ("error[E0308]: mismatched types\n --> src/lib.rs:3:18", "rust.compile-error", "src/lib.rs:3"),
    ("a.ts(3,7): error TS1005: ';' expected.", "typescript.compile-error", "a.ts:3"),
    (
        "TypeError: bad\n    at f (/w/node_modules/x/i.js:1:2)\n    at main (/w/app.js:3:9)",
        "javascript.exception",
        "/w/app.js:3",
    ),
    ('api/a.proto:7:3: Expected ";".', "protobuf.compile-error", "api/a.proto:7"),
    (
        '\tFile "/ws/defs.bzl", line 3, column 9, in impl\n\t\tfail("odd")\nError in fail: odd size',
        "starlark.error",
        "/ws/defs.bzl:3",
    ),
    (
        "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010\nREAD of size 1\n"
        "    #0 0x7f02 in __interceptor_memset ../../src/libsanitizer/asan/asan_interceptors.cpp:799\n"
        "    #1 0x5586 in main /src/a.c:3\nSUMMARY: AddressSanitizer: heap-use-after-free\n==7==ABORTING",
        "sanitizer.use-after-free",
        "/src/a.c:3",
    ),
    (
        "WARNING: ThreadSanitizer: data race (pid=7)\n  Write of size 4 at 0x55 by thread T2:\n"
        "    #0 bump /src/a.c:4 (a+0x11b4)",
        "sanitizer.data-race",
        "/src/a.c:4",
    ),
    (
        "==7== Invalid write of size 8\n==7==    at 0x48: memset (vg_replace_strmem.c:1358)\n"
        "==7==    by 0x10: main (a.c:3)\n==7==  Address 0x4a is 0 bytes inside a block of size 4 alloc'd\n"
        "==7== Invalid read of size 1\n==7==  Address 0x4a is 0 bytes inside a block of size 4 free'd",
        "sanitizer.buffer-overflow",
        "a.c:3",
    ),
    (
        "========= Invalid __global__ write of size 4 bytes\n=========     at add(int *)+0x70 in /src/a.cu:5",
        "sanitizer.kernel-out-of-bounds",
        "/src/a.cu:5",
    ),
]


@pytest.mark.parametrize(("log", "cause", "location"), CASES)
def test_a_diagnostic_has_its_language_and_place(log, cause, location):
    finding = diagnose(log).findings[0]
    assert (finding.cause, finding.location) == (cause, location)


def test_cmake_names_the_users_file_and_not_its_own_module():
    log = (
        "CMake Error at /usr/share/cmake-3.25/Modules/FindPackageHandleStandardArgs.cmake:230 (message):\n"
        "  Could NOT find ZLIB (missing: ZLIB_LIBRARY)\nCall Stack (most recent call first):\n"
        "  /usr/share/cmake-3.25/Modules/FindZLIB.cmake:200 (find_package_handle_standard_args)\n"
        "  CMakeLists.txt:5 (find_package)\n"
    )
    assert diagnose(log).findings[0].location == "CMakeLists.txt:5"


def test_a_message_does_not_borrow_its_neighbours_place():
    log = PYTHON.format('  File "a.py", line 1, in f\n    g()\n') + "sh: 1: cmake: not found\n"
    assert {f.location for f in diagnose(log).findings if f.line == 5} == {None}


@pytest.mark.parametrize("seed", range(20))
def test_the_place_is_the_innermost_own_frame(seed):
    chance = random.Random(seed)
    folders = chance.choices(["app", "/v/site-packages/x", "/usr/lib/python3.11"], k=chance.randint(1, 9))
    frames = [(f"{folder}/m.py", row) for row, folder in enumerate(folders, 1)]
    log = PYTHON.format("".join(f'  File "{file}", line {row}, in f\n    g()\n' for file, row in frames))
    own = [f"{file}:{row}" for file, row in frames if file.startswith("app")]
    assert diagnose(log).findings[0].location == (own[-1] if own else None)

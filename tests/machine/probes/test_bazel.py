import subprocess

import pytest

from logsense import diagnose
from logsense.errors import SignatureError
from logsense.knowledge.reading import read_file
from logsense.machine.look import Look
from logsense.machine.probes.bazel import probe
from logsense.machine.probes.bazel_symbols import Symbol

PUBLIC = 'visibility = ["//visibility:public"]'
TREE = {
    "WORKSPACE": "",
    "app/BUILD": 'cc_binary(name = "app", srcs = ["main.cc"])',
    "app/main.cc": '#include "util.h"\n',
    "lib/BUILD": f'cc_library(name = "util", srcs = ["util.cc"], hdrs = ["util.h"], {PUBLIC})',
    "lib/util.h": "int zero();",
    "lib/util.cc": "int zero() { return 0; }",
}


@pytest.fixture
def root(tmp_path):
    return tmp_path / "my project"


@pytest.fixture
def write(root):
    def run(files):
        for name, text in {**TREE, **files}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)

    return run


@pytest.fixture
def see(root, write):
    def run(name, files=(), kind="header", user="//app", **variables):
        write(dict(files))
        sight = probe(Look(root, variables, prefixes=[]), name=name, user=user, kind=kind)
        return {key: ", ".join(values) for key, values in sight.fields.items()}

    return run


@pytest.fixture
def mend(root, write, monkeypatch):
    """Runs the first step of the report."""

    def run(log, files, folder="."):
        write(files)
        monkeypatch.chdir(root / folder)
        monkeypatch.setenv("PATH", "/usr/bin:/bin")
        step = diagnose(log.replace("ROOT", str(root)), inspect=True).findings[0].fix[0]
        subprocess.run(["bash", "-c", step.run], check=True)

    return run


def missing(header):
    return (
        "ERROR: ROOT/app/BUILD:1:10: Compiling app/main.cc failed: (Exit 1)\n"
        f"app/main.cc:1:10: fatal error: {header}: No such file or directory\n"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", ', deps = ["//lib:util"]'),
        (", deps = []", ', deps = ["//lib:util"]'),
        (", deps = [':a',]", ", deps = [':a', \"//lib:util\",]"),
        (", deps = COMMON", ', deps = ["//lib:util"] + COMMON'),
        (', deps = COMMON + [":a"]', ', deps = COMMON + [":a", "//lib:util"]'),
        (', deps = select({":x": [":a"]})', ', deps = ["//lib:util"] + select({":x": [":a"]})'),
        (",  # why\n", ',  # why\n    deps = ["//lib:util"],\n'),
        (', deps = [\n        ":a",\n    ]', ', deps = [\n        ":a",\n        "//lib:util",\n    ]'),
    ],
)
def test_the_command_adds_a_dep_in_any_layout(mend, root, before, after):
    rule = 'COMMON = []\ncc_binary(name = "app", srcs = glob(["*.cc"]){})\n'
    mend(missing("lib/util.h"), {"app/BUILD": rule.format(before)})
    assert (root / "app/BUILD").read_text() == rule.format(after)


def test_one_command_adds_the_dep_and_makes_it_visible_from_any_folder(mend, root):
    private = TREE["lib/BUILD"].replace("public", "private")
    mend(missing("lib/util.h"), {"lib/BUILD": private}, folder="app")
    assert 'deps = ["//lib:util"]' in (root / "app/BUILD").read_text()
    assert 'visibility = ["//app:__pkg__"]' in (root / "lib/BUILD").read_text()


def test_an_include_from_above_the_owner_is_rewritten(mend, root):
    files = {"app/main.cc": '#include "net/a.h"\n', "src/net/a.h": ""}
    mend(
        missing("net/a.h"), {**files, "src/net/BUILD": f'cc_library(name = "net", hdrs = ["a.h"], {PUBLIC})'}
    )
    assert (root / "app/main.cc").read_text() == '#include "src/net/a.h"\n'
    assert 'deps = ["//src/net"]' in (root / "app/BUILD").read_text()


@pytest.mark.parametrize(
    "error",
    [
        "package com.acme does not exist",
        "[strict] Using type com.acme.Util from an indirect dependency",
        "cannot find symbol\n  Local a;\n  ^\n  symbol:   class Local",
    ],
)
def test_a_java_class_is_found_by_its_package(mend, root, error):
    files = {
        "app/BUILD": 'java_binary(name = "app", srcs = ["App.java"])',
        "app/App.java": "package app;\nimport com.acme.Util;",
        "lib/BUILD": f'java_library(name = "lib", srcs = glob(["**/*.java"]), {PUBLIC})',
        "lib/src/Util.java": "package com.acme;",
        "lib/src/Local.java": "package app;",
        "other/Util.java": "package com.other;",
    }
    mend(
        f"ERROR: /w/app/BUILD:1:1: Building app.jar failed: (Exit 1)\napp/App.java:2: error: {error}\n", files
    )
    assert 'deps = ["//lib"]' in (root / "app/BUILD").read_text()


@pytest.mark.parametrize(
    ("name", "attributes"),
    [
        ("util.h", 'hdrs = ["util.h"], includes = ["."]'),
        ("acme/util.h", 'hdrs = H, include_prefix = "acme"'),
        ("util.h", 'hdrs = [":group"], strip_include_prefix = "/lib"'),
        ("lib/made.h", 'hdrs = [":gen"]'),
    ],
)
def test_a_header_is_found_by_each_of_its_names(see, name, attributes):
    build = (
        'H = glob(["**/*.h"], exclude = ["x.h"])\nfilegroup(name = "group", srcs = H)\n'
        f'genrule(name = "gen", outs = ["made.h"])\ncc_library(name = "util", {attributes}, {PUBLIC})'
    )
    found = see(name, {"lib/BUILD": build})
    assert (found["state"], found["value"], found.get("next_form")) == ("missing-dep", "//lib:util", None)


def test_a_generated_message_header_belongs_to_its_cc_proto_library(see):
    build = 'proto_library(name = "p", srcs = ["a.proto"])\n'
    build += f'cc_proto_library(name = "cc", deps = [":p"], {PUBLIC})'
    assert see("lib/a.pb.h", {"lib/BUILD": build})["value"] == "//lib:cc"


def test_a_local_module_is_searched_under_its_own_name(see):
    module = (
        'bazel_dep(name = "a", repo_name = "acme")\nlocal_path_override(module_name = "a", path = "../a")'
    )
    files = {"MODULE.bazel": module, "../a/BUILD": TREE["lib/BUILD"], "../a/util.h": ""}
    assert see("util.h", files)["value"] == "@acme//:util"


@pytest.mark.parametrize(
    ("state", "files"),
    [
        ("unusable", {"lib/BUILD": 'cc_library(name = "util", hdrs = ["util.h"], deps = ["//app"])'}),
        ("unusable", {"lib/BUILD": 'cc_library(name = "util", hdrs = ["util.h"], testonly = True)'}),
        ("unusable", {"lib/BUILD": 'cc_binary(name = "tool", srcs = ["util.h"])'}),
        ("declared", {"app/BUILD": 'cc_binary(name = "app", deps = ["//lib:util"])'}),
        ("absent", {".bazelignore": "lib/\n"}),
        ("unlisted", {"lib/BUILD": "cc_library(name = "}),
        (None, {"app/BUILD": '[cc_binary(name = n) for n in ["app"]]'}),
    ],
)
def test_a_look_alike_gets_no_edit(see, state, files):
    found = see("lib/util.h", files)
    assert (found.get("state"), found.get("form")) == (state, None)


def test_two_headers_of_one_name_are_both_named(see):
    found = see("util.h", {"net/BUILD": TREE["lib/BUILD"], "net/util.h": ""})
    assert (found["state"], found["owner"], found.get("form")) == (
        "ambiguous",
        "//lib:util, //net:util",
        None,
    )


@pytest.mark.parametrize("name", ["*.h", "(", "../../etc/passwd", "/", "a\0b", "//../..:x"])
@pytest.mark.parametrize("kind", ["header", "symbol", "module", "class", "label", "visibility", "export"])
def test_a_strange_name_gets_no_edit(see, name, kind):
    assert "file" not in see(name, kind=kind)


def test_a_failure_in_a_fetched_repository_is_left_alone(see):
    assert see("lib/util.h", user="@@zlib~//:z; app/main.cc") == {}


def test_a_search_that_ran_out_proves_nothing(root, write):
    write({})
    look = Look(root, {}, prefixes=[])
    look.seconds_left = -1
    assert not probe(look, name="lib/util.h", user="//app").fields


@pytest.mark.parametrize(
    ("text", "form"), [("\x7fELF", "buildozer-add"), ("#!/usr/bin/python3", "attribute")]
)
def test_buildozer_is_offered_only_where_it_is_bazels(see, tmp_path, text, form):
    (tmp_path / "buildozer").write_text(text)
    (tmp_path / "buildozer").chmod(0o755)
    assert see("lib/util.h", PATH=str(tmp_path))["form"] == form


def test_a_symbol_goes_to_the_rule_whose_object_needs_it(see):
    files = {"net/BUILD": 'cc_library(name = "net")'}
    found = see("zero()", files, "symbol", "bazel-out/k8-opt/bin/net/_objs/net/; //app:app")
    assert (found["target"], found["value"]) == ("//net:net", "//lib:util")


def test_a_c_symbol_is_not_one_of_cxx(see):
    assert see("zero", kind="symbol")["state"] == "absent"


@pytest.mark.parametrize(
    ("symbol", "source", "is_defined"),
    [
        (
            "a::B::f(std::map<int, int>) const",
            "namespace a { int B::f(Map<int, int> m) const { g(); } }",
            True,
        ),
        ("a::b::f[abi:cxx11]()", "namespace a::b {\n#if X\nstd::string f(void) {}\n#endif\n}", True),
        ("B::B(int)", "B::B(int x) : y(x), z{1} {}", True),
        ("a::B::f()", "using namespace a;\nvoid B::f() {}", True),
        ("a::count", "namespace a { int count = f(1); }", True),
        ("vtable for B", "B::~B() = default;", True),
        ("f()", "int f(); int g() { return f(); } // int f() {}", False),
        ("f()", "static int f() {} namespace { int f() {} } namespace a { int f() {} }", False),
        ("f(int)", "int f(int a, int b) {}", False),
        ("count", "extern int count;", False),
    ],
)
def test_only_a_definition_counts(symbol, source, is_defined):
    assert Symbol(symbol).is_defined_in(source, has_c_linkage=False) is is_defined


@pytest.mark.parametrize(
    ("packages", "state"), [('"//..."', None), ('"//app/..."', None), ('"//...", "-//app"', "not-visible")]
)
def test_package_groups_are_followed(see, packages, state):
    build = (
        f'package_group(name = "g", packages = [{packages}])\ncc_library(name = "util", visibility = [":g"])'
    )
    assert see("//lib:util", {"lib/BUILD": build}, "visibility").get("state") == state


@pytest.mark.parametrize(
    ("attribute", "old", "name", "new"),
    [
        ("deps", "//lib:utli", "//lib:utli", "//lib:util"),
        ("deps", ":util", "//app:util", "//lib:util"),
        ("deps", "//lib", "//lib:lib", "//lib:util"),
        ("deps", "//libs:util", "libs", "//lib:util"),
        ("deps", "//tools:parser", "tools", None),
        ("srcs", "main.cpp", "//app:main.cpp", "main.cc"),
        ("srcs", "src/main.cc", "//app:src/main.cc", "main.cc"),
        ("srcs", "main.h", "//app:main.h", None),
        ("srcs", "parser.cc", "//app:parser.cc", None),
    ],
)
def test_a_wrong_name_is_replaced_only_by_a_clear_match(see, attribute, old, name, new):
    files = {"app/BUILD": f'cc_binary(name = "app", {attribute} = ["{old}"])'}
    assert see(name, files, "label", "").get("value") == new


def test_a_module_that_is_taken_from_its_package_is_found(mend, root):
    files = {
        "app/BUILD": 'py_binary(name = "app", srcs = ["app.py"])',
        "lib/BUILD": f'py_library(name = "util", srcs = ["util.py"], {PUBLIC})',
        "lib/util.py": "",
    }
    frame = '  File "/o/bin/app/app.runfiles/_main/app/app.py", line 1, in <module>\n'
    mend(f"{frame}ImportError: cannot import name 'util' from 'lib' (unknown location)\n", files)
    assert 'deps = ["//lib:util"]' in (root / "app/BUILD").read_text()


def test_unknown_shared_steps_are_refused(tmp_path):
    (tmp_path / "a.toml").write_text('format = 1\n[[fix]]\nsteps = "../bazel/empty-glob"')
    with pytest.raises(SignatureError, match=r"must be one of .*bazel-edit"):
        read_file(tmp_path / "a.toml", "causes")

"""The probes of native builds, on small trees. The binaries come from the real compiler, built once."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from logsense.errors import SignatureError
from logsense.knowledge.reading import read_file
from logsense.machine.look import Look
from logsense.machine.probes import cmake_package, command, distribution, header, library, pkg_config, symbol
from logsense.machine.probes.binaries import dynamic, identify, symbols

BUILD = """
echo 'int metres(void) { return 0; }' > old.c
echo 'static int inches(void) { return 0; } int feet(void) { return inches(); }' > feet.c
echo 'int yards(int) __asm__("_Z5yardsi"); int yards(int n) { return n; }' >> feet.c
echo 'int greet(void) __asm__("_Z5greetRKSs"); int greet(void) { return 0; }' >> feet.c
echo 'int feet(void); int start(void) { return feet(); }' > user.c
echo 'UNITS_2 { feet; };' > new.map
gcc -fPIC -c old.c feet.c user.c
ar rc libunits.a feet.o
ld -shared -soname libunits.so.2 old.o -o old.so
ld -shared -soname libunits.so.2 --version-script new.map feet.o -o new.so
ld -shared user.o old.so -o user.so
ld -shared user.o old.so --disable-new-dtags -rpath '$ORIGIN/old' -o pinned.so
"""
NEW_STRING = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if not shutil.which("gcc") or os.uname().sysname != "Linux":
        pytest.skip("needs GCC on Linux")
    folder = tmp_path_factory.mktemp("built")
    subprocess.run(["sh", "-ec", BUILD], cwd=folder, check=True)
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    return files | {"foreign.so": files["new.so"][:18] + b"\x16\0" + files["new.so"][20:]}


@pytest.fixture
def see(tmp_path, monkeypatch):
    """Runs a probe in tmp_path/app. Paths in the answer are relative to tmp_path."""
    monkeypatch.setattr(symbol, "_system_libraries", list)

    def run(module, files, variables=None, **arguments):
        (tmp_path / "app").mkdir(exist_ok=True)
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
            path.chmod(0o755 if "bin" in path.parts else 0o644)
        sight = module.probe(Look(tmp_path / "app", variables or {}, prefixes=[]), **arguments)
        return {name: values[0].replace(f"{tmp_path}/", "") for name, values in sight.fields.items()}

    return run


def test_a_library_is_found_past_copies_that_would_not_work(see, built):
    files = {
        "app/user.so": built["user.so"],
        "app/a/libunits.so.2": built["foreign.so"],
        "app/stubs/libunits.so.2": built["new.so"],
        "app/old/libunits.so.2": built["old.so"],
        "my sdk/lib/libunits.so.2": built["new.so"],
    }
    found = see(library, files, name="libunits.so.2", user="./user.so")
    assert (found["state"], found["folders"]) == ("elsewhere", "my sdk/lib")


@pytest.mark.parametrize(
    ("name", "path", "content", "state"),
    [
        ("libunits.so.2", "libunits.so.2", "foreign.so", "other-processor"),
        ("libunits.so.2", "stubs/libunits.so.2", "new.so", "stub"),
        ("libunits.so.2", "libunits.so.2", "old.c", "broken"),
        ("libunits.so.3", "libunits.so.2", "new.so", "other-version"),
        ("libunits.so.3", "libunits.so.3", "new.so", "other-version"),
        ("libunits.so.2", "libunits.so.2.4", "new.so", "unlinked"),
        ("lib*.so.2", "libunits.so.2", "new.so", "absent"),
    ],
)
def test_look_alikes_of_a_library(see, built, name, path, content, state):
    assert see(library, {f"lib/{path}": built[content]}, name=name)["state"] == state


def test_a_development_link_is_offered_only_for_a_single_release(see, built):
    found = see(library, {"lib/libunits.so.2": built["new.so"]}, name="units", kind="link")
    assert found["link"] == "lib/libunits.so"
    assert "link" not in see(library, {"lib/libunits.so.3": built["new.so"]}, name="units", kind="link")


@pytest.mark.parametrize(("user", "state"), [("user.so", "shadowed"), ("pinned.so", "pinned")])
def test_why_the_loader_takes_the_old_copy(see, built, user, state):
    files = {"app/old/libunits.so.2": built["old.so"], "new/libunits.so.2": built["new.so"]}
    files[f"app/{user}"] = built[user]
    variables = {"LD_LIBRARY_PATH": "old"}
    by_symbol = see(symbol, files, variables, name="feet", user=f"./{user}", kind="load")
    arguments = {"name": "old/libunits.so.2", "version": "UNITS_2", "kind": "version"}
    assert by_symbol == see(library, files, variables, user=f"./{user}", **arguments)
    assert (by_symbol["state"], by_symbol["folder"]) == (state, "new")


@pytest.mark.parametrize(
    ("name", "state"),
    [
        ("feet", "defined"),
        ("yards(int)", "defined"),
        ("feet()", "c-linkage"),
        ("yards", "cxx-linkage"),
        ("yards(long)", "other-parameters"),
        (f"greet({NEW_STRING} const&)", "other-abi"),
        ("inches", "hidden"),
        ("fee", "absent"),
    ],
)
def test_a_symbol_and_its_near_misses(see, built, name, state):
    assert see(symbol, {"app/feet.o": built["feet.o"]}, name=name)["state"] == state


@pytest.mark.parametrize(("recipe", "row"), [("cc a.o -o a", "2"), ("cc a.o -o a && ./a", None)])
def test_only_a_plain_link_command_is_offered_for_editing(see, built, recipe, row):
    files = {"lib/libunits.a": built["libunits.a"], "app/Makefile": f"a: a.o\n\t{recipe}\n"}
    found = see(symbol, files, name="feet", user="Makefile:2")
    assert (found["file"], found.get("row")) == ("lib/libunits.a", row)


def test_a_source_file_that_is_not_built(see):
    files = {
        "app/a.c": "int feet(void);\nint b(void) {\n  if (feet()) {}\n}",
        "app/b.c": "int feet(void)\n{}",
    }
    assert see(symbol, files, name="feet")["file"] == "app/b.c"


def test_damaged_files_and_pipes_are_passed_over(built, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert identify(tmp_path / "pipe") is None
    for size in (0, 10, 30, 100, 1000):
        (tmp_path / "cut").write_bytes(built["new.so"][:size])
        assert (symbols(tmp_path / "cut"), dynamic(tmp_path / "cut").soname) == ([], "")


def test_a_header_brings_the_folders_of_what_it_includes(see):
    text = "#include <scale/scale.h>\n#ifdef _WIN32\n#include <win/win.h>\n#endif\n"
    files = {"a/include/units/m.h": text, "b/scale/scale.h": "", "c/win/win.h": ""}
    assert see(header, files, name="units/m.h")["folders"] == "a/include:b"


@pytest.mark.parametrize(
    ("name", "paths", "state"),
    [
        ("config.h", ["other/config.h"], "absent"),
        ("config.h", ["other/config.h", "app/config.h.in"], "template"),
        ("units.h", ["root/units.h", "root/stdio.h"], "absent"),
        ("units.h", ["app/Units.h"], "other-case"),
        ("a/units.h", ["app/b/units.h"], "moved"),
        ("../units.h", ["units.h"], None),
    ],
)
def test_look_alikes_of_a_header(see, name, paths, state):
    assert see(header, dict.fromkeys(paths, ""), name=name).get("state") == state


def test_a_cmake_package_of_the_right_version(see):
    files = {}
    for prefix, version in (("app/a", "1.9"), ("app/b", "3.0"), ("c", "2.4")):
        stem = f"{prefix}/lib/cmake/Units/UnitsConfig"
        files |= {
            f"{stem}.cmake": "",
            f"{stem}Version.cmake": f'set(PACKAGE_VERSION "{version}") VERSION_MAJOR',
        }
    assert see(cmake_package, files, name="Units", version="2.1")["prefixes"] == "c"
    assert see(cmake_package, files, name="Units", version="4")["state"] == "other-version"


def test_a_cmake_package_that_lacks_its_targets(see):
    files = {"b/UnitsConfig.cmake": 'include("${CMAKE_CURRENT_LIST_DIR}/UnitsTargets.cmake")'}
    assert see(cmake_package, files, name="Units")["state"] == "broken"


def test_pkg_config_files(see):
    files = {"a/units.pc": "Name: u\nVersion: 2\nRequires: scale >= 1", "b/scale.pc": "Name: s"}
    assert see(pkg_config, files, name="units")["folders"] == "a:b"
    assert see(pkg_config, files, name="units", version="'>= 3'")["state"] == "other-version"
    assert see(pkg_config, {"moved.pc": "prefix=/gone\nName: m"}, name="moved")["state"] == "broken"


def test_a_command_is_not_taken_from_a_broken_environment(see):
    files = {"app/.venv/bin/tool": "#!/gone/python\n", "app/completions/tool": "text"}
    assert see(command, files, name="tool")["state"] == "broken"
    assert see(command, {"sdk/bin/tool": "#!/bin/sh\n"}, name="tool")["folder"] == "sdk/bin"


def test_nothing_is_called_absent_when_the_time_ran_out(tmp_path):
    look = Look(tmp_path, {}, prefixes=[])
    look.ran_out = True
    for module in (library, header, command, pkg_config, cmake_package):
        assert not module.probe(look, "libunits.so").fields


@pytest.mark.parametrize(
    ("text", "manager"),
    [('ID="rocky"\nID_LIKE="rhel fedora"', "dnf"), ("ID=pop\nID_LIKE=ubuntu", "apt"), ("ID=nixos", "other")],
)
def test_the_distribution(see, tmp_path, monkeypatch, text, manager):
    monkeypatch.setattr(distribution, "RELEASE_FILES", [tmp_path / "os-release"])
    assert see(distribution, {"os-release": text})["state"] == manager


def test_shared_steps_bring_their_values_and_an_unknown_name_is_an_error(tmp_path: Path):
    path = tmp_path / "a.toml"
    start = 'format = 1\ntitle = "t"\nwhy = "w"\nkind = "setup"\nmatch = [{ pattern = "abc" }]\n'
    path.write_text(start + 'fix = [{ steps = "header" }]')
    assert read_file(path, "causes").values["found"].probe == "header"
    path.write_text(start + 'fix = [{ steps = "../x" }]')
    with pytest.raises(SignatureError, match="steps must be one of"):
        read_file(path, "causes")

import shlex

import pytest

from logsense import diagnose
from logsense.machine.look import Look
from logsense.machine.probes.project import probe


@pytest.fixture
def see(tmp_path):
    def look(files, command="", **arguments):
        for name in files.split():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text("CMAKE_C_FLAGS:STRING=-O2 -g\n")
        sight = probe(Look(tmp_path, {}, shlex.split(command), prefixes=[]), **arguments)
        return {field: " ".join(values) for field, values in sight.fields.items()}

    return look


@pytest.mark.parametrize(
    ("files", "command", "driver", "folder"),
    [
        ("Makefile", "", "make", None),
        ("CMakeLists.txt out/debug/CMakeCache.txt", "", "cmake", "out/debug"),
        ("CMakeLists.txt a/CMakeCache.txt b/CMakeCache.txt", "env A=1 ninja -C a", "cmake ninja", "a"),
        ("CMakeLists.txt a/CMakeCache.txt", "bash -c 'cd a && make -j2'", "cmake make", "a"),
        ("CMakeLists.txt", "cmake -S . '-Bmy build'", "cmake", "my build"),
        ("meson.build b/meson-logs/meson-log.txt", "meson compile -C b", "meson", "b"),
        ("configure.ac Makefile config.log", "make", "autotools make", "."),
        ("CMakeLists.txt Makefile b/CMakeCache.txt", "make", "make", None),
        ("CMakeLists.txt WORKSPACE b/CMakeCache.txt", "sh build.sh", "cmake", "b"),
        ("CMakeLists.txt", "python3 -m pip install .", "pip", None),
        ("CMakeLists.txt WORKSPACE", "", None, None),
        ("Makefile", "gcc app.c", None, None),
        ("", "sh -c 'unclosed \"'", None, None),
    ],
)
def test_the_command_or_else_the_files_give_the_driver(see, files, command, driver, folder):
    fields = see(files, command)
    assert (fields.get("driver"), fields.get("build_folder")) == (driver, folder)


def test_a_cached_variable_is_read_by_its_plain_name(see):
    assert see("CMakeLists.txt b/CMakeCache.txt", name="CMAKE_C_FLAGS")["value"] == "-O2 -g"
    assert "value" not in see("", name="CMAKE_.*")


def test_the_log_outranks_the_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "WORKSPACE").touch()
    log = "app.c:1:1: error: expected ';' before 'int'\n"
    assert "driver" not in diagnose(log).facts
    assert diagnose(log, inspect=True).facts["driver"].values == ("bazel",)
    assert diagnose(log + "make: *** [app] Error 1", inspect=True).facts["driver"].values == ("make",)

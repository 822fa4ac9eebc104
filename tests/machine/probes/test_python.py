import pytest

from logsense.machine.look import Look
from logsense.machine.probes.processors import this_processor
from logsense.machine.probes.python import probe


@pytest.fixture
def tree(tmp_path):
    class Tree:
        app = tmp_path / "work/app"

        def write(self, name, text="", mode=0o644):
            path = self.app / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            path.chmod(mode)
            return path.resolve()

        def environment(self, name, version="3.11", mark="pyvenv.cfg", **modules):
            prefix = self.write(f"{name}/bin/python{version}", mode=0o755).parent.parent
            (prefix / "bin/python3").symlink_to(f"python{version}")
            self.write(f"{name}/{mark}", f"version = {version}.1")
            self.write(f"{name}/bin/activate", f'VIRTUAL_ENV="{prefix}"\n')
            self.write(f"{name}/lib/python{version}/random.py", "def randint(): pass")
            for module, text in {"pip": "", **modules}.items():
                self.write(f"{name}/lib/python{version}/site-packages/{module}/__init__.py", text)
            return prefix

        def see(self, name="", command=(), files=("app.py",), kind="module", **variables):
            variables = {"PATH": str(tmp_path / "used/bin"), "HOME": str(tmp_path / "home"), **variables}
            sight = probe(Look(self.app, variables, command, prefixes=[]), name, "\n".join(files), kind)
            return {field: values[0] for field, values in sight.fields.items()}

    made = Tree()
    made.write("app.py")
    made.site = made.environment("../../used") / "lib/python3.11/site-packages"
    return made


def test_an_environment_that_is_not_active(tree):
    prefix = tree.environment(".venv", ledger="")
    seen = tree.see("ledger")
    assert (seen["state"], seen["way"], seen["activate"]) == (
        "environment",
        "activate",
        f"{prefix}/bin/activate",
    )


def test_a_conda_environment_goes_on_path(tree):
    prefix = tree.environment("../../home/conda/envs/ml", "3.12", "conda-meta/history", ledger="")
    seen = tree.see("ledger")
    assert (seen["way"], seen["bin"], "folder" in seen) == ("path", f"{prefix}/bin", False)


def test_activating_does_not_help_a_command_with_a_path(tree):
    tree.environment(".venv", ledger="")
    assert tree.see("ledger", command=["../../used/bin/python3", "app.py"])["way"] == "call"


def test_the_traceback_and_the_shebang_come_before_path(tree):
    prefix = tree.environment("other", runner="")
    frame = f"{prefix}/lib/python3.11/site-packages/runner/__init__.py"
    assert tree.see("ledger", files=["app.py", frame])["python"] == f"{prefix}/bin/python3"
    tree.write("run", f"#!{prefix}/bin/python3\n", 0o755)
    assert tree.see("ledger", files=["run"])["python"] == f"{prefix}/bin/python3"


def test_a_pyenv_shim_is_followed(tree):
    prefix = tree.environment("../../pyenv/versions/3.9.2", "3.9", "README")
    shim = tree.write("../../pyenv/shims/python3", mode=0o755)
    tree.write(".python-version", "3.9\n")
    assert tree.see("ledger", PATH=str(shim.parent))["python"] == f"{prefix}/bin/python3"


def test_a_log_from_another_machine_names_no_interpreter(tree):
    assert tree.see("ledger", files=["/gone/lib/python3.8/site-packages/a/b.py"]) == {}


def test_look_alikes_are_not_offered(tree):
    (tree.environment("broken", ledger="") / "bin/python3.11").unlink()
    for name in ("tool/__init__.py", "tool/ledger.py", "tests/fixtures/ledger.py", "docs/ledger/a.md"):
        tree.write(name)
    for name in ("old/ledger/__init__.py", "old/ledger/_c.cpython-38-x86_64-linux-gnu.so"):
        tree.write(name)
    tree.write("prefix/lib/python3.8/site-packages/ledger.py")
    assert tree.see("ledger")["state"] == "missing"


def test_source_comes_before_what_a_build_copied(tree):
    tree.write("build/lib/ledger/__init__.py")
    file = tree.write("python/src/ledger/__init__.py")
    assert tree.see("ledger")["folder"] == str(file.parent.parent)


def test_a_runner_does_not_search_the_working_folder(tree):
    tree.write("ledger/__init__.py")
    tree.write("tests/test_a.py")
    assert tree.see("ledger", files=["tests/test_a.py"])["folder"] == str(tree.app)


def test_the_version_and_the_requirements(tree):
    tree.write(tree.site / "yaml/__init__.py")
    tree.write(tree.site / "PyYAML-5.1.dist-info/RECORD", "yaml/__init__.py,,\n")
    listed = tree.write("requirements.txt", "ledger-extra\nMy-Books>=2\n")
    assert tree.see("yaml:full_load")["version"] == "5.1"
    assert (tree.see("my_books")["requirements"], "requirements" in tree.see("ledger")) == (
        str(listed),
        False,
    )


def test_a_file_shadows_only_a_module_that_has_the_name(tree):
    tree.write("random.py")
    assert tree.see("random:randint", kind="shadow")["renamed"] == str(tree.app / "my_random.py")
    assert tree.see("random:misspelt", kind="shadow") == {}


def test_a_stale_copy_on_pythonpath(tree):
    tree.write(tree.site / "ledger.py", "def balance(): pass")
    old = tree.write("../old/ledger.py").parent
    seen = tree.see("ledger:balance", kind="shadow", PYTHONPATH=f"{old}:/kept")
    assert (seen["state"], seen["rest"]) == ("pythonpath", "/kept")


def test_an_extension_for_another_python_or_name(tree):
    tree.write("fast.cpython-312-x86_64-linux-gnu.so")
    tree.write("slow.so", "\0PyInit_quick\0")
    prefix = tree.environment("new", "3.12")
    seen = tree.see("fast", kind="extension")
    assert (seen["built_for"], seen["environment"]) == ("3.12", str(prefix))
    assert tree.see("slow", kind="extension")["entry"] == "quick"


def test_a_wheel_that_fits(tree):
    for tags in ("cp311-cp311-win_amd64", f"cp311-cp311-musllinux_1_1_{this_processor()}", "cp312-abi3-any"):
        tree.write(f"a-1-{tags}.whl")
    fits = tree.write(f"wheels/a-1-cp311-cp311-linux_{this_processor()}.whl")
    assert tree.see("a-1-cp38-cp38-linux_x86_64.whl", kind="wheel")["file"] == str(fits)


@pytest.mark.parametrize(("installed", "wanted"), [("2.5.0+cu124", "2.4.0"), ("2.4.0+cpu", None)])
def test_the_framework_that_an_extension_pins(tree, installed, wanted):
    tree.write(tree.site / f"torch-{installed}.dist-info/METADATA")
    tree.write(tree.site / "vision-1.dist-info/METADATA", "Requires-Dist: torch (==2.4.0)\n")
    assert tree.see("torch", files=[f"{tree.site}/vision/a.py"], kind="framework").get("built_for") == wanted

import shutil
import tomllib
from datetime import date
from pathlib import Path

import pytest

from corpus.tables.__main__ import main

TABLES = Path(__file__).parents[2] / "signatures" / "tables"
MATRIX = """ROCm Version,7.99.1, 7.99.0
:ref:`Operating systems`,Ubuntu 28.04.1,"RHEL 11.1, 11.0"
:doc:`GPU / LLVM target`,gfx1300 [#new]_,gfx942
,gfx803,
:doc:`llvm-project <index>`,30.0.0.1,30.0.0.0
"""
SCRIPT = """
raise SystemExit("never run")
PYTHON_ARCHES_DICT = {"test": ["3.9", "3.20", "3.20t"], "nightly": ["3.21"]}
CUDA_ARCHES_DICT = {"test": ["13.0", "19.0", "19.2"]}
CUDA_ARCHES_NO_GETTING_STARTED = ["19.2"]
ROCM_ARCHES_DICT = {"test": ["7.14", "7.2"]}
CURRENT_CANDIDATE_VERSION = "2.99.0"
CURRENT_VERSION = CURRENT_CANDIDATE_VERSION
"""
TARGETS = """therock_add_amdgpu_target(gfx130a "New" FAMILY igpu-all
  EXCLUDE_TARGET_PROJECTS x)
therock_add_amdgpu_target(gfx906 "Old" FAMILY igpu-all)
"""


@pytest.fixture
def refresh(tmp_path):
    tables = tmp_path / "tables"
    tables.mkdir()
    for name in ("gfx-targets", "rocm", "torch", "torch-builds", "cuda-errors", "cuda-error-names"):
        shutil.copy(TABLES / f"{name}.toml", tables)

    def run(name, text, as_of="2099-01-01"):
        (tmp_path / "source").write_text(text)
        main([name, str(tmp_path / "source"), "--tables", str(tables), "--as-of", as_of])
        return {path.stem: tomllib.loads(path.read_text("utf-8")) for path in tables.iterdir()}

    return run


def shipped(name):
    return tomllib.loads((TABLES / f"{name}.toml").read_text("utf-8"))


def test_a_new_rocm_release_joins_its_patches_and_leaves_out_what_was_dropped(refresh):
    table = refresh("rocm", MATRIX)["rocm"]
    row = table["rows"].pop("7.99")
    assert {"gfx942", "gfx1151", "gfx1300"} <= set(row["gpus"]) and "gfx803" not in row["gpus"]
    assert (row["distributions"], row["llvm"], row["hip_soname"]) == (["rhel 11", "ubuntu 28.04"], "30", "7")
    assert table == shipped("rocm") | {"as_of": date(2099, 1, 1)}


def test_targets_keep_the_cells_that_the_source_lacks(refresh):
    rows = refresh("gfx-targets", TARGETS)["gfx-targets"]["rows"]
    assert rows["gfx130a"] == {"integrated": "yes", "version": "13.0.10"}
    assert rows["gfx906"] == shipped("gfx-targets")["rows"]["gfx906"] | {"integrated": "yes"}


def test_an_older_source_only_fills_gaps(refresh):
    table = refresh("gfx-targets", TARGETS, as_of="2020-01-01")["gfx-targets"]
    assert table["rows"].pop("gfx130a")
    assert table == shipped("gfx-targets")


def test_torch_gets_its_candidate_and_the_builds_that_it_offers(refresh):
    tables = refresh("torch", SCRIPT)
    row, builds = tables["torch"]["rows"]["2.99"], tables["torch-builds"]["rows"]
    assert (row["python"], row["builds"], row["rocm"]) == (">=3.9,<=3.20", "cu130 and cu190", "7.14")
    assert (builds["cu130"]["releases"], builds["cu190"]["releases"]) == ("2.9 to 2.99", "2.99")


def test_a_new_cuda_code_gets_its_name(refresh):
    tables = refresh("cuda-errors", "  cudaErrorInvalidValue = 1,\n  cudaErrorBrandNew   =   990,\n")
    assert tables["cuda-errors"]["rows"] == shipped("cuda-errors")["rows"] | {
        "990": {"name": "cudaErrorBrandNew"}
    }
    assert tables["cuda-error-names"]["rows"]["cudaerrorbrandnew"] == {"number": "990"}


@pytest.mark.parametrize("name", ["rocm", "gfx-targets", "torch", "cuda-errors"])
def test_a_wrong_file_is_refused(refresh, name, capsys):
    with pytest.raises(SystemExit):
        refresh(name, "something else")
    assert "source" in capsys.readouterr().err

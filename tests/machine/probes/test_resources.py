import pytest

from logsense.machine.look import Look
from logsense.machine.probes import resources
from logsense.machine.probes.resources import Volume, probe

GIB = 1 << 30


@pytest.fixture
def look(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "ROOT", tmp_path)
    for folder in ("small/cache", "proc/self", "sys/fs/cgroup"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "small/cache/big").write_bytes(b"x" * 50_000)
    return Look(tmp_path, {"TMPDIR": "small"}, prefixes=[])


@pytest.mark.parametrize(("free", "inodes", "state"), [(0, None, "full"), (9 * GIB, 0, "inodes")])
def test_a_small_temporary_folder(look, monkeypatch, free, inodes, state):
    def volume_of(folder):
        if folder.name == "small":
            return Volume(folder, folder.stat().st_dev, 10 * GIB, free, inodes)
        return Volume(folder, -1, 90 * GIB, 50 * GIB, None)

    monkeypatch.setattr(resources, "volume_of", volume_of)
    fields = probe(look).fields
    assert (fields["state"], fields["temporary"]) == ((state,), (f"{look.folder}/tmp",))
    assert fields["largest"] == (f"{look.folder}/small/cache",)


def test_another_folder_of_the_same_volume_is_no_help(look, monkeypatch):
    monkeypatch.setattr(resources, "volume_of", lambda folder: Volume(folder, 1, GIB, 0, None))
    assert "temporary" not in probe(look).fields


@pytest.mark.parametrize(("size", "free", "state"), [(64 << 20, 64 << 20, "small"), (8 * GIB, 0, "full")])
def test_shared_memory(look, monkeypatch, size, free, state):
    monkeypatch.setattr(resources, "volume_of", lambda folder: Volume(folder, 1, size, free, None))
    assert probe(look, kind="shm").fields["state"] == (state,)


def test_limits(look):
    limits = "Max open files  64  4096\nMax processes  50  50\nMax address space  unlimited  unlimited\n"
    (look.folder / "proc/self/limits").write_text(limits)
    (look.folder / "sys/fs/cgroup/memory.max").write_text(f"{2 * GIB}\n")
    assert probe(look, kind="files").fields["most"] == ("4096",)
    assert probe(look, kind="threads").fields["state"] == ("hard",)
    assert probe(look, kind="memory").fields["group"] == ("2.0 GiB",)

"""Free space and inodes, what is large, the limits of this shell, memory and shared memory."""

import os
import re
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from logsense.knowledge.probing import Sight
from logsense.machine.look import Look
from logsense.machine.probes.answers import answer

ROOT = Path("/")  # of /proc, /sys and /dev
_GIB = 1 << 30
_FEW_INODES = 100
_MEASURING_SECONDS = 0.8
_LIMITS = {"files": "open files", "threads": "processes", "memory": "address space"}


class Volume(NamedTuple):
    folder: Path
    device: int
    size: int
    free: int
    inodes: int | None  # that are free, where the file system counts them

    @property
    def lacks_inodes(self) -> bool:
        return self.inodes is not None and self.inodes < _FEW_INODES

    @property
    def room(self) -> int:
        return 0 if self.lacks_inodes else self.free

    @property
    def sentence(self) -> str:
        inodes = f", and {self.inodes} free inodes" if self.lacks_inodes else ""
        return f"{self.folder} has {_size(self.free)} free of {_size(self.size)}{inodes}."


def probe(look: Look, name: str = "", kind: str = "disk") -> Sight:
    if kind == "disk":
        return _disk(look, name)
    return _shared_memory() if kind == "shm" else _limits(look, kind)


def volume_of(folder: Path) -> Volume | None:
    """Of the nearest folder that exists."""
    folder = next((each for each in (folder, *folder.parents) if os.path.isdir(each)), folder)
    try:
        found, device = os.statvfs(folder), folder.stat().st_dev
    except (OSError, AttributeError):
        return None
    size, free = (blocks * found.f_frsize for blocks in (found.f_blocks, found.f_bavail))
    return Volume(folder, device, size, free, found.f_favail if found.f_files else None) if size else None


def _disk(look: Look, name: str) -> Sight:
    temporary = volume_of(look.folder / (look.variables.get("TMPDIR") or "/tmp"))
    places = [volume_of(Path(each)) for each in (look.variables.get("HOME"), look.folder) if each]
    volumes = {each.device: each for each in (*places, temporary) if each}
    named = volume_of(look.folder / name) if os.path.isabs(name) else None
    worst = named or min(volumes.values(), key=lambda each: each.room, default=None)
    if worst is None:
        return Sight()
    checked = [each.sentence for each in {**volumes, worst.device: worst}.values()]
    # A tool that fails takes its files away again, so a small volume counts as well as a full one.
    if worst.room > 2 * _GIB:
        return answer(checked, state="room")
    roomy = [each for each in places if each and each.room > 4 * worst.room and each.device != worst.device]
    other = max(roomy, key=lambda each: each.room, default=None)
    is_temporary = temporary is not None and temporary.device == worst.device
    mine = [each.folder for each in (worst, *places, temporary) if each and each.device == worst.device]
    largest = _largest(mine, worst)
    return answer(
        [*checked, *(f"{path} holds at least {amount}." for path, amount in largest)],
        state="inodes" if worst.lacks_inodes else "full",
        folder=worst.folder,
        free=_size(worst.free),
        largest=largest[0][0] if largest else None,
        temporary=other.folder / "tmp" if other and is_temporary else None,
    )


def _largest(folders: list[Path], volume: Volume) -> list[tuple[Path, str]]:
    """Their three largest entries, as far as the time allows; by files where inodes ran out."""
    totals, deadline = Counter[str](), time.monotonic() + _MEASURING_SECONDS
    outer = {each for each in folders if not any(other in each.parents for other in folders)}
    queue = [(str(folder), "") for folder in outer]
    for folder, top in queue:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if time.monotonic() > deadline:
                        break
                    found = entry.stat(follow_symlinks=False)
                    if found.st_dev == volume.device:
                        totals[top or entry.path] += 1 if volume.lacks_inodes else found.st_blocks * 512
                        if entry.is_dir(follow_symlinks=False):
                            queue.append((entry.path, top or entry.path))
        except OSError:
            continue
    most = [(Path(path), amount) for path, amount in totals.most_common(3) if amount > totals.total() / 10]
    return [(path, f"{amount} files" if volume.lacks_inodes else _size(amount)) for path, amount in most]


def _shared_memory() -> Sight:
    volume = volume_of(ROOT / "dev/shm")
    if volume is None:
        return Sight()
    state = "small" if volume.size < _GIB else "full" if volume.room < volume.size / 10 else "room"
    largest = _largest([volume.folder], volume) if state == "full" else []
    return answer(
        [volume.sentence, *(f"{path} holds {amount}." for path, amount in largest)],
        state=state,
        size=_size(volume.size),
        largest=largest[0][0] if largest else None,
    )


def _limits(look: Look, kind: str) -> Sight:
    """logsense has the limits of the shell that ran the build."""

    def read(name: str) -> str:
        return look.read(ROOT / name).decode(errors="replace")

    found = re.search(rf"^Max {_LIMITS[kind]} +(\w+) +(\w+)", read("proc/self/limits"), re.MULTILINE)
    if found is None:
        return Sight()
    soft, hard = found.groups()
    shown = [_size(int(each)) if kind == "memory" and each.isdigit() else each for each in (soft, hard)]
    checked = [f"The limit on {_LIMITS[kind]} is {shown[0]}, and the hard limit {shown[1]}."] * soft.isdigit()
    # Kernels set one on processes by themselves, which is far above any need.
    state = (
        "soft"
        if soft != hard
        else "hard"
        if soft.isdigit() and (kind != "threads" or int(soft) < 8192)
        else None
    )
    cap = None
    if kind != "files":
        own = re.search(r"^0::/(.*)", read("proc/self/cgroup"), re.MULTILINE)
        group = Path("sys/fs/cgroup", own[1] if own else "")
        file = "memory.max" if kind == "memory" else "pids.max"
        names = [
            *(f"{each}/{file}" for each in (group, *group.parents)),
            f"{group}/{kind}/memory.limit_in_bytes",
        ]
        caps = [int(text) for name in names if (text := read(name).strip()).isdigit() and int(text) < 1 << 60]
        if caps:
            cap = _size(min(caps)) if kind == "memory" else str(min(caps))
            checked.append(f"The control group allows {cap}{'' if kind == 'memory' else ' threads'}.")
    if kind == "memory" and (total := re.search(r"MemTotal: +(\d+) kB", read("proc/meminfo"))):
        checked.append(f"The machine has {_size(int(total[1]) << 10)} of memory.")
    # More open files than this make programs that close them all slow.
    most = str(min(int(hard), max(65536, 2 * int(soft)))) if kind == "files" and hard.isdigit() else None
    return answer(
        checked, state=state or ("group" if cap else "unlimited"), soft=shown[0], most=most, group=cap
    )


def _size(count: int) -> str:
    power = min(max(count.bit_length() - 1, 0) // 10, 4)
    return f"{count / 1024**power:.{1 if power > 2 else 0}f} {('bytes', 'KiB', 'MiB', 'GiB', 'TiB')[power]}"

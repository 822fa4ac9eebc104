"""Which library, object or source file defines a symbol, or nearly does."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from logsense.extract.demangle import demangle
from logsense.knowledge.probing import Sight
from logsense.machine.look import Look
from logsense.machine.probes import buildfiles, loading
from logsense.machine.probes.binaries import Symbol, identify, symbols
from logsense.machine.probes.library import better_copy
from logsense.machine.probes.project_files import own_files
from logsense.machine.probes.sights import listed, names_in, real, sight, text_of

_LIBRARY = re.compile(r"lib([\w+.-]+?)\.(?:a|so(?:\.\d+)*)")
_BINARY = re.compile(rf"{_LIBRARY.pattern}|.+\.[ao]")
_SOURCE = re.compile(r".+\.(?:c|cc|cpp|cxx|cu)")
_SANITIZER = re.compile(r"lib(?:\w{1,3}san\b|clang_rt)")  # these define malloc, new and much else again
_RUNTIMES = ("libm.so", "libstdc++.so", "libatomic.so", "libgomp.so")
_STRING = re.compile(r"std::(?:__cxx11::)?basic_string<char,std::char_traits<char>,std::allocator<char>>")
_MISSES = {  # the nearest first
    "other-abi": "with the other std::string ABI",
    "c-linkage": "with C linkage",
    "cxx-linkage": "with C++ linkage",
    "hidden": "but as static or hidden",
    "other-parameters": "with other parameters",
}
_SURE_MISSES = ("other-abi", "c-linkage", "cxx-linkage")
_SHARE = 0.6  # of the time that is left


class Found(NamedTuple):
    state: str  # defined, or one of _MISSES
    path: Path
    spelling: str


class Search:
    def __init__(self, look: Look, name: str, processor: str) -> None:
        self.look, self.name, self.processor = look, name, processor
        self.readable = demangle(name)
        self.function = _function(self.readable)
        words = re.findall(r"[A-Za-z_]\w*", self.function.partition("operator")[0])
        self.word = words[-1] if words else "_Z"
        self.misses: list[Found] = []
        self._deadline = time.monotonic() + look.seconds_left * _SHARE
        self._seen: set[Path] = set()
        self.ran_out = False

    def among(self, paths: Iterable[Path]) -> Found | None:
        """The first exact definition. Near misses are kept."""
        for path in paths:
            if time.monotonic() > self._deadline:
                self.ran_out = True
                return None
            if real(path) in self._seen or _SANITIZER.match(path.name):
                continue
            self._seen.add(real(path))
            content = _behind_script(self.look, path)
            found = [each for symbol in symbols(content, self.word) if (each := self._compare(symbol, path))]
            if found and not loading.flaw(content, self.processor, to_link=True):
                if exact := next((each for each in found if each.state == "defined"), None):
                    return exact
                self.misses += found
        return None

    @property
    def nearest_miss(self) -> Found | None:
        return min(self.misses, key=lambda each: list(_MISSES).index(each.state), default=None)

    @property
    def has_sure_miss(self) -> bool:
        return any(each.state in _SURE_MISSES for each in self.misses)

    def _compare(self, symbol: Symbol, path: Path) -> Found | None:
        if (
            self.word != "_Z"
            and symbol.name != self.word
            and f"{len(self.word)}{self.word}" not in symbol.name
        ):
            return None
        readable = demangle(symbol.name)
        ours, theirs = _plain(self.readable), _plain(readable)
        if ours == theirs:
            return Found("defined" if symbol.is_visible else "hidden", path, readable)
        if not symbol.is_visible or _function(readable) != self.function:
            return None
        if "(" not in ours or "(" not in theirs:
            return Found("c-linkage" if "(" in ours else "cxx-linkage", path, readable)
        is_abi = _without_abi(ours) == _without_abi(theirs)
        return Found("other-abi" if is_abi else "other-parameters", path, readable)


def probe(look: Look, name: str, user: str | None = None, kind: str = "link") -> Sight:
    """To link, `user` is make's name for the recipe that failed. To load, it is the file that was loaded."""
    name = name.strip().partition("@")[0]
    return _to_load(look, name, user) if kind == "load" else _to_link(look, name, user)


def _to_link(look: Look, name: str, rule: str | None) -> Sight:
    search = Search(look, name, loading.processor_for(None))
    own = sorted(own_files(look, _BINARY.fullmatch), key=lambda path: path.suffix == ".o")
    found = search.among(path for path in own if path.suffix != ".o" or not _has_main(path))
    places = {**buildfiles.cmake_build(look), **buildfiles.make_recipe(look, rule)}
    is_private = found is not None and "CMakeFiles" in found.path.parts  # CMake wants the source named
    is_open = not found and not search.has_sure_miss
    source = _source(look, search) if is_private or is_open else None
    if source and not any(each.path.name.startswith(source.stem + ".") for each in search.misses):
        return sight("source", f"{source} defines {search.readable}.", file=source, **places)
    if is_open:
        found = search.among(_system_libraries())
    if not found and not search.has_sure_miss:
        found = search.among(path for path in look.find(_BINARY.fullmatch) if path.suffix != ".o")
    if not found:
        return _nearly(search, places)
    path, library = found.path, _LIBRARY.fullmatch(found.path.name)
    is_system = path.parent in loading.linker_folders() and path.suffix in (".so", ".a")
    target = library and "cmake_build" in places and (path.parent / f"CMakeFiles/{library[1]}.dir").is_dir()
    return sight(
        "defined",
        f"{path} defines {search.readable}.",
        file=path,
        folder=path.parent,
        form="system" if is_system else "static" if path.suffix in (".a", ".o") else "shared",
        library=library and library[1],
        cmake_item=library[1] if library and (is_system or target) else path,
        **places,
    )


def _to_load(look: Look, name: str, user: str | None) -> Sight:
    binary = loading.binary_named(look, user)
    if not binary:
        return Sight()
    search = Search(look, name, loading.processor_for(binary))
    loaded = {name: place for name, place in loading.loaded_by(look, binary) if place}
    if found := search.among(place.folder / name for name, place in loaded.items()):
        return sight("searched", f"From this shell the loader takes {found.path}, which defines it.")
    own_miss = search.nearest_miss
    same_names = (path for path in look.find(loaded.__contains__) if not loading.flaw(path, search.processor))
    if found := search.among(same_names):
        place = loaded[found.path.name]
        return better_copy(place.folder / found.path.name, place, found.path, search.readable)
    loads = f"{binary.name} loads {listed(loaded) or 'no other library'}, and none has {search.readable}."
    if not (own_miss and own_miss.state in _SURE_MISSES):
        shared = (path for path in look.find(_LIBRARY.fullmatch) if path.suffix != ".a")
        found = search.among(path for path in shared if "stubs" not in path.parts)
    if not found:
        nearly = _nearly(search, {})
        return nearly._replace(checked=(loads, *nearly.checked))
    stem = found.path.name.partition(".so")[0]
    other = next(
        (place.folder / name for name, place in loaded.items() if name.startswith(stem + ".so")), None
    )
    can_preload = not other and not re.search("[ :]", str(found.path))
    return sight(
        "other-version" if other else "not-linked",
        loads,
        f"{found.path} defines it.",
        file=found.path,
        loaded=other,
        preload=can_preload and all(place for _, place in loading.loaded_by(look, found.path)) and found.path,
    )


def _nearly(search: Search, places: dict[str, object]) -> Sight:
    if miss := search.nearest_miss:
        abi = miss.state == "other-abi" and ("1" if "cxx11" in miss.spelling else "0")
        seen = f"{miss.path} defines {miss.spelling}, {_MISSES[miss.state]}."
        return sight(miss.state, seen, file=miss.path, spelling=miss.spelling, abi=abi, **places)
    if search.ran_out or search.look.ran_out:
        return sight(None, f"No file that there was time to read defines {search.readable}.")
    return sight("absent", f"No library, object or source file that was found defines {search.readable}.")


def _system_libraries() -> Iterator[Path]:
    folders = loading.linker_folders()
    yield from (folder / name for name in _RUNTIMES for folder in folders if os.path.exists(folder / name))
    for suffix in (".so", ".a"):
        for folder in folders:
            yield from (folder / name for name in sorted(names_in(folder), key=len) if name.endswith(suffix))


def _behind_script(look: Look, path: Path) -> Path:
    """libm.so is a linker script that names the library."""
    if path.suffix != ".so" or identify(path):
        return path
    named = re.search(r"^(?:GROUP|INPUT) ?\( ?([^\s)]+)", text_of(look, path), re.MULTILINE)
    return path.parent / named[1] if named else path


def _has_main(path: Path) -> bool:
    return Symbol("main") in symbols(path, "main")


def _source(look: Look, search: Search) -> Path | None:
    """The project's one source file with a body for the function."""
    last_two = "::".join(search.function.split("::")[-2:])
    names = dict.fromkeys(map(re.escape, (last_two, search.word)))
    start = r"^(?![ \t]*(?:static|return|else|if|while|for)\b)(?:[\w:<>,*& \t]*[ *&:])?"
    body = re.compile(rf"{start}(?:{'|'.join(names)})\s*\([^;{{}}]*\)[\w\s]*\{{", re.MULTILINE)
    sources = []
    for path in own_files(look, _SOURCE.fullmatch):
        text = text_of(look, path) if "CMakeFiles" not in path.parts else ""
        is_named = all(part in text for part in search.function.split("::"))
        if is_named and body.search(text) and not re.search(r"\bint\s+main\s*\(", text):
            sources.append(path)
    is_c = "(" not in search.readable
    sources = [path for path in sources if (path.suffix == ".c") is is_c]
    return sources[0] if len(sources) == 1 else None


def _function(readable: str) -> str:
    """The qualified name, without parameters, template arguments or ABI tag."""
    name, count = re.sub(r"\[abi:\w+\]", "", readable).partition("(")[0], 1
    while count:
        name, count = re.subn(r"<[^<>]*>", "", name)
    return name


def _plain(readable: str) -> str:
    """Demanglers differ in their spaces."""
    return readable.replace(" ", "")


def _without_abi(plain: str) -> str:
    return _STRING.sub("std::string", plain).replace("[abi:cxx11]", "").replace("__cxx11::", "")

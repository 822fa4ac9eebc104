"""How each build system takes one more compiler flag. A step with `flag` gets its command from here."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from logsense.knowledge.schema import Language, StepTemplate

Way = Literal["export", "make", "cmake", "cmake-unset", "meson", "bazel"]
_VARIABLES = {"c": "CFLAGS", "c++": "CXXFLAGS"}
_CMAKE = {"c": "CMAKE_C_FLAGS", "c++": "CMAKE_CXX_FLAGS"}
_MESON = {"c": "c_args", "c++": "cpp_args"}
_BAZEL: dict[tuple[Language, ...], str] = {("c",): "conlyopt", ("c++",): "cxxopt"}
_FOLDER = "{build_folder|build}"
_KEPT = f"keeps its flags in the build folder, {_FOLDER} here."
_REMARKS: dict[Way, str] = {
    "export": "",
    "make": " This form also reaches a Makefile that sets its own flags.",
    "cmake": f" CMake {_KEPT}",
    "cmake-unset": f" CMake {_KEPT}",
    "meson": f" Meson {_KEPT}",
    "bazel": " Bazel reads it from .bazelrc, and ignores exported flags.",
}


def cmake_variable(language: Language) -> str:
    return _CMAKE[language]


def spelt_out(step: StepTemplate, way: Way, languages: Sequence[Language]) -> StepTemplate:
    return step._replace(
        text=step.text + _REMARKS[way], run=_command(step.flag or "", way, languages), flag=None
    )


def forms(step: StepTemplate) -> Iterator[StepTemplate]:
    """Every way in which a step may be printed."""
    if step.flag is None:
        yield step
        return
    choices = {step.languages, *((each,) for each in step.languages)}
    yield from (spelt_out(step, way, languages) for way in get_args(Way) for languages in choices)


def _command(flag: str, way: Way, languages: Sequence[Language]) -> str:
    variables = [_VARIABLES[each] for each in languages]
    match way:
        case "export":
            return "export " + " ".join(f'{name}="${name} {flag}"' for name in variables)
        case "make":  # a variable for the pattern % adds to the Makefile's own, in sub-makes too
            additions = " ".join(f"--eval=%:{name}+={flag}" for name in variables)
            return f'export GNUMAKEFLAGS="$GNUMAKEFLAGS {additions}"'
        case "cmake":
            return "; ".join(
                f"old=$(sed -n 's/^{name}:[A-Z]*=//p' {_FOLDER}/CMakeCache.txt)"
                f' && cmake -D{name}="$old {flag}" {_FOLDER}'
                for name in map(cmake_variable, languages)
            )
        case "cmake-unset":
            return " ".join(["cmake", *(f"-D{_CMAKE[each]}={flag}" for each in languages), _FOLDER])
        case "meson":
            return " ".join(["meson configure", _FOLDER, *(f"-D{_MESON[each]}={flag}" for each in languages)])
        case "bazel":
            option = _BAZEL.get(tuple(languages), "copt")
            return f"echo 'build --{option}={flag} --host_{option}={flag}' >> .bazelrc"

"""The runtime's error codes in CUDA's driver_types.h. A meaning is left to us, to give in our own words."""

import re

from .rows import Rows, Tables

_CODE = re.compile(r"(?m)^\s*(cudaError[A-Z]\w*)\s*=\s*(\d{1,3})\b")


def cuda_errors(source: str, tables: Tables) -> Rows:
    known = tables["cuda-errors"]
    return {
        number: {"name": known.get(number, {}).get("name", name)} for name, number in _CODE.findall(source)
    }


def cuda_error_names(source: str, _tables: Tables) -> Rows:
    return {
        key: {"number": number} for name, number in _CODE.findall(source) for key in (name.lower(), number)
    }

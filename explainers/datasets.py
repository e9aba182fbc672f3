"""Rows from JSON Lines, JSON, CSV, TSV and plain text files, as people save them."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from explainers.errors import BadInput
from explainers.results import Input
from explainers.tasks import MAX_CHARACTERS, Task

HEADER_SEARCH = 30  # rows of titles and notes allowed above the header
_TABLES = {".csv": ",;\t|", ".tsv": "\t,;|", ".tab": "\t,;|", ".txt": "\t"}
Record = tuple[int, dict[str, Any] | str]  # a line number, and its fields or what is wrong with it

csv.field_size_limit(100 * MAX_CHARACTERS)  # so that an oversized cell is one bad row, not the end of the file


@dataclass(frozen=True)
class Row:
    line: int
    id: Any = None
    input: Input | None = None
    error: str | None = None
    foil: str | None = None
    label: Any = None
    explanation: str | None = None


def read_rows(path: Path | str, task: Task) -> Iterator[Row]:
    """Every row in order. A bad row has `error`; a file that cannot be read at all raises BadInput."""
    path = Path(path)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for line, record in _records(file, path, task):
                yield (
                    Row(line, error=f"Line {line}: {record}")
                    if isinstance(record, str)
                    else _row(line, record, task, path)
                )
    except UnicodeDecodeError:
        raise BadInput(f"{path.name} is not UTF-8 text; save it as UTF-8.") from None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None


def good_rows(path: Path | str, task: Task) -> list[Row]:
    """All rows of a file whose figures would mislead if some were left out."""
    rows = list(read_rows(path, task))
    if error := next((row.error for row in rows if row.error), None if rows else "It has no rows."):
        raise BadInput(f"{Path(path).name}: {error}")
    return rows


def _key(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(name).strip().casefold())


def _row(line: int, record: dict[str, Any], task: Task, path: Path) -> Row:
    named = {_key(name): value for name, value in record.items()} | record
    extras = {key: value for key in ("id", "label", "explanation") if (value := named.get(key)) not in (None, "")}
    foil = "" if named.get("foil") is None else str(named["foil"])
    try:
        input = task.read({field.name: named.get(field.name, named.get(_key(field.name))) for field in task.fields})
    except BadInput as error:
        return Row(line, extras.get("id"), error=f"Line {line}: {error}")
    if (image := task.field_of_kind("image")) and image in input:
        input[image] = str(path.parent.resolve() / str(input[image]).strip())
    return Row(line, input=input, foil=foil if foil.strip() else None, **extras)


def _records(file: TextIO, path: Path, task: Task) -> Iterator[Record]:
    suffix = path.suffix.lower()
    if suffix not in _TABLES:
        return _json_records(file)
    required = [field.name for field in task.fields if not field.optional]
    for separator in sorted(_TABLES[suffix], key=lambda s: -_header_width(file, s, required)):
        if _header_width(file, separator, required):
            return _table_records(file, separator, required, task)
    if suffix == ".txt" and len(required) == 1:
        return ((line, {required[0]: text.rstrip("\r\n")}) for line, text in enumerate(file, 1) if text.strip())
    raise BadInput(f"{path.name} has no header row with these columns: {', '.join(required)}.")


def _json_records(file: TextIO) -> Iterator[Record]:
    for line, text in enumerate(file, 1):
        if not text.strip():
            continue
        if line == 1 and text.lstrip().startswith("["):  # one JSON list of rows
            text += file.read()
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            yield line, "This is not valid JSON."
            continue
        for number, row in enumerate(value, 1) if line == 1 and isinstance(value, list) else [(line, value)]:
            yield number, row if isinstance(row, dict) else "A row must be a JSON object."


def _is_header(cells: list[str], required: list[str]) -> bool:
    return set(map(_key, required)) <= set(map(_key, cells))


def _header_width(file: TextIO, separator: str, required: list[str]) -> int:
    rows = islice(csv.reader(file, delimiter=separator, skipinitialspace=True), HEADER_SEARCH)
    try:
        return next((len(cells) for cells in rows if _is_header(cells, required)), 0)
    except csv.Error:
        return 0
    finally:
        file.seek(0)


def _table_records(file: TextIO, separator: str, required: list[str], task: Task) -> Iterator[Record]:
    lines = file.readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    header = [_key(cell) for cell in next(cells for cells in reader if _is_header(cells, required))]
    for name in [*(_key(field.name) for field in task.fields), "label"]:
        if header.count(name) > 1:
            raise BadInput(f"The column “{name}” appears twice.")
    lists = {_key(field.name): field.kind for field in task.fields if field.kind in ("documents", "choices")}
    at = reader.line_num
    while at < len(lines):
        line = at + 1
        cells, at = _next_cells(lines, at, separator)
        if cells is None:
            yield line, "A quotation mark opens a cell but does not close it."
        elif any(cell.strip() for cell in cells[len(header) :]):
            yield line, f"There are more cells than columns; put text that holds “{separator}” in quotation marks."
        elif any(cell.strip() for cell in cells) and [_key(cell) for cell in cells] != header:
            yield line, {name: _cell(cell, lists.get(name)) for name, cell in zip(header, cells, strict=False)}


def _next_cells(lines: list[str], at: int, separator: str) -> tuple[list[str] | None, int]:
    """One row and the line after it. A stray quotation mark must not swallow the rows below."""
    rest = (lines[index] for index in range(at, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), at + reader.line_num
    except csv.Error:
        # Tab-separated files are often written without any quoting.
        return lines[at].rstrip("\r\n").split("\t") if separator == "\t" else None, at + 1


def _cell(cell: str, kind: str | None) -> Any:
    """Several texts in one cell are a JSON list; choices may also be separated by "|"."""
    if kind and cell.lstrip().startswith("["):
        try:
            return json.loads(cell)
        except (ValueError, RecursionError):
            pass
    return [choice.strip() for choice in cell.split("|")] if kind == "choices" else cell

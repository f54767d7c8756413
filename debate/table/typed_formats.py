"""Formats that keep their columns' types: Arrow's, and those of statistics packages."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from debate.support import limits
from debate.support.errors import InputError
from debate.support.files import read_bytes
from debate.table.table import enforce_size


def arrow_frame(source: object) -> pd.DataFrame:
    """From an Arrow table, or anything that can become one, such as a polars DataFrame."""
    # Without pandas' metadata a saved index is a column. Floats would merge long ids that have gaps.
    frame: pd.DataFrame = pa.table(source).to_pandas(ignore_metadata=True, integer_object_nulls=True)
    return frame


def parquet_folder(folder: Path) -> pd.DataFrame:
    """Subfolders such as `year=2024` become a column."""
    import pyarrow.dataset

    try:
        dataset = pyarrow.dataset.dataset(folder, format="parquet", partitioning="hive")
        if not dataset.files:
            raise InputError("It is a folder with no Parquet file in it. Name a table's file.")
        enforce_size(dataset.count_rows(), len(dataset.schema))
        groups = (group for file in dataset.get_fragments() for group in file.row_groups)
        limits.enforce(sum(group.total_byte_size for group in groups), limits.TABLE_BYTES, "bytes")
        for file in dataset.files:
            read_bytes(Path(file), 0)  # So that no output replaces it.
        # Left to itself, the library keeps only the columns of the first file.
        schemas = [dataset.schema, *(file.physical_schema for file in dataset.get_fragments())]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        return arrow_frame(dataset.replace_schema(schema).to_table())
    except pa.ArrowException as error:
        raise InputError(f"A folder must hold one table's Parquet files and no others ({error}).") from error


def _parquet(content: bytes) -> pd.DataFrame:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(content))
    enforce_size(file.metadata.num_rows, len(file.schema_arrow))
    groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
    limits.enforce(sum(group.total_byte_size for group in groups), limits.TABLE_BYTES, "bytes")
    return arrow_frame(file.read())


def _feather(content: bytes) -> pd.DataFrame:
    import pyarrow.feather

    return arrow_frame(pyarrow.feather.read_table(pa.BufferReader(content)))


def _stata(content: bytes) -> pd.DataFrame:
    """Labels replace their codes as plain text, since a quantity may have a label for 999 alone."""
    frame = pd.read_stata(io.BytesIO(content))
    return frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))


def _with_readstat(reader: str, content: bytes, **options: bool) -> pd.DataFrame:
    try:
        import pyreadstat
    except ImportError as error:
        raise InputError('SAS and SPSS files need an extra: pip install "bias-debate[sas-spss]".') from error
    frame: pd.DataFrame = getattr(pyreadstat, reader)(io.BytesIO(content), **options)[0]
    return frame


READERS: dict[str, Callable[[bytes], pd.DataFrame]] = {
    "Parquet": _parquet,
    "Feather": _feather,
    "Stata": _stata,
    "SAS": partial(_with_readstat, "read_sas7bdat"),
    "SAS transport": partial(_with_readstat, "read_xport"),
    "SPSS": partial(_with_readstat, "read_sav", apply_value_formats=True, formats_as_category=False),
}


def typed_frame(format: str, content: bytes) -> pd.DataFrame:
    try:
        return READERS[format](content)
    except InputError:
        raise
    except Exception as error:  # Each library has errors of its own for a bad file.
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"The {format} file is damaged or cut short ({cause}).") from error

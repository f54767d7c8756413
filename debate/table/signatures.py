"""Which format a file is in, by how it starts."""

import re

_SIGNATURES = {
    "Parquet": rb"PAR1",
    "Feather": rb"ARROW1|FEA1",
    "zip": rb"PK\x03\x04",
    "old Excel": rb"\xd0\xcf\x11\xe0",
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
    "SPSS": rb"\$FL[23]",
}
UNREAD = {
    "a PDF": rb"%PDF-",
    "an SQLite database": rb"SQLite format 3\0",
    "a DuckDB database": rb".{8}DUCK.\0",
    "an Access database": rb"\0\x01\0\0Standard (?:Jet|ACE)",
    "R data": rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]",
    "HDF5": rb"\x89HDF",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "a NumPy array": rb"\x93NUMPY",
    "a pickle, which could run any code": rb"\x80[\x02-\x05]",
    "ORC": rb"ORC.{0,4}[\0-\x08]",
    "Avro": rb"Obj\x01",
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a tar archive": rb".{256}\0ustar",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "HTML or XML": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)\b",
}


def format_of(content: bytes) -> str | None:
    """None for text, and for a format that is not known."""
    found = (name for name, start in (_SIGNATURES | UNREAD).items() if re.match(start, content[:512], re.S))
    return next(found, None)

"""The zip of a model file: JSON and numpy's arrays, compressed."""

import hashlib
import io
import json
import math
import struct
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from efbench.runtime.atomic import replacing

ALIGNMENT = 64  # Format 2 has its arrays uncompressed and at multiples of this, so they can be used where they lie.
_LOCAL_HEADER = struct.Struct("<26xHH")  # It ends with the lengths of the name and of the extra fields that follow it.
_LONGEST_NPY_HEADER = 10_000


class ArchiveWriter:
    """Gathers a file's members in memory."""

    def __init__(self) -> None:
        self._content = io.BytesIO()
        self._zip = zipfile.ZipFile(self._content, "w")
        self._array_names: dict[bytes, str] = {}

    def add_array(self, array: NDArray[Any]) -> str:
        """Returns the member's name. Equal arrays, such as those that an ensemble's members share, are stored once."""
        content = io.BytesIO()
        npy.write_array(content, array, version=(1, 0), allow_pickle=False)
        checksum = hashlib.sha256(content.getbuffer()).digest()
        if checksum not in self._array_names:
            self._array_names[checksum] = self._next_name("npy")
            self._add(self._array_names[checksum], content.getvalue())
        return self._array_names[checksum]

    def add_json(self, value: Any, name: str | None = None) -> str:
        """Add a value as JSON. Returns the member's name."""
        name = name or self._next_name("json")
        self._add(name, json.dumps(value, ensure_ascii=False).encode("utf-8", "surrogatepass"))
        return name

    def save(self, path: Path) -> None:
        """Write the file, which appears whole or not at all."""
        self._zip.close()
        with replacing(path) as temporary:
            temporary.write_bytes(self._content.getbuffer())

    def _next_name(self, extension: str) -> str:
        return f"{len(self._zip.filelist)}.{extension}"

    def _add(self, name: str, content: bytes) -> None:
        # A member's date is left at its default, so that the same model gives the same bytes.
        self._zip.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


class ArchiveReader:
    """Gives a file's members, each once it has passed its checksum, since the kernels do not check bounds.

    The file is read in one piece rather than mapped: if somebody overwrote a mapped file, that would crash a running
    tagger or change its tags.
    """

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._members = {member.filename: member for member in zipfile.ZipFile(file).infolist()}
            size = file.seek(0, io.SEEK_END)
            self._content = _aligned_bytes(size)
            file.seek(0)
            file.readinto(self._content)

    def json(self, name: str) -> Any:
        """The value in a member of JSON."""
        return json.loads(bytes(self._member(name)))

    def array(self, name: str) -> NDArray[Any]:
        """The array in a member, fit for the kernels."""
        content = self._member(name)
        header = io.BytesIO(content[:_LONGEST_NPY_HEADER])
        npy.read_magic(header)
        shape, is_fortran, dtype = npy.read_array_header_1_0(header)
        flat = np.frombuffer(content, dtype, math.prod(shape), header.tell())  # It refuses arrays of objects.
        array = flat.reshape(shape, order="F" if is_fortran else "C")
        return np.require(array, dtype.newbyteorder("="), ["ALIGNED", "WRITEABLE"])

    def _member(self, name: str) -> memoryview:
        if name not in self._members:
            raise ValueError(f"it has no {name}")
        member = self._members[name]
        if not 0 <= member.header_offset <= len(self._content) - _LOCAL_HEADER.size:
            raise ValueError(f"{name} lies outside it")
        name_and_extra_bytes = sum(_LOCAL_HEADER.unpack_from(self._content, member.header_offset))
        start = member.header_offset + _LOCAL_HEADER.size + name_and_extra_bytes
        content = self._content[start : start + member.compress_size]
        if member.compress_type == zipfile.ZIP_DEFLATED:
            content = memoryview(
                zlib.decompress(content, -zlib.MAX_WBITS, min(member.file_size, 1000 * len(content)) or 1)
            )
        if zlib.crc32(content) != member.CRC:
            raise ValueError(f"{name} fails its checksum")
        return content


def _aligned_bytes(size: int) -> memoryview:
    room = np.empty(size + ALIGNMENT, np.uint8)
    start = -room.ctypes.data % ALIGNMENT
    return room[start : start + size].data

"""The zip of a model file. Arrays lie in it uncompressed and aligned, so that they can be used where they are."""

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

ALIGNMENT = 64  # A .npy file pads its own header to this.
_LOCAL_HEADER = struct.Struct("<26xHH")  # It ends with the lengths of the name and of the extra fields that follow it.
_EXTRA_FIELD = struct.Struct("<HH")  # Its kind and its length.
_ZIP64_FIELD_BYTES = 20
_PADDING = 0xD935  # The kind of extra field that Android's zipalign uses.
_LONGEST_NPY_HEADER = 10_000


class ArchiveWriter:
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
            with self._open(self._array_names[checksum]) as member:
                member.write(content.getbuffer())
        return self._array_names[checksum]

    def add_json(self, value: Any, name: str | None = None) -> str:
        name = name or self._next_name("json")
        with self._open(name) as member:
            member.write(json.dumps(value).encode())
        return name

    def save(self, path: Path) -> None:
        self._zip.close()
        with replacing(path) as temporary:
            temporary.write_bytes(self._content.getbuffer())

    def _next_name(self, extension: str) -> str:
        return f"{len(self._zip.filelist)}.{extension}"

    def _open(self, name: str) -> Any:
        header_bytes = _LOCAL_HEADER.size + len(name) + _EXTRA_FIELD.size + _ZIP64_FIELD_BYTES
        padding = -(self._content.tell() + header_bytes) % ALIGNMENT
        member = zipfile.ZipInfo(name)
        member.extra = _EXTRA_FIELD.pack(_PADDING, padding) + bytes(padding)
        return self._zip.open(member, "w", force_zip64=True)


class ArchiveReader:
    """Arrays are views of the file's bytes.

    Those are read in one piece rather than mapped. The checksums need them all anyway, since the kernels do not check
    bounds, and a mapped file that somebody overwrites would crash a running tagger or change its tags.
    """

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._members = {member.filename: member for member in zipfile.ZipFile(file).infolist()}
            size = file.seek(0, io.SEEK_END)
            self._content = _aligned_bytes(size)
            file.seek(0)
            file.readinto(self._content)

    def json(self, name: str) -> Any:
        return json.loads(bytes(self._member(name)))

    def array(self, name: str) -> NDArray[Any]:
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
        if member.compress_type == zipfile.ZIP_DEFLATED:  # As in format 1.
            content = memoryview(zlib.decompress(content, -zlib.MAX_WBITS))
        if zlib.crc32(content) != member.CRC:
            raise ValueError(f"{name} fails its checksum")
        return content


def _aligned_bytes(size: int) -> memoryview:
    room = np.empty(size + ALIGNMENT, np.uint8)
    start = -room.ctypes.data % ALIGNMENT
    return room[start : start + size].data

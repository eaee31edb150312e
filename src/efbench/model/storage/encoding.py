"""Between a model's objects and the JSON and arrays of its file.

Plain values and lists stand for themselves. Anything else is a JSON object whose first key says what it is:

    {"tuple": [...]}    {"dict": {...}}    {"array": "3.npy"}    {"text": "5.json"}
    {"sparse": [data, indices, indptr, shape]}
    {"vocabulary": "4.json", "numbers": array or null for 0, 1, 2...}    {"part": "hmm_tagger", "fields": {...}}

A large array is one of the objects that `packing` describes.
"""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from efbench.errors import InputError, require
from efbench.features.sparse import Packed
from efbench.model.storage.archive import ArchiveReader, ArchiveWriter
from efbench.model.storage.catalogue import Part, catalogue, part_of
from efbench.model.storage.packing import UNPACK, pack

StandIn = Callable[[Callable[[], Any]], Any]

_PLAIN = (str, int, float, type(None))
LONG_TEXT = 2000  # Characters. A shorter text stays in the header.
_FEWEST_WORDS_APART = 32  # A smaller vocabulary stays in the header.


class IncompatibleError(Exception):
    """A sound file that this efbench cannot use. The message goes on from the file's name."""


class Encoder:
    """Turns parts into JSON, and puts their arrays into the archive."""

    def __init__(self, archive: ArchiveWriter) -> None:
        self.feature_versions: dict[str, int | str] = {}
        self._archive = archive
        self._word_lists: dict[tuple[str, ...], str] = {}
        self._texts: dict[str, str] = {}

    def encode(self, value: Any) -> Any:
        """The JSON for a part, an array, a plain value, or a container of them."""
        if isinstance(value, np.ndarray):
            return pack(value, self._store)
        if isinstance(value, Packed) or type(value).__name__ == "csr_array":  # By name, so as not to import scipy.
            return {"sparse": self.encode([value.data, value.indices, value.indptr, value.shape])}
        if _is_vocabulary(value):
            return self._encode_vocabulary(value)
        part = part_of(value)
        return self._encode_part(part, value) if part else _encode_plain(value, self.encode)

    def _encode_setting(self, value: Any) -> Any:
        """A long text is stored once, though a pipeline and its ensemble both have it in their records."""
        if not isinstance(value, str) or len(value) < LONG_TEXT:
            return _encode_plain(value, self._encode_setting)
        if value not in self._texts:
            self._texts[value] = self._archive.add_json(value)
        return {"text": self._texts[value]}

    def _store(self, array: NDArray[Any]) -> Any:
        return {"array": self._archive.add_array(array)}

    def _encode_vocabulary(self, vocabulary: dict[str, int]) -> Any:
        """The members of an ensemble mostly know the same words, which are stored once."""
        words = tuple(vocabulary)
        if words not in self._word_lists:
            self._word_lists[words] = self._archive.add_json(words)
        numbers = np.array(list(vocabulary.values()))
        in_order = np.array_equal(numbers, np.arange(len(words)))
        return {"vocabulary": self._word_lists[words], "numbers": None if in_order else self.encode(numbers)}

    def _encode_part(self, part: Part, value: Any) -> Any:
        undeclared = set(_attributes_of(value)) - set(map(part.attribute, part.fields))
        assert not undeclared, f"parts.toml does not declare {sorted(undeclared)} for {part.name}."
        for feature in part.features:
            self.feature_versions[feature] = catalogue().feature_version(feature)
        encoded = {}
        for name in part.fields:
            encode = self._encode_setting if name in part.settings else self.encode
            encoded[name] = encode(getattr(value, part.attribute(name)))
        return {"part": part.name, "fields": encoded}


def _attributes_of(value: Any) -> list[str]:
    return [field.name for field in fields(value) if field.init] if is_dataclass(value) else list(value._fields)


def _is_vocabulary(value: Any) -> bool:
    if type(value) is not dict or len(value) < _FEWEST_WORDS_APART:
        return False
    if set(map(type, value)) != {str} or set(map(type, value.values())) != {int}:
        return False
    return max(map(abs, value.values())) < 2**63


def _encode_plain(value: Any, encode_item: Callable[[Any], Any]) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, _PLAIN):
        return value
    if type(value) is list:
        return [encode_item(item) for item in value]
    if type(value) is tuple:
        return {"tuple": [encode_item(item) for item in value]}
    if isinstance(value, dict):
        require(all(isinstance(key, str) for key in value), "The keys of a dict in a model file must be text.")
        return {"dict": {key: encode_item(item) for key, item in value.items()}}
    raise InputError(f"A {type(value).__name__} cannot be part of a model file.")


class Decoder:
    """Builds parts from their JSON. For one named in `stand_ins`, it calls that function with a way to build it."""

    def __init__(
        self, archive: ArchiveReader, feature_versions: dict[str, int | str], stand_ins: Mapping[str, StandIn]
    ) -> None:
        self._stand_ins = stand_ins
        self._archive = archive
        self._feature_versions = feature_versions
        self._plain_vocabularies: dict[str, dict[str, int]] = {}
        self._unpacked: WeakValueDictionary[str, NDArray[Any]] = WeakValueDictionary()
        self._decoders: dict[str, Callable[..., Any]] = {
            "tuple": self._decode_tuple,
            "dict": self._decode_dict,
            "array": archive.array,
            "text": archive.json,
            "sparse": self._decode_sparse,
            "vocabulary": self._decode_vocabulary,
            "part": self._decode_part,
        }

    def decode(self, encoded: Any) -> Any:
        """The value that `Encoder.encode` made this JSON for."""
        if isinstance(encoded, list):
            return [item if isinstance(item, _PLAIN) else self.decode(item) for item in encoded]
        if not isinstance(encoded, dict):
            return encoded
        if next(iter(encoded), None) in UNPACK:
            return self._unpack(encoded)
        (kind,) = encoded.keys() & self._decoders.keys()
        details = {key: value for key, value in encoded.items() if key != kind}
        return self._decoders[kind](encoded[kind], **details)

    def _unpack(self, encoded: dict[str, Any]) -> Any:
        """An array that several parts share is unpacked once."""
        key = repr(encoded)
        if (array := self._unpacked.get(key)) is None:
            array = self._unpacked[key] = UNPACK[next(iter(encoded))](**self._decode_dict(encoded))
        return array

    def _decode_tuple(self, items: list[Any]) -> tuple[Any, ...]:
        return tuple(self.decode(items))

    def _decode_dict(self, items: dict[str, Any]) -> dict[str, Any]:
        return {key: self.decode(item) for key, item in items.items()}

    def _decode_packed(self, pieces: list[Any]) -> Packed:
        return Packed(*self.decode(pieces))

    def _decode_sparse(self, pieces: list[Any]) -> Any:
        return self._decode_packed(pieces).matrix

    def _decode_vocabulary(self, member: str, numbers: Any) -> dict[str, int]:
        if numbers is not None:
            own_numbers: NDArray[Any] = self.decode(numbers)
            return dict(zip(self._archive.json(member), own_numbers.tolist(), strict=True))
        if member not in self._plain_vocabularies:
            words = self._archive.json(member)
            self._plain_vocabularies[member] = dict(zip(words, range(len(words)), strict=True))
        return self._plain_vocabularies[member]

    def _decode_part(self, name: str, fields: dict[str, Any]) -> Any:
        build = partial(self._build, name, fields)
        return self._stand_ins[name](build) if name in self._stand_ins else build()

    def _build(self, name: str, fields: dict[str, Any]) -> Any:
        """A field that an older file lacks takes its default."""
        part = catalogue().parts.get(name)
        if part is None:
            raise IncompatibleError(f"has a part {name!r} that only a newer efbench can know. Upgrade it.")
        if unknown := sorted(fields.keys() - set(part.fields)):
            raise IncompatibleError(
                f"has a {name} with {unknown[0]!r}, which only a newer efbench can know. Upgrade it."
            )
        for feature in part.features:
            self._check_version(feature)
        values = {}
        for stored_name, value in fields.items():
            decoded = self._decode_packed(value["sparse"]) if stored_name in part.packed else self.decode(value)
            values[part.attribute(stored_name)] = decoded
        return part.import_class()(**values)

    def _check_version(self, feature: str) -> None:
        current = catalogue().feature_version(feature)
        stored = self._feature_versions.get(feature, current)
        if stored != current:
            raise IncompatibleError(
                f"was trained with version {stored} of the feature code {feature!r}, and this efbench has {current}, "
                "so its tags would be wrong. Use the efbench that made it, or train it again."
            )

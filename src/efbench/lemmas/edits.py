"""An edit turns a word into its lemma: it sets the case, then replaces the beginning and the end."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from efbench.corpus.labels import Labels

LOWER, AS_WRITTEN, CAPITALISED = range(3)
CASINGS = (str.lower, str, str.capitalize)
_CASING_NAMES = ("lower case", "as written", "capitalised")
LONGEST_COMPARED = 64  # Letters. Comparing two longer strings would take long and teach nothing.
COMMON_EDITS = 40


class Change(NamedTuple):
    """Letters at one edge of a word, and those that replace them in its lemma."""

    old: str
    new: str


UNCHANGED = Change("", "")


class Edit(NamedTuple):
    """The head and the tail are learned apart, so a prefix and a suffix that never met in training still combine."""

    casing: int
    head: Change = UNCHANGED
    tail: Change = UNCHANGED

    def apply(self, word: str) -> str | None:
        """None if the edit does not fit the word."""
        form = CASINGS[self.casing](word)
        start = len(self.head.old)
        end = len(form) - len(self.tail.old)
        if start > end or not form.startswith(self.head.old) or not form.endswith(self.tail.old):
            return None
        return self.head.new + form[start:end] + self.tail.new or None

    def __str__(self) -> str:
        steps = [_CASING_NAMES[self.casing]]
        if self.head != UNCHANGED:
            steps.append(f"{self.head.old}- to {self.head.new}-")
        if self.tail != UNCHANGED:
            steps.append(f"-{self.tail.old} to -{self.tail.new}")
        return ", ".join(steps)


class _Stem(NamedTuple):
    length: int
    start_in_form: int
    start_in_lemma: int


@lru_cache(1 << 16)
def edit_between(word: str, lemma: str) -> Edit:
    """The edit that keeps the longest run of letters.

    A tie goes to a casing that starts as the lemma does, then to the earlier casing, then to the earlier run.
    """
    forms = [recase(word) for recase in CASINGS]
    if lemma in forms:
        return Edit(forms.index(lemma))
    stems = [_longest_shared(form, lemma) for form in forms]
    starts_alike = [form[:1].isupper() == lemma[:1].isupper() for form in forms]
    casing = max(range(len(forms)), key=lambda casing: (stems[casing].length, starts_alike[casing]))
    form = forms[casing]
    stem = stems[casing]
    head = Change(form[: stem.start_in_form], lemma[: stem.start_in_lemma])
    tail = Change(form[stem.start_in_form + stem.length :], lemma[stem.start_in_lemma + stem.length :])
    return Edit(casing, head, tail)


def common_edits(words: Labels, lemmas: Labels) -> Labels:
    """Each word's edit as a tag. The rare edits share one."""
    pairs = zip(words.strings(), lemmas.strings(), strict=True)
    edits = Labels.of(str(edit_between(word, lemma)) if lemma else None for word, lemma in pairs)
    common = dict(Counter(edits.counts()).most_common(COMMON_EDITS))
    return edits.mapped(lambda edit: edit if edit in common else "a rare edit")


def _longest_shared(form: str, lemma: str) -> _Stem:
    stem = _Stem(0, 0, 0)
    if max(len(form), len(lemma)) > LONGEST_COMPARED:
        return stem
    for start in range(len(lemma)):
        end = start + stem.length + 1
        while end <= len(lemma) and lemma[start:end] in form:
            end += 1
        run = lemma[start : end - 1]
        if len(run) > stem.length:
            stem = _Stem(len(run), form.index(run), start)
    return stem

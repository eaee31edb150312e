"""The names that files give to their columns, the likeliest first. Those of layers are in `corpus.layer_names`."""

from efbench.corpus import layer_names, metadata

WORDS = ("word", "form", "token", "words", "tokens", "forms", "wordform", "word_form", "orth", "wort", "text")
# Tags are read from these. A model's tags never go to the last three, which may be any annotation.
TAGS = (
    *(name for layer in layer_names.PARTS_OF_SPEECH for name in layer_names.NAMES[layer]),
    *("gold", "label", "labels"),
)
SENTENCES = ("sentence_id", "sent_id", "sentence", "sent", "sentence_#")
DOCUMENTS = ("document", "document_id", "doc_id", "doc", "text_id", metadata.FILE, metadata.TITLE)
TOKEN_IDS = ("id", "token_id", metadata.WORD_ID)

# Columns that say where a word stands.
STRUCTURE = frozenset([*SENTENCES, *DOCUMENTS, *TOKEN_IDS, metadata.START, metadata.END, "offsets", "xml:id", "join"])
METADATA = frozenset([*metadata.DOCUMENT_ATTRIBUTES, *metadata.UNITS])
# Columns that look like lemmas, but spell the word itself in another way.
SPELLINGS = frozenset(
    [
        *WORDS,
        *("norm", "normalised", "normalized", "reg", "corr", "orig", "original", "dipl", "modern", "utf8", "lower"),
        *("translit", "transliteration", "transcription", "ipa", "phonetic", "morphemes", "segmentation", "misc"),
        *("corresp", "lemmaref"),
    ]
)
# Columns that are plainly no tags, or tags by their name.
KNOWN = frozenset(
    [
        *TAGS,
        *(name for names in layer_names.NAMES.values() for name in names),
        *(STRUCTURE | METADATA),
        *("trust", "n_best"),
    ]
)
# Further annotation, whose names help to tell a header from a row of words.
OTHERS = frozenset(["ner", "ner_tag", "ner_tags", "chunk", "chunk_tags", "head", "deprel", "gloss", "norm", "note"])

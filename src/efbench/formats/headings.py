"""The names that files give their columns, the likeliest first."""

WORDS = ("word", "form", "token", "words", "tokens", "forms", "wordform", "word_form", "orth", "wort", "text")
LAYERS = {
    "upos": ("upos", "upostag", "cpostag", "coarsevalue", "pos"),
    "xpos": ("xpos", "xpostag", "postag", "posvalue", "tag"),
    "feats": ("feats", "features", "morph", "msd"),
    "lemma": ("lemma", "lemmas", "hw"),
}
TAGS = (*LAYERS["upos"], *LAYERS["xpos"], "tags", "pos_tag", "pos_tags", "gold", "label", "labels", "wortart")
SENTENCES = ("sentence_id", "sent_id", "sentence", "sent", "sentence_#")
DOCUMENTS = ("document", "document_id", "doc_id", "doc")
TOKEN_IDS = ("id", "token_id", "word_id")
KNOWN = frozenset([*TAGS, *LAYERS["feats"], *LAYERS["lemma"], *SENTENCES, *DOCUMENTS, *TOKEN_IDS, "trust", "n_best"])

UNNAMED = "tag"  # What a layer is called if its file gives it no name that means anything elsewhere.

import itertools
import random
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from support import FIXTURES

import efbench
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.model import joint_tags
from efbench.model.pipeline import Pipeline
from efbench.model.reranker import caches, training
from efbench.model.reranker.analyses import Analyses, Effort
from efbench.model.reranker.features import Scores, score
from efbench.model.reranker.verdict import decide
from efbench.workflows.train_pipeline import train_pipeline

LAYERS = ("upos", "feats", "lemma")
STEMS = ["".join(letters) for letters in itertools.product("bdfgklmp", "aéiou", "rstvz")]
random.Random(0).shuffle(STEMS)
KNOWN, NEW = STEMS[:120], STEMS[120:]


def clause(draw, stems):
    """Of a made-up language, whose nouns take a prefix for the plural and whose verbs take both kinds of affix."""
    noun, verb = draw.sample(stems, 2)
    number, prefix = draw.choice([("Sing", ""), ("Plur", "wa")])
    tense, suffix = draw.choice([("Pres", "en"), ("Past", "ut")])
    return [
        ("na", "DET", "_", "na"),
        (f"{prefix}{noun}o", "NOUN", f"Number={number}", f"{noun}o"),
        (f"{prefix}{verb}{suffix}", "VERB", f"Number={number}|Tense={tense}", f"{verb}a"),
        (".", "PUNCT", "_", "."),
    ]


def clauses(stems, n, seed=0):
    draw = random.Random(seed)
    return [clause(draw, stems) for _ in range(n)]


def block_of(sentences, layers=LAYERS):
    text = Text.of([row[0] for row in sentence] for sentence in sentences)
    columns = list(zip(*itertools.chain(*sentences), strict=True))[1:]
    nothing = Labels.missing(text.n_sentences)
    values = dict(zip(layers, map(Labels.of, columns), strict=True))
    return Block(text, values, Surface.of_words(text.words), np.arange(text.n_tokens), nothing, nothing, nothing)


def accuracy(pipeline, block):
    predictions = pipeline.annotate(block.text)
    return {
        layer: np.mean(np.array(prediction.tags.strings()) == np.array(block.layers[layer].strings()))
        for layer, prediction in predictions.items()
    }


def values(pipeline, sentence, **given):
    labels = {layer: Labels.of(column) for layer, column in given.items()}
    predictions = pipeline.annotate(Text.of([sentence.split()]), given=labels)
    return {layer: prediction.tags.strings() for layer, prediction in predictions.items()}


@pytest.fixture(scope="module")
def pipeline():
    return train_pipeline(block_of(clauses(KNOWN, 300)), LAYERS, "fast")


@pytest.fixture(scope="module")
def unseen():
    return block_of(clauses(NEW, 100, seed=1))


def test_all_layers_carry_over_to_unseen_words(pipeline, unseen):
    assert min(accuracy(pipeline, unseen).values()) > 0.99
    assert list(pipeline.record["layers"]) == list(LAYERS)
    assert set(pipeline.tagsets["upos"]) == {"DET", "NOUN", "VERB", "PUNCT"}


def test_a_string_becomes_words_with_spans_values_and_trust(pipeline):
    raw = f"na wa{NEW[0]}o  wa{NEW[1]}ut.\n\nna {NEW[2]}o {NEW[3]}en."
    first, second = pipeline.analyse(raw)
    assert [raw[word.start : word.end] for word in first + second] == [word.form for word in first + second]
    assert first[2].values == {"upos": "VERB", "feats": "Number=Plur|Tense=Past", "lemma": f"{NEW[1]}a"}
    assert all(0.5 < trust <= 1 for word in first for trust in word.trust.values())
    assert pipeline.analyse(" \n") == []


def test_layers_agree_and_scores_are_ordered_even_on_nonsense(pipeline):
    draw = random.Random(2)
    text = Text.of([["".join(draw.choices("wanoeutZ.", k=draw.randint(1, 6))) for _ in range(9)] for _ in range(40)])
    predictions = pipeline.annotate(text, n_best=4)
    attested = {row[1:3] for sentence in clauses(KNOWN, 300) for row in sentence}
    assert set(zip(predictions["upos"].tags.strings(), predictions["feats"].tags.strings(), strict=True)) <= attested
    for prediction in predictions.values():
        assert (np.diff(prediction.best_scores) <= 0).all()
        assert (prediction.best_scores.sum(axis=1) <= 1.0001).all()


def test_a_sentence_gets_the_same_values_alone_and_in_any_normal_form(pipeline, unseen):
    together = pipeline.annotate(unseen.text, n_best=3)["lemma"]
    for number, words in enumerate(unseen.text.sentences()[:10]):
        decomposed = Text.of([[unicodedata.normalize("NFD", word) for word in words]])
        alone = pipeline.annotate(decomposed, n_best=3)["lemma"]
        assert [alone.n_best(i) for i in range(4)] == [together.n_best(4 * number + i) for i in range(4)]


def test_given_values_stay_and_the_other_layers_follow(pipeline):
    sentence = f"na {NEW[0]}o {NEW[1]}en ."
    found = values(pipeline, sentence, upos=["ODD", "VERB", None, None], lemma=[None, None, "own", None])
    assert found["upos"] == ["ODD", "VERB", "VERB", "PUNCT"]
    assert "Tense" in found["feats"][1]
    assert found["lemma"][2] == "own"
    kept = pipeline.annotate(Text.of([["na"]]), 3, {"upos": Labels.of(["NOUN"])})
    assert kept["upos"].n_best(0) == [("NOUN", 1.0)]


def test_a_lexicon_decides_for_new_words_but_not_against_the_corpus(pipeline, write):
    informed = pipeline.with_lexicon(write("words.tsv", "xyzut\tother tagset\tgo\nna\tNOUN\twrong\n"))
    sentence = f"na {NEW[0]}o xyzut ."
    assert values(pipeline, sentence)["lemma"][2] == "xyza"
    assert values(informed, sentence)["lemma"] == ["na", f"{NEW[0]}o", "go", "."]


def test_a_lexicon_given_in_training_stays_in_the_file(write, tmp_path):
    lexicon = write("words.tsv", "xyzut\tNOUN\tthing\nxyzut\tVERB\tgo\n")
    train_pipeline(block_of(clauses(KNOWN, 100)), LAYERS, "fast", lexicon=lexicon).save(tmp_path / "model")
    lexicon.unlink()
    assert values(efbench.load(tmp_path / "model"), f"na {NEW[0]}o xyzut .")["lemma"][2] == "go"


def test_a_saved_pipeline_gives_the_same_scores(pipeline, unseen, tmp_path):
    pipeline.save(tmp_path / "model")
    loaded = Pipeline.load(tmp_path / "model").annotate(unseen.text, 3)
    for layer, prediction in pipeline.annotate(unseen.text, 3).items():
        assert loaded[layer].checksum == prediction.checksum


@pytest.mark.parametrize("annotated_every", [2, 5])
def test_values_may_be_missing_per_layer(unseen, annotated_every):
    sentences = clauses(KNOWN, 300)
    for number, sentence in enumerate(sentences):
        if number % annotated_every:
            sentence[:] = [(word, upos, None, lemma if number % 3 else None) for word, upos, _, lemma in sentence]
    assert min(accuracy(train_pipeline(block_of(sentences), LAYERS, "fast"), unseen).values()) > 0.95


def test_joint_tags_beyond_the_limit_share_tags_and_are_still_told_apart(monkeypatch):
    monkeypatch.setattr(joint_tags, "MOST_JOINT_TAGS", 10)
    endings = ["".join(pair) for pair in itertools.product("abcdef", repeat=2)]

    def inflected(stems):
        draw = random.Random(0)
        rows = [(draw.choice(stems), draw.choice(endings)) for _ in range(1500)]
        words = [(stem + end, "NOUN", f"Case={end[0]}|Poss={end[1]}", stem) for stem, end in rows]
        return block_of([words[start : start + 5] for start in range(0, len(words), 5)])

    trained = train_pipeline(inflected(KNOWN), LAYERS, "fast")
    assert len(trained.ensemble.record["tags"]) == 10
    assert accuracy(trained, inflected(NEW))["feats"] > 0.95


def test_a_reranker_with_too_many_analyses_learns_from_a_sample(monkeypatch, unseen):
    monkeypatch.setattr(training, "MOST_LEARNED_ANALYSES", 300)
    assert min(accuracy(train_pipeline(block_of(clauses(KNOWN, 300)), LAYERS, "fast"), unseen).values()) > 0.95


def test_lemmas_can_be_learned_alone(unseen):
    trained = train_pipeline(block_of(clauses(KNOWN, 100)), ["lemma"], "fast")
    assert accuracy(trained, unseen) == {"lemma": pytest.approx(1, abs=0.02)}


def test_one_layer_is_the_ensemble_itself(unseen, tmp_path):
    train_pipeline(block_of(clauses(KNOWN, 50)), ["upos"], "fast").save(tmp_path / "model")
    model = efbench.load(tmp_path / "model")
    sentences = unseen.text.sentences()
    assert model.tag(sentences) == model.ensemble.tag(sentences)
    assert [explanation.tag for explanation in model.explain(sentences[:1])] == ["DET", "NOUN", "VERB", "PUNCT"]
    assert model.record["column"] == "upos"


def test_a_released_model_opens_as_a_pipeline_and_takes_a_lexicon(write):
    released = Pipeline.load(FIXTURES / "format1-fast.model")
    (layer,) = released.layers
    (sentence,) = released.analyse("It is a blorf.")
    assert [word.values[layer] for word in sentence] == released.ensemble.tag([["It", "is", "a", "blorf", "."]])[0]

    text = Text.of([["blorf"]])
    (_, _), (rival, trust) = released.predict(text, 2).n_best(0)
    informed = released.with_lexicon(write("words.tsv", f"blorf\t{rival}\n"))
    assert dict(informed.predict(text, 3).n_best(0))[rival] > 2 * trust


def test_each_layer_explains_itself(pipeline):
    words = ["na", f"wa{NEW[0]}o", f"wa{NEW[1]}ut", "."]
    explained = pipeline.explain_layers(Text.of([words]))
    tags = {layer: [explanation.tag for explanation in own] for layer, own in explained.items()}
    assert tags == values(pipeline, " ".join(words))
    assert [opinion.tag for opinion in explained["upos"][2].opinions] == ["VERB"]
    assert "wa- to -, -ut to -a" in str(explained["lemma"][2])


def test_wrong_layers_are_refused(pipeline):
    with pytest.raises(InputError, match="no layer 'xpos'"):
        pipeline.annotate(Text.of([["na"]]), layers=["xpos"])
    with pytest.raises(InputError, match="no values for xpos"):
        train_pipeline(block_of(clauses(KNOWN, 10)), ["upos", "xpos"], "fast")
    with pytest.raises(InputError, match="No word has both a and b"):
        train_pipeline(block_of([[("x", "A", None)], [("y", None, "B")]], "ab"), ["a", "b"], "fast")


def test_nltk_can_use_and_score_a_layer(pipeline):
    from efbench.adapters.nltk import NltkTagger

    gold = [[(row[0], row[3]) for row in sentence] for sentence in clauses(KNOWN, 5)]
    assert NltkTagger(pipeline, "lemma").accuracy([*gold, []]) == 1
    assert NltkTagger(pipeline).tag(["na"]) == [("na", "DET")]


def test_spacy_gets_all_layers_on_its_own_tokens(pipeline, tmp_path):
    spacy = pytest.importorskip("spacy")
    import efbench.adapters.spacy  # noqa: F401

    pipeline.save(tmp_path / "model")
    nlp = spacy.blank("xx")
    nlp.add_pipe("efbench", config={"model": str(tmp_path / "model")})
    doc, empty = nlp.pipe([f"na {NEW[0]}o\n{NEW[1]}ut .", ""])
    assert [token.pos_ for token in doc] == ["DET", "NOUN", "", "VERB", "PUNCT"]
    assert (doc[3].lemma_, doc[3].morph.get("Tense")) == (f"{NEW[1]}a", ["Past"])
    assert doc[3]._.trust["lemma"] > 0.5
    assert len(empty) == 0


@pytest.mark.parametrize(("most_proposals", "score_slots"), [(10**5, 1 << 12), (40, 8)])
def test_what_a_model_remembers_changes_no_result(pipeline, monkeypatch, most_proposals, score_slots):
    monkeypatch.setattr(caches, "MOST_PROPOSALS", most_proposals)
    monkeypatch.setattr("efbench.model.reranker.reranker.REMEMBERED_SCORES", score_slots)
    reranker = replace(pipeline.reranker)
    draw = random.Random(0)
    for _ in range(20):
        text = block_of(clauses(KNOWN[:9] + NEW[:9], draw.randint(1, 12), draw.random())).text
        tags = pipeline.ensemble.predict(text, 3)
        afresh = Analyses.of(text, tags, reranker.memory, reranker.lexicon, reranker.effort)
        remembered = reranker.analyses(text, tags, None)
        assert remembered.values("lemma").strings() == afresh.values("lemma").strings()
        scores = score(remembered, reranker.weights, memo=reranker._scores).of_rows(remembered.rows)
        assert scores.tolist() == score(afresh, reranker.weights).of_rows(afresh.rows).tolist()


def test_scoring_in_parts_changes_no_score(pipeline, monkeypatch):
    text = block_of(clauses(NEW, 30)).text
    analyses = pipeline.reranker.analyses(text, pipeline.ensemble.predict(text, 3), None)
    whole = score(analyses, pipeline.reranker.weights).of_rows(analyses.rows)
    monkeypatch.setattr("efbench.model.reranker.features.ROWS_IN_A_PART", 7)
    assert score(analyses, pipeline.reranker.weights).of_rows(analyses.rows).tolist() == whole.tolist()


def test_the_verdict_is_the_analysis_that_is_expected_to_be_right_in_most_layers(pipeline):
    text = block_of(clauses(NEW, 30)).text
    reranker = replace(pipeline.reranker, effort=Effort(0, 0, analogies=True, neighbours=False))
    analyses = reranker.analyses(text, pipeline.ensemble.predict(text, 3), None)
    draw = np.random.default_rng(0)
    scores = Scores(*(draw.normal(size=len(terms)) for terms in score(analyses, reranker.weights)))
    verdict = decide(analyses, scores, LAYERS, n_best=1)
    values = {layer: analyses.values(layer).ids for layer in LAYERS}
    assert np.diff(analyses.rows.offsets).max() > 3
    for token, rows in enumerate(itertools.starmap(slice, itertools.pairwise(analyses.rows.offsets))):
        probabilities = softmax(scores.of_rows(analyses.rows)[rows])
        shares = {layer: (own[rows] == own[rows, None]) @ probabilities for layer, own in values.items()}
        winner = sum(shares.values()).argmax()
        assert [verdict[layer].tags.ids[token] for layer in LAYERS] == [own[rows][winner] for own in values.values()]
        assert verdict["lemma"].best_scores[token, 0] == pytest.approx(shares["lemma"].max())

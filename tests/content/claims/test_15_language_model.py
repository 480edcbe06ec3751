"""What the prose of chapter 15 says of its own results."""

import re

import numpy as np
import pytest

from course_lib.language import gpt, texts
from tests import harness

STANZA = r"(\w{5}，\w{5}。){2}"


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("15_language_model").names


def test_the_three_guesses_and_where_the_two_cuts_fall(names):
    alphabet, chances = names["show_guesses"]
    best = [alphabet.decode(np.argsort(-row)) for row in chances]
    assert best[0][:2] == "ie" and set(best[1][:4]) == set("hsEM") and chances[2].max() < 0.2
    sure, unsure = (np.count_nonzero(names["top_p"](row, 0.9)) for row in names["show_cuts"])
    assert sure < 5 < unsure


def test_the_merges_in_the_prose_and_in_the_explorer(names):
    text, merges = "the other three", names["learn_merges"]("the other three", 2)
    assert merges.tolist() == [list(b"th"), [256, ord("e")]]
    assert [len(names["bpe_encode"](text, merges[:k])) for k in range(3)] == [15, 12, 10]
    cuts = names["explore_merges"]
    assert len({"".join(tokens) for tokens in cuts.values()}) == 1
    assert "".join(cuts[0]) not in texts.text("novels")
    assert len(cuts[0]) - len(cuts[20]) > 3 * (len(cuts[100]) - len(cuts[200]))


def test_each_tokeniser_leaves_the_other_language_as_bytes(names):
    english, chinese = names["count_tokens"]
    assert english[0] == english[1] == english[3] > 1.5 * english[2]
    assert 3 * chinese[0] == chinese[1] == chinese[2] > 2 * chinese[3]


def test_the_bigram_tables_and_their_smoothing(names):
    tables, losses = names["try_the_bigram"]
    q, u, v, e = texts.corpus("novels").alphabet.encode("quve")
    assert tables["novels"][q, u] > 0.99 and tables["novels"][v, e] > 0.5
    assert np.ptp(losses["novels"]) < 0.01 and np.ptp(losses["verse"]) > 0.5
    assert 0 < np.argmin(losses["verse"]) < len(losses["verse"]) - 1
    assert round(tables["verse"].size / 1e6) == 4


def test_the_higher_perplexity_belongs_to_the_better_model(names):
    on_bytes, on_pairs = names["compare_tokenisers"]
    assert on_pairs[0] > 3 * on_bytes[0] and on_pairs[1] < on_bytes[1] - 0.3


def test_the_transformer_beats_the_bigram_and_writes_words_and_stanzas(names):
    runs, _ = names["train_on_text"]
    assert all(run["baseline"] - run["loss"] > 0.7 for run in runs.values())
    english, verse = (runs[name]["model"] for name in ("novels", "verse"))
    assert verse.E.size > verse.size / 2
    # Each kind of processor rounds its way to another model, so a few samples would pass by luck.
    stanzas = names["samples"](verse.next_logits, verse.alphabet, 24, 200)
    assert np.mean([bool(re.fullmatch(STANZA, stanza)) for stanza in stanzas]) > 0.9
    prose = names["samples"](english.next_logits, english.alphabet, 300, 20)
    words = re.findall(r"\w+", " ".join(prose))
    known = set(re.findall(r"\w+", texts.text("novels")))
    assert 0.5 < np.mean([word in known for word in words]) < 0.95


def test_nearly_half_of_the_gain_on_the_verse_is_punctuation(names):
    _, losses = names["train_on_text"]
    marks, gains = [5, 11, 17, 23, 24], losses["bigram"] - losses["transformer"]
    assert losses["transformer"][marks].max() < 0.05 and losses["bigram"][marks[:4]].min() > 2
    assert 0.4 < gains[marks].sum() / gains.sum() < 0.52
    assert np.delete(gains, marks).min() < 0 and np.delete(losses["transformer"], marks).min() > 4


def test_the_likeliest_token_goes_round_in_a_circle(names):
    model, greedy = gpt.GPT(gpt.shipped("novels")), lambda logits: names["top_k"](logits, 1, 1)
    start = model.alphabet.encode("\nElizabeth could not help ")
    text = model.alphabet.decode(names["write"](model.next_logits, start, 250, 0, greedy))
    assert text.count(text[-30:]) >= 2


@pytest.mark.parametrize(
    ("name", "head", "queries", "back"),
    [("novels", 3, np.r_[1:25], 1), ("verse", 1, np.r_[6:11, 18:23], 5)],
)
def test_the_two_heads_that_are_named(name, head, queries, back):
    model = gpt.GPT(gpt.shipped(name))
    model.logits(texts.corpus(name).held_out_windows(25)[0][:50])
    assert model.blocks[0].P[:, head, queries, queries - back].mean() > 0.6
    assert round(model.size / 5e5) == 1 and gpt.shipped("novels").shape == (96, 4, 64)


def test_the_model_copies_about_as_much_as_the_authors_do(names):
    longest = names["measure_copying"]
    for name, most in [("novels", 35), ("verse", 8)]:
        written, real = longest[name, "written by the model"], longest[name, "held out"]
        assert np.mean(written) == pytest.approx(np.mean(real), rel=0.3) and max(written) < most


def test_fine_tuning_beats_starting_from_nothing_even_with_frozen_blocks(names):
    for losses in names["fine_tune"].values():
        nothing, frozen, tuned = map(losses.get, ["from nothing", "blocks frozen", "all tuned"])
        assert tuned < frozen < nothing - 0.6 and frozen - tuned < (nothing - tuned) / 4
        assert losses["pretrained only"] - frozen > (losses["pretrained only"] - tuned) / 2
    assert max(losses, key=losses.get) == "pretrained only"


@pytest.mark.proof
@pytest.mark.parametrize(("large", "small"), [("novels", "sonnets"), ("verse", "long_verse")])
def test_no_other_rate_rescues_the_model_from_nothing(names, large, small):
    pretrained, losses = gpt.shipped(large), names["fine_tune"][small]
    corpus = texts.corpus(small, pretrained.alphabet)
    for lr in (0.003, 0.03):
        model = gpt.GPT(gpt.untrained(pretrained.alphabet, *pretrained.shape))
        names["train"](model, corpus, 60, lr)
        assert names["held_out_loss"](model, corpus) > losses["from nothing"] - 0.1


@pytest.mark.proof
def test_a_short_text_of_ones_own_helps_in_three_passes_and_overfits_in_thirty(names, capsys):
    cell = next(
        c for c in harness.source_notebook("15_language_model").cells if c.id == "tune_on_own_text"
    )
    pasted = cell.source.replace('r"""', 'r"""' + texts.text("sonnets")[:4000])
    losses = []
    for passes in (3, 30):
        harness.run_cell(pasted.replace('"novels", 3', f'"novels", {passes}'), dict(names))
        losses += re.findall(r"(\S+) before, (\S+) after", capsys.readouterr().out)
    (before, briefly), (_, at_length) = np.array(losses, float)
    assert briefly < before and briefly < at_length

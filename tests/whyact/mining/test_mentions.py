import json
from dataclasses import replace
from string import capwords

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidcause.corpus.captions.files import read_captions
from vidcause.media.words import BadTranscript, Word
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.mentions import find_markers, find_mentions
from vidcause.whyact.mining.sentences import punctuated_starts, sentence_starts
from vidcause.whyact.mining.settings import Mentions
from vidcause.whyact.mining.tagging import TAGGING, english, find_verbs, recased
from vidcause.whyact.mining.transcripts import check_words

ACTIONS = set(read_actions())
VOCABULARY = "I we a the to am clean cleaned cleaning. towel, bought deep-cleaning works fell “eat” gonna because it's"


def spoken(text):
    return [Word(word, n, n + 1) for n, word in enumerate(text.split())]


def mined(text, **settings):
    return find_mentions(spoken(text), ACTIONS, Mentions(**settings))


def whole_pass(texts, pipes):
    """Each token, with the position of its word, after spaCy has read everything."""
    doc = english().tokenizer(" ".join(texts))
    for name in pipes:
        doc = dict(english().components)[name](doc)
    return [(doc.text.count(" ", 0, token.idx), token) for token in doc]


def test_a_mention_has_its_context_times_and_marker():
    (mention,) = mined("Hello there. It is late. Today I cleaned the floor because it was dirty. Then I left. Bye now.")
    assert (mention.action, mention.marker, mention.marker_distance) == ("clean", "because", 3)
    assert (mention.sentence_before, mention.sentence_after) == ("It is late.", "Then I left.")
    assert mention.sentence[mention.verb_offset :] == "cleaned the floor because it was dirty."
    assert (mention.start_s, mention.verb_s, mention.end_s) == (2, 7, 17)


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("I took a clean towel because the old one was wet.", []),
        ("I bought bread and ate it because I was hungry.", ["buy", "eat"]),
        ("I clean the sink and I clean the floor because guests are coming.", ["clean"]),
        ("We are deep-cleaning the house cuz guests are coming.", ["clean"]),
        ("It was dirty. So, I’m cleaning it.", ["clean"]),
        ("It was dirty. I think so. I cleaned it.", []),
        ("I cleaned it so it shines.", []),
        ("I cleaned it. It took long. I left because it was late.", []),  # the marker is outside the context
    ],
)
def test_what_counts_as_a_mention(text, actions):
    mentions = mined(text)
    assert [mention.action for mention in mentions] == actions
    assert all(mention.sentence[mention.verb_offset] in "bac" for mention in mentions)


@pytest.mark.parametrize("case", [str.upper, str.lower, capwords])
def test_case_changes_no_mention(case):
    text = (
        "Good morning. I’m cleaning the kitchen because Dr. Cook is coming over. Then we cooked some soup because we "
        "were hungry. “We walked to town since the sun was out.” I usually read at night because it calms me down."
    )
    expected = mined(text)
    assert [mention.action for mention in expected] == ["clean", "cook", "walk", "read"]
    sentences = ("sentence_before", "sentence", "sentence_after")
    assert mined(case(text)) == [replace(m, **{s: case(getattr(m, s)) for s in sentences}) for m in expected]


def test_markers_and_their_distance_are_settings():
    def text(distance):
        return f"I cleaned the {'very ' * (distance - 3)}floor because it was dirty."

    assert [m.marker_distance for distance in (15, 16) for m in mined(text(distance))] == [15]
    assert mined(text(16), max_distance=16)
    assert not mined(text(3), markers=["in order to"])
    assert mined("I walk IN ORDER to think.", markers=["in order to"])[0].marker == "in order to"


@given(st.lists(st.sampled_from(["so", "So", "I", "that", "is", "why", "way", "thus", "thusly"]), max_size=30))
def test_markers_are_those_of_a_plain_search(texts):
    lowered, names = [text.lower() for text in texts], Mentions().markers
    plain = [
        (n, n + len(name.split()) - 1, name)
        for n in range(len(texts))
        for name in names
        if lowered[n : n + len(name.split())] == name.lower().split()
    ]
    assert find_markers(texts, names) == plain


@given(st.lists(st.sampled_from(VOCABULARY.split()), min_size=1, max_size=40), st.sets(st.integers(0, 39)))
def test_tagging_only_the_neighbours_finds_what_a_whole_pass_does(texts, among):
    actions, shown = ACTIONS | {"go"}, [recased(texts, n) for n in range(len(texts))]
    verbs = [(n, t.lemma_.lower()) for n, t in whole_pass(shown, TAGGING) if t.tag_.startswith("VB") and n in among]
    found = find_verbs(texts, actions, sorted(n for n in among if n < len(texts)))
    assert [(verb.position, verb.lemma) for verb in found] == [verb for verb in verbs if verb[1] in actions]


def test_the_published_mentions_are_found_even_in_capitals(test_data):
    found = []
    for split in ("dev", "test"):
        for action, clips in json.loads((test_data / f"whyact/{split}.json").read_bytes()).items():
            for clip in clips:
                texts = f"{clip['sentence_before']} {clip['sentence']} {clip['sentence_after']}".split()
                position = len(f"{clip['sentence_before']} {clip['sentence'][: clip['verb_pos_sentence']]}".split())
                found.append(bool(find_verbs([text.upper() for text in texts], {action}, [position])))
    print(f"{sum(found)} of {len(found)} found")
    assert len(found) == 1077 and np.mean(found) >= 0.97


def test_real_captions_are_english_and_split_soundly(test_data):
    for path in (test_data / "captions").iterdir():
        words = read_captions(path)
        check_words(words, None)
        assert np.diff(sentence_starts(words, Mentions().max_sentence_words)).max() <= 40
        texts = [word.text for word in words]
        whole = {n for n, token in whole_pass(texts, ["senter"]) if token.is_sent_start and n}
        assert punctuated_starts(texts) == sorted(n for n in whole if texts[n - 1][-1] in ".?!")


def test_not_every_full_stop_ends_a_sentence():
    assert sentence_starts(spoken("I saw Dr. Smith on Monday. Was it useful? It was."), 40) == [0, 6, 9, 11]


@given(st.lists(st.integers(11, 20), min_size=1, max_size=8))
def test_speech_without_punctuation_is_split_at_the_planted_pauses(lengths):
    starts = np.cumsum([0, *lengths]).tolist()
    times = np.cumsum([1.2 if n in starts else 0.3 for n in range(starts[-1])]).tolist()
    assert sentence_starts([Word("word", time, time) for time in times], 20) == starts


def test_speech_without_any_pause_is_split_evenly():
    assert set(np.diff(sentence_starts(spoken("word " * 1024), 40))) == {32}


@pytest.mark.parametrize(
    "text",
    [
        "hoy voy a limpiar la cocina porque mis amigos vienen a cenar y no me gusta que la casa esté muy sucia",
        "ich putze also heute die Küche weil meine Eltern am Abend kommen und es in der Wohnung so schmutzig ist",
        "ik maak vandaag de keuken schoon want het is vies en we hebben vanavond bezoek in ons huis of in de tuin",
        "今日は台所を掃除します",
    ],
)
def test_other_languages_are_refused(text):
    with pytest.raises(BadTranscript, match=r"^not English"):
        check_words(spoken(text), None)

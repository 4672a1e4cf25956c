import random

import pytest

from vidcause.media.words import Word
from vidcause.whyact.statements.find import find_statements
from vidcause.whyact.statements.judging import Reading
from vidcause.whyact.statements.settings import Statements


def timed(text, start_s=0):
    return [Word(word, start_s + n / 3, start_s + (n + 1) / 3) for n, word in enumerate(text.split())]


def proposed(words, opinion=Reading(0, 0, 0)):  # noqa: B008
    return find_statements(words, lambda queries: [opinion] * len(queries))


def pairs(text):
    return [(found.action, found.reason) for found in proposed(timed(text))]


STATED = {
    "I put body butter on my feet because they have been cracked": "put body butter on my feet|they have been cracked",
    "He plays with them because he thinks they're airplanes.": "plays with them|he thinks they're airplanes",
    "To add more space, I moved the shelf.": "moved the shelf|To add more space",
    "Why do I iron my sheets? Because I like them crisp.": "iron my sheets|I like them crisp",
    "since it's raining today we're gonna stay inside": "stay inside|it's raining today",
    "I soak the beans overnight. That way they cook faster.": "soak the beans overnight|they cook faster",
    "my hair gets really dry which is why i use this mask": "use this mask|my hair gets really dry",
    "i don't wash my jeans very often 'cause they fade": "don't wash my jeans very often|they fade",
    "I wake up at five. That's because I need quiet time.": "wake up at five|I need quiet time",
    "the reason i stopped drinking coffee is that it made me anxious": "stopped drinking coffee|it made me anxious",
    "we're going to sand it down first so the paint sticks better": "sand it down first|the paint sticks better",
    "i always bring a snack in case i get hungry": "bring a snack|i get hungry",
    "the sink was disgusting so i scrubbed it with baking soda": "scrubbed it with baking soda|the sink was disgusting",
    "I walk every morning for exercise.": "walk every morning|for exercise",
    "i like to read before bed it just helps me relax": "read before bed|it just helps me relax",
    "i'm going to brush my lips i like to do this because they get dry": "brush my lips|they get dry",
    "i sweep the floor when i cook because i drop things and then i sit down": "sweep the floor|i drop things",
    "We stayed inside because of the rain.": "stayed inside|the rain",
    "we moved the meeting in light of the storm": "moved the meeting|the storm",
    "i water them daily in the hope that they bloom": "water them daily|they bloom",
    "we lowered the price in an effort to attract buyers": "lowered the price|to attract buyers",
    "i fold them this way because it saves space": "fold them|it saves space",
    "We encouraged them to walk because the road was shut.": "encouraged them to walk|the road was shut",
    # Where a reason ends, with no punctuation
    "i opened the window to air the room and then after lunch i slept": "opened the window|to air the room",
    "i light a candle to calm my nerves if it rains i read": "light a candle|to calm my nerves",
    "i painted the jar to make it a vase": "painted the jar|to make it a vase",
    "i bought the red one because you guys know me i love red": "bought the red one|you guys know me i love red",
    "one thing i do to clear my head is jog": "do|to clear my head",
    "i eat an apple to start my day what most people do is skip it": "eat an apple|to start my day",
    "i am boiling water right now to make some tea": "boiling water right now|to make some tea",
    # and with it
    "Today, I sold the car because it is old and I never drive it.": "sold the car|it is old and I never drive it",
}


@pytest.mark.parametrize("text", STATED)
def test_a_reason_is_quoted_with_its_own_action_in_any_letter_case(text):
    assert pairs(text) == [tuple(STATED[text].split("|"))]
    assert pairs(text.upper()) == [tuple(STATED[text].upper().split("|"))]


@pytest.mark.parametrize(
    "text",
    [
        "I asked him to leave. I want to sleep. This is the best way to clean it.",
        "I have lived here since I was five.",
        "i washed the dishes so i'm going to show you my closet",
        "i cleaned the room and it is so nice because the sun is out",
        "to be honest i bought it last week",
        "thank you for watching",
        "and that is all for today thank you guys so much for watching",
        # Infinitives that complete a word
        "i made a promise to my sister to call every week",
        "just do your best to keep the shelves tidy",
        "my aunt influenced me to study music",
        "We discussed the need for schools to hire teachers.",
        "it makes a big difference to air the room",
        "i don't use soap to wash my face",
        # What nobody chooses to do
        "i can't sleep because the street is loud",
        "i get all nervous because the room is full",
        "the flowers last longer because the water is cold",
        "they work well because the blade is sharp",
        # A reason for asking, and one that stops short
        "have you tried oat milk because i hated mine",
        "i skipped the gym because i feel like the weather",
        "because",
        "um",
        "",
    ],
)
def test_no_reason_is_made_up(text):
    assert pairs(text) == []


def test_a_statement_has_its_verb_particle_and_times():
    [found] = proposed(timed("um first i'm gonna put on some sunscreen just to protect my skin and then i'll go", 10))
    assert (found.verb, found.name, found.marker, found.negated) == ("put", "put on", "to", False)
    assert (found.time_s, found.start_s, found.stop_s) == pytest.approx((10 + 4 / 3, 10 + 4 / 3, 10 + 13 / 3))
    assert proposed(timed("i never iron shirts because it takes too long"))[0].negated


def test_nothing_is_explained_across_a_long_silence():
    assert proposed(timed("i moved the shelf") + timed("because it was crooked", 2))
    assert not proposed(timed("i moved the shelf") + timed("because it was crooked", 60))


def test_the_readers_doubt_lowers_the_confidence():
    words = timed("the sink was full so i waited a while")
    doubted, backed = (proposed(words, opinion)[0] for opinion in (Reading(-10, -5, 0), Reading(5, 0, 0)))
    assert doubted.confidence < Statements().min_confidence < backed.confidence


def test_with_punctuation_the_parser_finds_a_verb_that_the_patterns_pass_over():
    text = "Second, as she mentioned, if we can widen the road so that it could carry more buses, that is progress."
    assert ("widen the road", "it could carry more buses") in pairs(text)


def test_a_trouble_before_so_is_surer_than_a_remark():
    trouble, remark = (proposed(timed(f"the towel was {how} so i washed it"))[0] for how in ("filthy", "blue"))
    assert trouble.confidence > remark.confidence


def test_any_run_of_words_gives_only_exact_quotes():
    pool = " ".join(
        [*STATED, "so that is why um you know kind of , . ? -- to to for but that this way in case"]
    ).split()
    draw, count = random.Random(0), 0
    for _ in range(150):
        pieces = [pool[(start := draw.randrange(len(pool))) : start + draw.randint(1, 6)] for _ in range(3)]
        text = " ".join(word for piece in pieces for word in piece)
        for found in proposed(timed(text)):
            assert found.action and found.reason and found.action in text and found.reason in text
            assert found.start_s <= found.time_s < found.stop_s
            count += 1
    assert count > 10

"""`why`: the reasons that one video's speaker gives, and the likeliest listed ones."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from vidcause.api.workspace import ConfigFiles, PathLike, Workspace, open_workspace
from vidcause.corpus.captions.files import find_captions, read_captions
from vidcause.files import read_record
from vidcause.media.video.timeline import measure_duration
from vidcause.media.words import BadTranscript, Word
from vidcause.paths import MARKER
from vidcause.whyact.clip import Clip, Decision
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.base_forms import check_base_forms
from vidcause.whyact.mining.mentions import Mention, find_mentions, within
from vidcause.whyact.mining.transcripts import NO_SPEECH_MODEL, check_words
from vidcause.whyact.settings import WhyAct
from vidcause.whyact.statements.finder import Finder
from vidcause.whyact.statements.opening import open_chat
from vidcause.whyact.statements.statement import Statement


@dataclass(frozen=True)
class Reason:
    text: str
    probability: float
    predicted: bool


@dataclass(frozen=True)
class Explanation:
    action: str
    time_s: float  # when the verb is said
    start_s: float  # of the sentence before
    end_s: float  # of the sentence after
    sentence: str
    marker: str | None  # the causal marker near the verb, if there is one
    reasons: tuple[Reason, ...]  # every candidate, the likeliest first
    no_reason: float  # the probability that the clip gives none of them
    quotes: tuple[Statement, ...] = ()  # what the speaker says of why

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def why(
    video: PathLike,
    *,
    actions: PathLike | None = None,
    need_marker: bool = False,
    quotes_only: bool = False,
    method: str | None = None,
    small: bool = False,
    directory: PathLike = ".",
    configfile: ConfigFiles = None,
) -> list[Explanation]:
    """Each action in a file or at an address that has a stated reason or is in the sheet, in order of time.

    The words come from captions, or else from the speech. With `actions`, only that sheet's are given. `need_marker`
    keeps only the listed actions near a causal marker, as the workflow does, and `quotes_only` scores no listed reason.
    `method` is the config's first that needs no picture, unless one is named.
    `small` takes the demo's models. Raises UserError on bad input.
    """
    sheet = None if actions is None else Path(actions).absolute()
    with open_workspace(video, directory, configfile) as space:
        settings = space.config.whyact
        if small or read_record(MARKER).get("demo"):
            settings = settings.for_demo()
        candidates = read_actions(sheet := sheet or settings.actions)
        if sheet:
            check_base_forms(list(candidates), sheet)
        words, duration_s = _words(space)
        stated = [found for found in _statements(space, words) if not duration_s or found.time_s < duration_s]
        mentions = within(find_mentions(words, candidates, settings.mentions, need_marker), duration_s)
        listed = [] if quotes_only else _listed(mentions, candidates, settings, method)
    if actions is not None:
        stated = [found for found in stated if found.verb in candidates or found.name in candidates]
    return _joined(listed, stated, words)


def _statements(space: Workspace, words: list[Word]) -> list[Statement]:
    settings = space.config.whyact
    chat = open_chat(settings.language_model, *map(space.model, settings.language_model.local_models))
    found = Finder(space.model(settings.statements.model), chat)(words)
    if chat:
        chat.warn()
    return [statement for statement in found if statement.confidence >= settings.statements.min_confidence]


def _listed(
    mentions: list[Mention], candidates: dict[str, tuple[str, ...]], settings: WhyAct, method: str | None
) -> list[Explanation]:
    bare = [
        Explanation(m.action, m.verb_s, m.start_s, m.end_s, m.sentence, m.marker, reasons=(), no_reason=1.0)
        for m in mentions
    ]
    clips = {
        number: Clip(m.action, candidates[m.action], m.sentence, m.verb_offset, m.sentence_before, m.sentence_after)
        for number, m in enumerate(mentions)
        if candidates[m.action]
    }
    if not clips:
        return bare
    from vidcause.whyact.explain import predict_reasons  # torch takes seconds to import

    predictions = dict(zip(clips, predict_reasons(list(clips.values()), settings, method), strict=True))
    return [_scored(found, clips[n], predictions[n]) if n in clips else found for n, found in enumerate(bare)]


def _scored(found: Explanation, clip: Clip, prediction: Decision) -> Explanation:
    *reasons, none = map(Reason, clip.labels, prediction.scores.tolist(), prediction.chosen.tolist())
    ranked = tuple(sorted(reasons, key=lambda reason: -reason.probability))
    return replace(found, reasons=ranked, no_reason=none.probability)


def _joined(listed: list[Explanation], stated: list[Statement], words: list[Word]) -> list[Explanation]:
    """Each quote goes to its verb's explanation. A verb that the sheet lacks gets one with no listed reasons."""
    found = {(one.time_s, one.action.split()[0]): one for one in listed}
    for said in stated:
        if (key := (said.time_s, said.verb)) not in found:
            sentence = " ".join(word.text for word in words if said.start_s <= word.start_s < said.stop_s)
            found[key] = Explanation(said.name, said.time_s, said.start_s, said.stop_s, sentence, said.marker, (), 1.0)
        found[key] = replace(found[key], quotes=(*found[key].quotes, said))
    return sorted(found.values(), key=lambda one: one.time_s)


def _words(space: Workspace) -> tuple[list[Word], float | None]:
    """From the captions, or else from the sound, with the video's duration. No picture is downloaded."""
    speech_model = space.config.whyact.speech_model
    duration_s: float | None
    if space.video.path:
        duration_s, captions = measure_duration(Path(space.video.path)), find_captions(Path(space.video.path))
    else:
        from vidcause.corpus.captions.youtube import NO_CAPTIONS, download_captions  # yt-dlp is slow to import

        [video] = download_captions([space.video], space.download)
        duration_s = video.duration_s
        captions = None if video.reason == NO_CAPTIONS and speech_model else space.fetched(video)
    if captions:
        words = read_captions(captions)
    elif speech_model:
        from vidcause.whyact.mining.heard import heard_words  # Whisper's runtime is slow to import

        words = heard_words(space.video, space.model(speech_model), lambda: space.file("audio"), space.is_project)
    else:
        raise BadTranscript(NO_SPEECH_MODEL)
    check_words(words, duration_s)
    return words, duration_s

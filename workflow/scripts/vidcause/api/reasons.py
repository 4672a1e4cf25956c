"""`why`: the actions that one video speaks of, and their likely reasons."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from vidcause.api.workspace import ConfigFiles, PathLike, Workspace, open_workspace
from vidcause.corpus.captions.files import read_captions
from vidcause.files import read_record
from vidcause.media.video.timeline import measure_duration
from vidcause.media.words import Word
from vidcause.paths import MARKER
from vidcause.whyact.clip import Clip, Decision
from vidcause.whyact.mining.actions import read_actions
from vidcause.whyact.mining.base_forms import check_base_forms
from vidcause.whyact.mining.mentions import Mention, find_mentions, within
from vidcause.whyact.mining.transcripts import check_words, video_words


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

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def why(
    video: PathLike,
    *,
    actions: PathLike | None = None,
    need_marker: bool = False,
    method: str | None = None,
    small: bool = False,
    directory: PathLike = ".",
    configfile: ConfigFiles = None,
) -> list[Explanation]:
    """Explain each action of the sheet that is mentioned in a file or at an address, in order of time.

    The words come from captions, or else from the speech. `need_marker` keeps only the actions near a causal marker,
    as the workflow does. `method` is the config's first that needs no picture, unless one is named.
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
        words, duration_s = _local_words(space) if space.video.path else _remote_words(space)
        found = within(find_mentions(words, candidates, settings.mentions, need_marker), duration_s)
        if not found:
            return []
        from vidcause.whyact.explain import predict_reasons  # torch takes seconds to import

        clips = [
            Clip(m.action, candidates[m.action], m.sentence, m.verb_offset, m.sentence_before, m.sentence_after)
            for m in found
        ]
        predictions = predict_reasons(clips, settings, method)
    return list(map(_explanation, found, clips, predictions))


def _explanation(mention: Mention, clip: Clip, prediction: Decision) -> Explanation:
    *reasons, none = map(Reason, clip.labels, prediction.scores.tolist(), prediction.chosen.tolist())
    return Explanation(
        action=mention.action,
        time_s=mention.verb_s,
        start_s=mention.start_s,
        end_s=mention.end_s,
        sentence=mention.sentence,
        marker=mention.marker,
        reasons=tuple(sorted(reasons, key=lambda reason: -reason.probability)),
        no_reason=none.probability,
    )


def _local_words(space: Workspace) -> tuple[list[Word], float | None]:
    file = Path(str(space.video.path))
    duration_s = measure_duration(file)
    return video_words(file, space.config.whyact.speech_model, duration_s), duration_s


def _remote_words(space: Workspace) -> tuple[list[Word], float | None]:
    """From the captions, or else from the sound. No picture is downloaded."""
    from vidcause.corpus.captions.youtube import NO_CAPTIONS, download_captions  # yt-dlp is slow to import

    [video], speech_model = download_captions([space.video], space.download), space.config.whyact.speech_model
    if video.reason == NO_CAPTIONS and speech_model:
        from vidcause.media.speech import Transcriber

        words = Transcriber(space.model(speech_model))(space.file("audio"))
    else:
        words = read_captions(space.fetched(video))
    check_words(words, video.duration_s)
    return words, video.duration_s

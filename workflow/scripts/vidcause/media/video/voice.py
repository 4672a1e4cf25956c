"""Finds the sound track, and the channels in it, that hold the speech."""

import warnings
from functools import cache
from typing import Any

import numpy as np

RATE = 16_000
CHUNK = 512  # the samples that the detector judges at once
WORD = 8  # chunks. What passes for speech for less, such as the start of a note, is none
AUDIBLE = 32  # of 32,768, about -60 dB
ALIKE = 0.5  # the correlation from which two channels carry the same sound
ENOUGH_FOR_TRACK = 0.3  # of the most speech in any track: a player's choice stands if it has that much
ENOUGH_FOR_CHANNEL = 0.05  # of the most in any channel: an interviewer says less than the guest


def choose(tracks: list[np.ndarray], keeps_stereo: bool) -> tuple[int, list[int]]:
    """From the samples × channels of each track, the preferred first: which one, and each channel's weight.

    A weight is 1, 0 for a channel with no speech, or -1 for one that is wired the wrong way round and would cancel.
    """
    audible = [n for n, track in enumerate(tracks) if (track > AUDIBLE).any()] or [0]
    first = tracks[audible[0]]
    can_keep_all = (keeps_stereo and first.shape[1] == 2) or (abs(_likeness(first)) > ALIKE).all()
    if len(audible) == 1 and can_keep_all:  # most files: there is nothing to choose
        return audible[0], _signs(first).tolist()
    speech = {n: speech_seconds(tracks[n]) for n in audible}
    most_s = max(seconds.max() for seconds in speech.values())
    chosen = next(n for n in audible if speech[n].max() >= ENOUGH_FOR_TRACK * most_s)
    speaks = speech[chosen] >= ENOUGH_FOR_CHANNEL * speech[chosen].max()
    weights = np.zeros(len(speaks), int)
    weights[speaks] = _signs(tracks[chosen][:, speaks])
    return chosen, weights.tolist()


def speech_seconds(track: np.ndarray) -> np.ndarray:
    """How long someone speaks in each channel, by Silero's voice detector."""
    import torch  # it takes seconds, and few files need it

    sound = np.pad(track.T.astype(np.float32) / 32768, ((0, 0), (0, CHUNK * WORD)))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # its steps are so small that more threads only wait for each other
    try:
        with torch.inference_mode():
            speaks = _detector().audio_forward(torch.from_numpy(sound), RATE).numpy() > 0.5
    finally:
        torch.set_num_threads(threads)
    return np.lib.stride_tricks.sliding_window_view(speaks, WORD, axis=1).all(2).sum(1) * CHUNK / RATE


@cache
def _detector() -> Any:
    from silero_vad import load_silero_vad

    with warnings.catch_warnings(action="ignore"):  # that TorchScript is deprecated
        return load_silero_vad()


def _signs(track: np.ndarray) -> np.ndarray:
    signs = np.where(_likeness(track) < -ALIKE, -1, 1)
    return signs * signs[0]


def _likeness(track: np.ndarray) -> np.ndarray:
    """Each channel's correlation with the loudest. A silent one does no harm in a mix, and counts as alike."""
    sound = track.astype(np.float32)
    products = sound.T @ sound
    powers, loudest = np.diag(products), np.diag(products).argmax()
    scales = np.sqrt(powers) * np.sqrt(powers[loudest])
    return np.where((track > AUDIBLE).any(0), products[loudest] / np.maximum(scales, 1), 1)

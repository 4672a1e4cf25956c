import numpy as np

from vidcause.media.video.drawing import write_video


def noise_video(path, seconds=6, seed=0, fps=4):
    """A small video whose every second is another pattern. The seed decides its content."""
    rng = np.random.default_rng(seed)
    pictures = [rng.integers(0, 256, (4, 4, 3), np.uint8).repeat(16, 0).repeat(16, 1) for _ in range(seconds)]
    write_video(path, (picture for picture in pictures for _ in range(fps)), fps)
    return path

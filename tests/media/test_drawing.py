from pathlib import Path

import cv2
import pytest

from support.videos import noise_video

AVX2 = 11  # OpenCV's number


@pytest.mark.skipif(not cv2.checkHardwareSupport(AVX2), reason="the processor has no AVX2")
def test_the_same_pictures_give_the_same_bytes_with_and_without_avx_512(monkeypatch):
    drawn = {noise_video(Path(f"{n}.mp4")).read_bytes() for n in range(3)}
    monkeypatch.setattr(cv2, "checkHardwareSupport", lambda _: True)
    assert drawn == {noise_video(Path("capped.mp4")).read_bytes()}

"""faster-whisper in int8: greedy, told the language, with word times. Arguments: CONVERTED_MODEL FILE …"""

import os
import subprocess
import sys

import numpy as np
from faster_whisper import WhisperModel

if __name__ == "__main__":
    model = WhisperModel(sys.argv[1], compute_type="int8", cpu_threads=int(os.environ["OMP_NUM_THREADS"]))
    for path in sys.argv[2:]:
        raw = subprocess.check_output(
            ["ffmpeg", "-v", "error", "-i", path, "-ac", "1", "-ar", "16k", "-f", "f32le", "-"]
        )
        segments, _ = model.transcribe(np.frombuffer(raw, "<f4"), "en", beam_size=1, word_timestamps=True)
        print("Heard:", *(segment.text for segment in segments))

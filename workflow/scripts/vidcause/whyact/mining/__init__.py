"""From vlogs to clips in which someone says why they act (section 3.2)."""

# Raise one when its stage's results change, so that they are computed again.
WORDS_VERSION = 2
SPEECH_VERSION = 1
MENTIONS_VERSION = 2
MOTION_VERSION = 1
CLIPS_VERSION = 1
PROPOSAL_VERSION = 1

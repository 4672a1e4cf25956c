"""Makes yt-dlp take its responses from support/innertube.py in the processes that a test starts."""

from support.innertube import connect

connect(setattr)

"""Caption files of every usual format, from YouTube or beside a video, as timed words."""

"""What a clip shows: objects, captions and features. Only the visual methods need any of it."""

VERSION = 1  # raise it when the same clip and model give another description

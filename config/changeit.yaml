# The published ChangeIt (Souček et al., CVPR 2022): 44 categories, 34,428 listed videos, 667 of them annotated.
# The lists and annotations are the authors'. The descriptions, in resources/sheets/changeit.csv, are model-written.
# At the default pace, downloading every video takes over four days: see docs/youtube.md.
changeit:
  published: download # or a folder that holds a copy of github.com/soCzech/ChangeIt

  # For a first try:
  # only: [apple, pancake]
  # max_videos: 50

  # If you already hold the videos, named by id:
  # video_folder: /data/changeit

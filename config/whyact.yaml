# The published WhyAct, with every text method:
#     snakemake results/whyact/metrics.json --cores 16 --configfile config/whyact.yaml
whyact:
  annotations: download # or a folder with dev.json and test.json
  # The visual methods download the videos: nli_objects, nli_captions, nli_objects_captions, fill_blank_video.
  methods: [fusion, cosine, cosine_markers, nli, fill_blank]
  # Sized for a CPU. Without these two groups you get the paper's models, on whole transcripts.
  nli:
    model: MoritzLaurer/deberta-v3-base-zeroshot-v2.0
    window_words: 15 # the same questions as fusion asks, so they are answered once
  fill_blank:
    model: google-t5/t5-small
    window_words: 25

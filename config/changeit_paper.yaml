# The paper's full set-up on the published ChangeIt. It encodes each second 11 times with each of two models.
#   snakemake results/changeit/paper_tables.md --cores 16 --configfile config/changeit_paper.yaml
changeit:
  published: download
  video_encoder: microsoft/xclip-base-patch32
  augmented_copies: 10
  methods: [guided, paper, clustering, video_zero_shot]
  paper:
    best_checkpoint: true

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support import quick_encoder
from support.videos import noise_video
from support.workflow import snakemake
from vidcause import Encoder, UserError
from vidcause.media.encoders.families import open_encoder
from vidcause.models import fetch_model
from vidcause.plugins import load_class, source_digest
from vidcause.tables.features import read_features


def test_an_encoder_beside_the_project_needs_no_torch_and_encodes_again_when_edited(tmp_path):
    source = Path(shutil.copy(quick_encoder.__file__, "mine.py"))
    check = "        import sys; assert 'torch' not in sys.modules\n        weights = "
    source.write_text(source.read_text().replace("        weights = ", check))
    assert check in source.read_text()
    Path("videos").mkdir()
    noise_video(Path("videos/a.mp4"), 5)
    Path("sheet.csv").write_text("category,videos,initial,action,end\napple,videos,whole,cutting,cut\n")
    config = {"encoder": "mine:QuickEncoder", "changeit": {"categories": "sheet.csv"}}

    def features():
        snakemake(tmp_path, config, table := "results/changeit/apple/videos.parquet")
        return read_features(Path(pd.read_parquet(table).features[0]))

    assert features().shape == (5, 32)
    source.write_text(source.read_text().replace("WIDTH = 32", "WIDTH = 7"))
    assert features().shape == (5, 7)


def test_text_is_optional_and_wrong_rows_are_named():
    class Flat(Encoder):
        def embed_pictures(self, pictures):
            return pictures.mean((1, 2, 3))

    class Undefined(Encoder):
        def embed_pictures(self, pictures):
            return [[np.nan]] * len(pictures)

    assert open_encoder(fetch_model("support.quick_encoder:QuickEncoder")).reads_text and not Flat().reads_text
    faults = {Flat: r"Flat.embed_pictures .* shape \(3,\)", Undefined: "not finite", Encoder: "needs a method"}
    for encoder, message in faults.items():
        with pytest.raises(UserError, match=message):
            encoder().embed(np.zeros((3, 4, 4, 3), np.uint8))
    with pytest.raises(UserError, match=r"no class 'Namespace' that extends vidcause\.Encoder"):
        open_encoder(fetch_model("argparse:Namespace"))


def test_a_class_is_known_by_the_files_that_it_imports_too():
    Path("kit").mkdir()
    Path("kit/__init__.py").write_text("")
    Path("kit/eyes.py").write_text("import os\nclass Eyes:\n def look(self):\n  from . import lens")
    Path("kit/lens.py").write_text("from beside import POWER")
    Path("beside.py").write_text("POWER = 1")
    Path("unrelated.py").write_text("")
    eyes = load_class("kit.eyes:Eyes", object)
    digests = [source_digest(eyes)]
    for file in ("unrelated.py", "beside.py", "kit/lens.py"):
        Path(file).write_text("POWER = 2")
        digests.append(source_digest(eyes))
    assert digests[0] == digests[1] and len(set(digests)) == 3

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from vidcause.models import fetch_model
from vidcause.paths import RESOURCES

DEMO = RESOURCES / "demo/whyact_annotations"


def save_tokenizer(folder, limit):
    """One token for each word of the demo's annotations."""
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    special = ["<pad>", "</s>", "<unk>", "<extra_id_0>", "<extra_id_1>"]
    split = pre_tokenizers.Whitespace()
    text = " ".join(file.read_text().lower() for file in sorted(DEMO.glob("*.json")))
    words = [*special, *sorted({word for word, _ in split.pre_tokenize_str(text)})]
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, unk_token="<unk>"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), split
    tokenizer.add_special_tokens(special)
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", "$A </s> $B </s>", [("</s>", 1)])
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>", model_max_length=limit)
    fast.save_pretrained(folder)
    return len(words)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Models with random weights, for tests of everything but accuracy."""
    import torch
    import transformers as t

    root = tmp_path_factory.mktemp("reason_models")
    torch.manual_seed(0)
    (vocabulary,) = {save_tokenizer(root / name, 96) for name in ("t5", "nli", "sentence")}
    small = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    bert = small | {"vocab_size": vocabulary, "max_position_embeddings": 96, "initializer_range": 0.3}
    t5 = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0}
    classes = {0: "CONTRADICTION", 1: "neutral", 2: "Entailment"}
    t.T5ForConditionalGeneration(t.T5Config(vocab_size=vocabulary, **t5)).save_pretrained(root / "t5")
    t.BertForSequenceClassification(t.BertConfig(**bert, id2label=classes)).save_pretrained(root / "nli")
    t.BertModel(t.BertConfig(**bert)).save_pretrained(root / "sentence")
    objects = {0: "floor", 1: "rice", 2: "N/A"}
    yolos = t.YolosConfig(**small, image_size=[32, 32], num_detection_tokens=4, id2label=objects)
    t.YolosForObjectDetection(yolos).save_pretrained(root / "objects")
    picture = {"size": {"shortest_edge": 32, "longest_edge": 64}, "image_mean": [0.5] * 3, "image_std": [0.5] * 3}
    (root / "objects/preprocessor_config.json").write_text(json.dumps(picture))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        return SimpleNamespace(**{folder.name: fetch_model(str(folder)) for folder in root.iterdir()})


@pytest.fixture
def annotations():
    """A folder with the demo's dev.json and test.json."""
    return Path(shutil.copytree(DEMO, "labels"))

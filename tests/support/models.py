import json


def save_tiny_encoder(folder, kind="siglip", seed=0):
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    torch.manual_seed(seed)
    tower = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    letters = ["<pad>", "<unk>", *"abcdefghijklmnopqrstuvwxyz", "<end>"]
    ids = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": len(letters) - 1}
    config = transformers.AutoConfig.for_model(
        kind,
        text_config=tower | ids | {"vocab_size": len(letters), "max_position_embeddings": 64},
        vision_config=tower | {"image_size": 32, "patch_size": 8},
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)

    tokenizer = Tokenizer(models.BPE({letter: n for n, letter in enumerate(letters)}, [], unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("$A <end>", special_tokens=[("<end>", len(letters) - 1)])
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(folder)

    square = {"height": 32, "width": 32}
    sizes = {"size": square} if kind == "siglip" else {"size": 32, "crop_size": 32, "do_center_crop": True}
    sizes["image_processor_type"] = "SiglipImageProcessor" if kind == "siglip" else "CLIPImageProcessor"
    (folder / "preprocessor_config.json").write_text(
        json.dumps(sizes | {"image_mean": [0.5] * 3, "image_std": [0.5] * 3})
    )
    return folder

"""Where the published WhyAct annotations are, and how to know them."""

from pathlib import Path

from vidcause.files import file_sha256

COMMIT = "75100d2b149fdcaad96d31d640418d838bae8d5e"
URL = f"https://raw.githubusercontent.com/MichiganNLP/vlog_action_reason/{COMMIT}/data"
SHA256 = {
    "dev.json": "d31569618298f2a3351b5c17c1a5d3a1fa88b9be240ed210fe9838c4861de9f4",
    "test.json": "1a7acb441f0139a40114373733d1b92103573257b327412b4ac327887168e9d2",
}


def are_published(files: list[Path]) -> bool:
    return {file.name: file_sha256(file) for file in files} == SHA256

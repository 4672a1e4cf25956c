"""The script of every rule."""

from vidcause.runner import run

if __name__ == "__main__":  # a decoding worker imports this file again
    run(snakemake)  # noqa: F821 (Snakemake defines it)

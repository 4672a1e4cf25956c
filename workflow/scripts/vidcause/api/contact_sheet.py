"""Draws what a search found: a frame for each moment, in a grid."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from vidcause.changeit.search import Hit
from vidcause.cores import job_cores
from vidcause.errors import BadVideo, UserError
from vidcause.files import atomic
from vidcause.media.video.stills import read_pictures
from vidcause.media.video.timeline import read_timeline

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}
MOST_FRAMES = 200  # a WebP can be no higher
COLUMNS, WIDTH, HEIGHT, CAPTION, GAP = 4, 320, 200, 46, 12
FONT = "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"  # Pillow's own has no accents


def sheet_format(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise UserError(f"{path}: a contact sheet's name ends in one of {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


def clock(seconds: int) -> str:
    minutes, second = divmod(seconds, 60)
    return f"{minutes}:{second:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{second:02}"


def save_contact_sheet(hits: Sequence[Hit], path: str | Path) -> None:
    """The first 200 of what `find` gave, in the format that the suffix names."""
    hits, kind = hits[:MOST_FRAMES], sheet_format(Path(path))
    files = {hit.path: sorted({other.time_s for other in hits if other.path == hit.path}) for hit in hits if hit.path}
    with ThreadPoolExecutor(job_cores()) as pool:
        frames = dict(zip(files, pool.map(_frames, files, files.values()), strict=True))
    columns, rows = min(COLUMNS, len(hits)), -(-len(hits) // COLUMNS)
    sheet = Image.new("RGB", (GAP + columns * (WIDTH + GAP), GAP + rows * (HEIGHT + CAPTION + GAP)), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.truetype(str(distribution("matplotlib").locate_file(FONT)), 15)
    for place, hit in enumerate(hits):
        x, y = GAP + place % COLUMNS * (WIDTH + GAP), GAP + place // COLUMNS * (HEIGHT + CAPTION + GAP)
        if frame := frames.get(hit.path or "", {}).get(hit.time_s):
            sheet.paste(ImageOps.pad(frame, (WIDTH, HEIGHT), color="#eee"), (x, y))
        else:
            draw.rectangle((x, y, x + WIDTH, y + HEIGHT), "#eee")
            draw.text((x + WIDTH / 2, y + HEIGHT / 2), "The video is gone", "#555", font, "mm")
        draw.text((x, y + HEIGHT + 5), _fitted(f"{place + 1}. {hit.video_id}", font), "black", font)
        when = f"{clock(hit.time_s)}  ({clock(hit.start_s)}–{clock(hit.stop_s)})"
        draw.text((x, y + HEIGHT + 25), when, "#555", font)
        draw.text((x + WIDTH, y + HEIGHT + 25), f"{hit.score:.3f}", "#555", font, "ra")
    with atomic(Path(path)) as partial:
        sheet.save(partial, kind, quality=88)


def _frames(file: str, seconds: list[int]) -> dict[int, Image.Image]:
    with suppress(BadVideo, FileNotFoundError):
        pictures = read_pictures(Path(file), read_timeline(Path(file)), seconds, WIDTH)
        return dict(zip(seconds, map(Image.fromarray, pictures), strict=True))
    return {}


def _fitted(text: str, font: ImageFont.FreeTypeFont) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    text = " ".join(text.split())
    shorter = (f"{text[:kept]}…{text[-kept:]}" for kept in range(len(text) // 2, 0, -1))
    return text if font.getlength(text) <= WIDTH else next(cut for cut in shorter if font.getlength(cut) <= WIDTH)

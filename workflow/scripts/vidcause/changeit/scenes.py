"""The demo's pictures. Each function draws one frame, from a label and how far its shot has gone (0 to 1)."""

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from vidcause.changeit.annotations import ACTION, INITIAL

WIDTH, HEIGHT, TABLE = 640, 480, 340
TITLES = ("Welcome back!", "Subscribe", "Episode 12", "Thanks for\nwatching", "Coming up")


class Scene:
    """A wall and a table. The same seed gives the same room, with the object in the same place."""

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.wall = self.colour(25, 82)
        self.image = Image.new("RGB", (WIDTH, HEIGHT), self.wall)
        self.pen = ImageDraw.Draw(self.image)
        self.pen.rectangle(
            (0, TABLE, WIDTH, HEIGHT), f"hsl({self.rng.integers(20, 40)}, 40%, {self.rng.integers(30, 55)}%)"
        )
        self.x, self.size = int(self.rng.integers(260, 380)), self.rng.uniform(0.9, 1.15)

    def colour(self, saturation: int = 60, lightness: int = 55) -> str:
        return f"hsl({self.rng.integers(360)}, {saturation}%, {lightness}%)"

    def at(self, *coordinates: float) -> list[float]:
        """x, y pairs in the object's frame: its foot is at 0, 0 and up is negative."""
        return [(400 if index % 2 else self.x) + self.size * value for index, value in enumerate(coordinates)]

    def picture(self) -> np.ndarray:
        return np.asarray(self.image.reduce(2))  # drawn large, which smooths the edges


def draw_juice(scene: Scene, label: int, progress: float) -> None:
    pen, at, juice = scene.pen, scene.at, "#ff9b10"
    level = 0 if label == INITIAL else 0.15 + 0.55 * progress if label == ACTION else 0.9
    pen.polygon(at(-75, -220, 75, -220, 55, 0, -55, 0), tuple(v // 2 + 122 for v in ImageColor.getrgb(scene.wall)))
    if level:
        half, top = 55 + 20 * level, -220 * level
        pen.polygon(at(-half, top, half, top, 55, -12, -55, -12), juice)
        pen.ellipse(at(-half, top - 9, half, top + 9), "#ffc04d")
    pen.line(at(-75, -220, -55, 0, 55, 0, 75, -220), "#7d98a6", 6, joint="curve")
    pen.ellipse(at(-75, -232, 75, -208), outline="#7d98a6", width=5)
    pen.line(at(-52, -190, -40, -40), "white", 7)
    if label == ACTION:
        pen.line(at(32, -288, 10, -265, 2, -220, 0, -220 * level), juice, 16, joint="curve")
        bottle = at(24, -304, 70, -322, 100, -364, 250, -420, 285, -325, 135, -270, 84, -285, 38, -268)
        pen.polygon(bottle, juice, outline="#7d98a6", width=6)


def draw_apple(scene: Scene, label: int, progress: float) -> None:
    pen, at, skin = scene.pen, scene.at, "#d01f24"

    def outline(x: float, radius: float, colour: str) -> None:
        for side in (-0.28, 0.28):
            pen.ellipse(at(x + (side - 0.75) * radius, -95 - radius, x + (side + 0.75) * radius, -95 + radius), colour)

    def stem(x: float) -> None:
        pen.line(at(x, -178, x + 8, -225), "#4b2e12", 9)

    if label in (INITIAL, ACTION):
        outline(0, 98, skin)
        pen.ellipse(at(-68, -155, -40, -110), "#f07a72")
        stem(0)
        pen.chord(at(6, -235, 80, -195), 150, 380, "#3c9a32")
    else:
        for x in (-112, 112):
            outline(x, 95, skin)
            outline(x, 86, "#fbf1c7")
            stem(x)
            for side in (-17, 17):
                pen.ellipse(at(x + side - 7, -112, x + side + 7, -80), "#4b2e12")
    if label == ACTION:
        y = -195 + 70 * progress
        pen.polygon(at(-175, y + 20, -90, y - 28, 125, y - 55, 132, y + 8, -70, y + 32), "#d5dae0", "#6c7480", 3)
        pen.line(at(126, y - 40, 255, y - 56), "#22201f", 34)


def draw_clutter(scene: Scene, label: int, progress: float) -> None:
    pen, rng, kind = scene.pen, scene.rng, scene.rng.integers(4)
    if kind == 0:
        pen.rectangle((0, 0, WIDTH, HEIGHT), scene.colour(50, 25))
        pen.text((WIDTH / 2, HEIGHT / 2), str(rng.choice(TITLES)), "white", ImageFont.load_default(76), "mm")
    elif kind == 1:  # a presenter
        pen.ellipse(scene.at(-150, -110, 150, 250), scene.colour())
        pen.ellipse(scene.at(-88, -330, 88, -160), "#4a3020")
        pen.ellipse(scene.at(-75, -295, 75, -110), f"hsl(25, 50%, {rng.integers(40, 78)}%)")
        for x in (-30, 30):
            pen.ellipse(scene.at(x - 8, -228, x + 8, -210), "black")
        pen.ellipse(scene.at(-22, -165, 22, -150 + 10 * np.sin(30 * progress)), "#7a2020")
    elif kind == 2:  # hills at sunrise
        pen.rectangle((0, 0, WIDTH, HEIGHT), "#9fd4f5")
        pen.circle((scene.x, 130 - 40 * progress), 55, "#ffd84a")
        for x in rng.integers(0, WIDTH, 4).tolist():
            pen.ellipse((x - 320, int(rng.integers(240, 340)), x + 320, 800), f"hsl(110, 45%, {rng.integers(28, 48)}%)")
    else:  # books
        for x in range(110, 520, 52):
            pen.rectangle((x, int(rng.integers(140, 220)), x + 47, 390), scene.colour(), "#333333", 3)
            pen.rectangle((x + 8, 245, x + 39, 275), "#f4efe0")

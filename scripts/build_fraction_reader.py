"""Rebuild src/vnutri/networks/data/fraction_reader.safetensors.

Usage: python scripts/build_fraction_reader.py FONTS_DIR...

It learns from rendered lines alone, in every font under the folders. The shipped weights had those
of Debian's fonts-{adf-gillius,cabin,cantarell,comfortaa,comic-neue,dancingscript,dejavu,ebgaramond,
firacode,freefont-ttf,inter,league-spartan,liberation,linuxlibertine,lobster,open-sans,quicksand,
sil-andika,urw-base35}. It takes about 10 minutes on one core.
"""

import io
import random
import re
import sys
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
import torch
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from safetensors.torch import save
from torch.nn import functional

from vnutri.common.files import write_atomically
from vnutri.networks.device import mixed_precision
from vnutri.networks.fractions import (
    COLUMN_PX,
    GLYPHS,
    LINE_PX,
    WEIGHTS_PATH,
    FractionReader,
    grey_line,
)

LINES, STEPS, BATCH, WIDTH_PX = 90_000, 9000, 64, 96
SIZE_PX = 40
WORDS = (
    "cup cups tsp tbsp Tbsp teaspoon lb oz g kg ml of add sugar flour large onion lemon Stick "
    "butter w/ and/or 1/2 1/3 2/3 3/4 1/4 1/8 % 2% 70% & x2 350°F 180°C (240ml) 13 18 34 23 12 1 2 "
    '3 4 8 100g 250 7 - + • * ? ! @ # $5 "x" it\'s Y Z K X V Quick, jug; 12:38 4-5 1.5'
).split()
UNUSUAL_FONT = re.compile("Thin|Hair|Math|Init|Symbol|D050|_I\\b|_K\\b|Keyboard")


@cache
def font_of(path: Path, size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size_px, layout_engine=ImageFont.Layout.BASIC)


def find_fonts(folders: list[Path]) -> list[list[tuple[Path, str]]]:
    """By folder, so that a large family is drawn no more often; each with the glyphs it has."""
    families: dict[Path, list[tuple[Path, str]]] = {}
    for path in sorted(path for folder in folders for path in folder.rglob("*.[ot]tf")):
        has = TTFont(path).getBestCmap() or {}
        if ord("a") in has and not UNUSUAL_FONT.search(path.name):
            own = "".join(glyph for glyph in GLYPHS if ord(glyph) in has)
            families.setdefault(path.parent, []).append((path, own))
    return list(families.values())


def compose(ink: ImageDraw.ImageDraw, x: float, y: float, glyph: str, path: Path) -> float:
    """From small digits, as a program does for a font that lacks the glyph. Gives its width."""
    top, bottom = unicodedata.normalize("NFKC", glyph).split("⁄")
    is_stacked = random.random() < 0.15
    small = font_of(path, round(SIZE_PX * (0.5 if is_stacked else random.uniform(0.5, 0.7))))
    digit, cap = small.getlength("3"), -font_of(path, SIZE_PX).getbbox("1", anchor="ls")[1]
    high, line = -small.getbbox("3", anchor="ls")[1], random.randint(2, 4)
    if is_stacked:
        ink.text((x + 2, y - cap / 2 - 4), top, 255, small, "ls")
        ink.text((x + 2, y - cap / 2 + 4 + high), bottom, 255, small, "ls")
        ink.line((x, y - cap / 2, x + digit + 4, y - cap / 2), 255, line)
        return digit + 5
    width = 2 * digit + random.uniform(1, 10)
    lean, drop = random.uniform(0.25, 0.45) * cap, random.uniform(0, 3)
    ink.text((x, y - cap + high - drop), top, 255, small, "ls")
    ink.text((x + width - digit, y + drop), bottom, 255, small, "ls")
    ink.line((x + width / 2 - lean, y, x + width / 2 + lean, y - cap), 255, line)
    return width


def draw_ink(fonts: list[list[tuple[Path, str]]], width: int) -> tuple[Image.Image, np.ndarray]:
    """The letters' mask, and the class of each column of pixels."""
    path, own = random.choice(random.choice(fonts))
    mask, classes = Image.new("L", (width, 2 * SIZE_PX)), np.zeros(width, np.int64)
    ink, font, y = ImageDraw.Draw(mask), font_of(path, SIZE_PX), 1.35 * SIZE_PX
    x, case = random.uniform(0, 14), random.choice([str, str, str.upper, str.title])
    while x < width - SIZE_PX:
        if random.random() < 0.3:
            whole = random.choice(["", "", "", "", "1", "1 ", "2", "2 ", "3", "("])
            ink.text((x, y), whole, 255, font, "ls")
            x += font.getlength(whole)
            if x > width - SIZE_PX:
                break
            glyph = random.choices(GLYPHS, (3, 3, 3, 4, 4, 3, 1, 1, 1))[0]
            # Half of the rarer glyphs are borrowed from another font, as a renderer borrows them.
            source = path
            if glyph not in own and random.random() < 0.5:
                source = random.choice([p for each in fonts for p, has in each if glyph in has])
            if (glyph in own or source != path) and random.random() < 0.85:
                ink.text((x, y), glyph, 255, font_of(source, SIZE_PX), "ls")
                advance = font_of(source, SIZE_PX).getlength(glyph)
            else:
                advance = compose(ink, x, y, glyph, path)
            classes[round(x) : round(x + advance)] = 1 + GLYPHS.index(glyph)
            x += advance + random.choice([0, 1, 1, 1]) * font.getlength(" ")
        word = case(random.choice(WORDS)) + " "
        ink.text((x, y), word, 255, font, "ls")
        x += font.getlength(word)
    return mask, classes


def draw_line(fonts: list[list[tuple[Path, str]]]) -> tuple[np.ndarray, np.ndarray]:
    """As the OCR's box cuts it out of a compressed video."""
    height = round(SIZE_PX * random.uniform(0.85, 1.75))
    size = (round(height * WIDTH_PX / LINE_PX * random.uniform(0.8, 1.3)), height)
    mask, classes = draw_ink(fonts, size[0])
    top = round(SIZE_PX - height / 2 + random.gauss(0, 0.06) * height)
    mask = mask.crop((0, top, size[0], top + height))
    level = random.choice([255, 255, 0, random.randint(0, 255)])
    other = (level + random.randint(90, 165)) % 256 if 0 < level < 255 else 255 - level
    style = random.choice(["plain", "plain", "outline", "shadow"])
    base = random.randint(0, 255) if style == "outline" else other + (level - other) * 0.3
    cloud = np.random.normal(base, random.choice([0, 10, 30]), (3, random.randint(2, 12)))
    line = Image.fromarray(cloud.clip(0, 255).astype(np.uint8)).resize(size, Image.BICUBIC)
    if style == "outline":
        line.paste(other, mask=mask.filter(ImageFilter.MaxFilter(random.choice([3, 5, 7]))))
    elif style == "shadow":
        line.paste(other, (2, 2), mask.filter(ImageFilter.BoxBlur(random.uniform(0, 2))))
    line.paste(level, mask=mask)
    shrink, packed = random.uniform(0.33, 1), io.BytesIO()
    line = line.resize((round(size[0] * shrink), round(height * shrink)), Image.BICUBIC)
    line.save(packed, "JPEG", quality=random.randint(35, 95))
    line = Image.open(packed).resize((WIDTH_PX, LINE_PX), Image.BICUBIC)
    columns = (np.arange(0, WIDTH_PX, COLUMN_PX) + COLUMN_PX / 2) * size[0] / WIDTH_PX
    return grey_line(line), classes[columns.astype(int)]


def main(folders: list[Path]) -> None:
    torch.set_num_threads(1)
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(0)
    fonts = find_fonts(folders)
    drawn = zip(*(draw_line(fonts) for _ in range(LINES)), strict=True)
    lines, classes = (torch.from_numpy(np.stack(each)) for each in drawn)
    reader = FractionReader().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, STEPS, pct_start=0.1)
    running = 0.0
    for step in range(1, STEPS + 1):
        chosen = torch.randint(LINES, (BATCH,))
        signs = torch.randint(2, (BATCH, 1, 1, 1)) * 2 - 1  # Light on dark, or dark on light.
        with mixed_precision(torch.device("cpu")):
            logits = reader(lines[chosen, None].float() * signs)
        loss = functional.cross_entropy(logits.float(), classes[chosen])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        running += loss.item() / 500
        if step % 500 == 0:
            print(f"step {step}: loss {running:.4f}", flush=True)
            running = 0.0
    weights = {k: t.half() if t.ndim > 1 else t for k, t in reader.state_dict().items()}
    write_atomically(WEIGHTS_PATH, save({key: t.contiguous() for key, t in weights.items()}))


if __name__ == "__main__":
    main([Path(folder) for folder in sys.argv[1:]])

"""General text recognition, by RapidOCR. Its models come inside its package."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Corners = NDArray[np.float32]
"""(4, 2): clockwise from the top left."""
_DOTS = re.compile(r"\. ?\.|…|[A-Za-z] ?\. ?\d")


@dataclass
class Settings:
    least_score: float = 0.75
    word_gap: float = 0.7
    """Boxes in a row with a smaller gap, in heights, are one line, ..."""
    most_height_ratio: float = 1.6
    """... unless their heights differ by more."""
    fraction_reach: float = 1.0
    """The detector may leave a fraction out, so it is sought this many heights beyond a line."""
    sure_fraction: float = 0.9
    inked_share: float = 0.4
    """Of the strongest edge in a line: a column with less has no letter."""
    narrowest_letter: float = 0.42
    """In heights, with the box's margin. In a narrower piece the OCR makes up a 1."""


SETTINGS = Settings()


class Line(NamedTuple):
    text: str
    """A fraction that is sure is written out, as 1/3. One that stays a glyph, as ½, is not sure."""
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def gaps(self, other: Line) -> tuple[float, float]:
        """Across and down, in heights of the lower line. They are negative where boxes overlap."""
        height = min(self.height, other.height)
        return (
            (max(self.left, other.left) - min(self.right, other.right)) / height,
            (max(self.top, other.top) - min(self.bottom, other.bottom)) / height,
        )

    def is_level_with(self, other: Line) -> bool:
        return self.gaps(other)[1] < -0.5

    def is_in_place_of(self, other: Line) -> bool:
        return self.is_level_with(other) and self.gaps(other)[0] < 0


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Det.limit_side_len": 32,  # By default it enlarges every picture to 736 pixels.
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )


def read_text_lines(picture: Image.Image) -> list[Line]:
    """From top to bottom, in pixels. Text that stands apart in one row is several lines."""
    found = _engine()(picture)
    read = (
        zip(found.txts, found.boxes, found.scores, strict=True)
        if getattr(found, "txts", None)
        else ()
    )
    pieces = [
        (text, corners)
        for text, corners, score in read
        if score >= SETTINGS.least_score or _DOTS.search(text)  # These are read again.
    ]
    joined: list[tuple[str, Corners]] = []
    for text, corners in sorted(pieces, key=lambda piece: piece[1][0, 0]):
        before = (i for i, each in enumerate(joined) if _runs_into(*each, _line(text, corners)))
        if (i := next(before, None)) is None:
            joined.append((text, corners))
        else:
            start = joined[i][1]
            joined[i] = f"{joined[i][0]} {text}", np.array([start[0], *corners[1:3], start[3]])
    lines = [_line(*each) for each in joined]
    lines = [
        line._replace(text=_read_again(picture, line, corners, lines))
        for line, (_, corners) in zip(lines, joined, strict=True)
    ]
    return sorted(lines, key=lambda line: line.top)


def _line(text: str, corners: Corners) -> Line:
    left, top = corners.min(axis=0).tolist()
    return Line(text, left, top, *corners.max(axis=0).tolist())


def _runs_into(text: str, corners: Corners, later: Line) -> bool:
    line = _line(text, corners)
    ratio = max(line.height, later.height) / min(line.height, later.height)
    is_near = line.is_level_with(later) and line.gaps(later)[0] < SETTINGS.word_gap
    return is_near and ratio < SETTINGS.most_height_ratio


def _read_again(picture: Image.Image, line: Line, corners: Corners, lines: list[Line]) -> str:
    """Where the line holds a fraction's glyph or a row of dots, each side is read by itself."""
    from vnutri.networks.fractions import find_fractions  # PyTorch is slow to import.

    along = corners[1] - corners[0]
    width, height = np.linalg.norm([along, corners[3] - corners[0]], axis=1).tolist()
    if width < height / 2:  # It runs down the picture.
        return line.text
    is_crowded = any(
        other is not line
        and line.is_level_with(other)
        and line.gaps(other)[0] < SETTINGS.fraction_reach
        for other in lines
    )
    reach = 0 if is_crowded else SETTINGS.fraction_reach * height
    wider = corners + np.outer([-1, 1, 1, -1], along * reach / width)
    size = round(width + 2 * reach), round(height)
    quad = wider[[0, 3, 2, 1]].ravel().tolist()
    strip = picture.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)
    cuts = [(each.left_px, each.right_px, each) for each in find_fractions(strip)]
    leader = _leader(strip, reach) if _DOTS.search(line.text) else None
    edges = sorted([*cuts, *([(*leader, None)] if leader else [])], key=itemgetter(0))
    if not edges:
        return line.text
    texts, start = [], reach
    for left, right, fraction in edges:
        texts.append(before := _read_part(strip, start, left))
        if fraction:
            # What cannot be read before a fraction may be its whole number.
            is_sure = fraction.probability >= SETTINGS.sure_fraction and before is not None
            texts.append(written_out(fraction.glyph) if is_sure else fraction.glyph)
        start = right
    return " ".join(filter(None, [*texts, _read_part(strip, start, reach + width)]))


def _leader(strip: Image.Image, reach: float) -> tuple[float, float] | None:
    """The dots that lead to an amount in a table: a stretch with no ink at half a letter's height.
    The recogniser garbles the words round them."""
    grey, height = np.asarray(strip.convert("L"), float), strip.height
    ink = np.abs(np.diff(grey[height // 4 : height * 11 // 20])).max(axis=0)
    inked = np.flatnonzero(ink > SETTINGS.inked_share * ink.max())
    inked = inked[(inked > reach) & (inked < strip.width - reach)]
    gaps = np.diff(inked)
    if not len(gaps) or gaps.max() < height:
        return None
    margin = height / 6
    return inked[gaps.argmax()] + margin, inked[gaps.argmax() + 1] - margin


def _read_part(strip: Image.Image, left: float, right: float) -> str | None:
    """None if it cannot be read."""
    if right - left < SETTINGS.narrowest_letter * strip.height:
        return ""
    read = _engine().recognize_txt([np.asarray(strip.crop((left, 0, right, strip.height)))])
    text: str = read.txts[0].strip()
    if re.fullmatch(r"[1lI|]", text):  # With nothing beside it, a 1 is as like a letter.
        return "1"
    return text if read.scores[0] >= SETTINGS.least_score else None


def written_out(glyph: str) -> str:
    return unicodedata.normalize("NFKC", glyph).replace("⁄", "/")

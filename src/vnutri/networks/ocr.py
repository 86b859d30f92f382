"""General text recognition, by RapidOCR. Its models come inside its package."""

from functools import cache
from typing import Any

from PIL import Image

_LEAST_SCORE = 0.75


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.text_score": _LEAST_SCORE,
            "Det.limit_side_len": 32,  # By default it enlarges every picture to 736 pixels.
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )


def read_text_lines(picture: Image.Image) -> list[str]:
    """From top to bottom, with the pieces of one line joined."""
    found = _engine()(picture)
    lines: list[tuple[float, list[tuple[float, str]]]] = []
    for box, text in (
        zip(found.boxes, found.txts, strict=True) if getattr(found, "txts", None) else ()
    ):
        (left, top), (_, bottom) = box.min(axis=0), box.max(axis=0)
        if not lines or abs((top + bottom) / 2 - lines[-1][0]) > (bottom - top) / 3:
            lines.append(((top + bottom) / 2, []))
        lines[-1][1].append((left, text))
    return [" ".join(text for _, text in sorted(pieces)) for _, pieces in lines]

"""What the name of a subtitle file, or the tags of a track, say: whose it is, and what it holds."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

SUBTITLE_SUFFIXES = tuple(".srt .vtt .ass .ssa .sbv .smi .ttml .srv3 .json3".split())
"""The last three are not read, but the user is told so."""
SUBTITLE_FOLDERS = ("subs", "sub", "subtitles")
_ENGLISH = re.compile(r"en|eng|english")
_PARTIAL = re.compile(r"forced|foreign|signs?|songs?|commentary|chapters?")
_SECOND_BEST = re.compile(r"sdh|cc|hi|hoh|orig|auto|automatic|asr|a")
# Tags as short as a language's code that are none. "hi" is as often hearing-impaired as Hindi.
_NO_LANGUAGE = re.compile(r"sdh|cc|hi|hoh|asr|und|mul|mis|unk|sub|srt|vtt|mov|mkv|avi|mts|new|old")


@dataclass(frozen=True)
class Tags:
    is_english: bool
    is_foreign: bool
    is_partial: bool
    """Forced subtitles, signs or a commentary: no transcript."""
    is_second_best: bool
    """Made by a recogniser, or with descriptions of sounds."""

    @classmethod
    def of(cls, language: str, title: str = "") -> Tags:
        """`language` is as in "en-US.sdh". A region, as in "de-en", names no second language."""
        tags = [tag for tag in language.lower().split(".") if tag]
        every = re.findall(r"[a-z]+", f"{language} {title}".lower())
        codes = [found[1] for tag in tags if (found := re.fullmatch(r"([a-z]{2,3})([-_].+)?", tag))]
        is_english = any(map(_ENGLISH.fullmatch, codes or every))
        return cls(
            is_english,
            not is_english and not all(map(_NO_LANGUAGE.fullmatch, codes)),
            any(map(_PARTIAL.fullmatch, every)),
            any(map(_SECOND_BEST.fullmatch, every)),
        )

    @property
    def rank(self) -> tuple[bool, ...]:
        """The best is the least."""
        return self.is_foreign, self.is_partial, self.is_second_best, not self.is_english


def owners(subtitles: Path, video_stems: Collection[str]) -> Iterator[tuple[str, Tags]]:
    """The case-folded stems that the file may be named after. The longest that a video has ends
    them, so that `cook.part2.srt` is not also taken for `cook.mp4`."""
    name = subtitles.stem.casefold()
    for end in (len(name), *(mark.start() for mark in [*re.finditer(r"[._ -]", name)][::-1])):
        stem, rest = name[:end], name[end:]
        if rest[:1] in ("", ".") or _ENGLISH.fullmatch(re.split(r"[\W_]+", f" {rest}")[1]):
            yield stem, Tags.of(rest.lstrip("._ -"))
            if stem in video_stems:
                return

"""What kind of thing a recipe came as. Its content tells, whatever its name."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from vnutri.common.errors import InputError
from vnutri.common.files import decode_text, naming, require_file
from vnutri.common.provenance import FileId
from vnutri.language.lexicon import Lexicon
from vnutri.language.recipes.exports import outline_json, parse_json
from vnutri.language.recipes.outline import Outline, outline_text
from vnutri.language.recipes.written import WrittenRecipe, read_outline

MAX_FILE_BYTES = 50_000_000
"""An export holds the recipe's photo too."""
MAX_TEXT_BYTES = 10_000_000
_MOST_MEMBERS = 200
_JSON = re.compile(r'\{|\[\s*[{"]')
_HEAD_CHARS = 2000
_MARKUP = re.compile(
    r"(?i)^<(?:!--|\?xml|head|body|meta|div|[uo]l|p|h\d|table|article|section)(?![a-z])"
    r"|<(?:!doctype html|html|script)\b"
)
_ARCHIVE = re.compile(r"(?im)^content-type: multipart/related")


def read_recipe(
    given: str | Iterable[str], lexicon: Lexicon, title: str | None = None
) -> WrittenRecipe:
    """A text of any kind that a file may hold, or its lines."""
    text = given if isinstance(given, str) else "\n".join(x.rstrip("\r\n") for x in given)
    if len(text) > MAX_TEXT_BYTES:
        raise _too_large(MAX_TEXT_BYTES)
    return _titled(_outline(text, lexicon, has_title=bool(title)), lexicon, title)


def read_recipe_file(path: Path, lexicon: Lexicon, title: str | None = None) -> WrittenRecipe:
    require_file(path)
    with path.open("rb") as file:
        recipe = read_recipe_stream(file, str(path), lexicon, title)
    return replace(recipe, files=(FileId.of(path),))


def read_recipe_stream(
    stream: BinaryIO, name: str, lexicon: Lexicon, title: str | None = None
) -> WrittenRecipe:
    with naming(name):
        content = _at_most(stream, MAX_FILE_BYTES)
        if content.startswith(b"PK\x03\x04"):
            return _titled(outline_json(_unzipped(content), lexicon), lexicon, title)
        if len(content) > MAX_TEXT_BYTES:
            raise _too_large(MAX_TEXT_BYTES)
        return read_recipe(decode_text(content), lexicon, title)


def _titled(outline: Outline, lexicon: Lexicon, title: str | None) -> WrittenRecipe:
    recipe = read_outline(outline, lexicon)
    return replace(recipe, title=title or recipe.title)


def _outline(text: str, lexicon: Lexicon, *, has_title: bool) -> Outline:
    start = text.lstrip("\ufeff \t\r\n")
    if _JSON.match(start):
        return outline_json(parse_json(start), lexicon)
    is_archive = _ARCHIVE.search(start, endpos=_HEAD_CHARS)
    if is_archive or _MARKUP.search(start, endpos=_HEAD_CHARS):
        from vnutri.language.recipes import pages  # Its libraries are slow to load.

        return pages.outline_page(pages.page_in_archive(start) if is_archive else start, lexicon)
    return outline_text(text.lstrip("\ufeff").splitlines(), lexicon, has_title=has_title)


def _unzipped(content: bytes) -> list[Any]:
    """Mealie zips a recipe's JSON with its photo. Tandoor zips such zips once more."""
    found: list[Any] = []
    waiting, left = [content], MAX_FILE_BYTES
    try:
        for packed in waiting:
            with zipfile.ZipFile(io.BytesIO(packed)) as archive:
                kinds = (".json", ".zip") if packed is content else (".json",)
                names = [n for n in archive.namelist() if n.endswith(kinds) and "__MACOSX" not in n]
                if len(names) > _MOST_MEMBERS:
                    raise InputError(f"the zip holds {len(names)} files; export one recipe")
                for name in names:
                    with archive.open(name) as member:
                        left -= len(inner := member.read(left + 1))
                    if left < 0:
                        raise _too_large(MAX_FILE_BYTES)
                    if name.endswith(".zip"):
                        waiting.append(inner)
                    else:
                        found.append(parse_json(decode_text(inner)))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"the zip cannot be opened ({error})") from error
    if not found:
        raise InputError("not an export of Mealie or Tandoor; save the recipe as plain text")
    return found


def _at_most(stream: BinaryIO, most: int) -> bytes:
    if len(content := stream.read(most + 1)) > most:
        raise _too_large(most)
    return content


def _too_large(most: int) -> InputError:
    return InputError(f"larger than the limit of {most / 1e6:g} MB")

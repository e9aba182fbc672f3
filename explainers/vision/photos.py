"""Reading photos by name: a path or "photo:DIGEST", perhaps followed by "#hide=left,top,right,bottom;…"."""

import hashlib
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from explainers.errors import BadInput, TooLarge
from explainers.results import Box

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 40 * 2**20
MAX_PIXELS = 80_000_000
MAX_HIDDEN = 30
LONGEST_SIDE = 1024  # twice what the models see
GREY = (128, 128, 128)
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
STORED = re.compile(r"photo:([0-9a-f]{64})")


class Name(NamedTuple):
    source: str
    hidden: tuple[Box, ...] = ()

    @classmethod
    def read(cls, value: object) -> "Name":
        source, marked, listed = str(value).partition("#hide=")
        if listed.count(";") >= MAX_HIDDEN:
            raise TooLarge(f"At most {MAX_HIDDEN} regions of a photo can be hidden.")
        return cls(source, tuple(map(_box, listed.split(";"))) if marked else ())

    @property
    def digest(self) -> str | None:
        return match[1] if (match := STORED.fullmatch(self.source)) else None

    def hiding(self, boxes: Iterable[Box]) -> str:
        listed = dict.fromkeys(",".join(f"{round(edge, 3):g}" for edge in box) for box in [*self.hidden, *boxes])
        return f"{self.source}#hide={';'.join(listed)}" if listed else self.source


def _box(text: str) -> Box:
    try:
        left, top, right, bottom = map(float, text.split(","))
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return left, top, right, bottom
    except ValueError:
        pass
    raise BadInput("A region to hide is left,top,right,bottom, each from 0 to 1.")


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def overlap(a: Box, b: Box) -> float:
    return area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"The photo is larger than the limit of {MAX_BYTES // 2**20} MB.")


def decoded(data: bytes) -> "Image":
    """Upright, in sRGB on white, no larger than needed, and without any metadata."""
    import pillow_heif
    from PIL import Image, ImageOps

    check_size(len(data))
    pillow_heif.register_heif_opener()
    too_many = TooLarge(f"The photo has more than the limit of {MAX_PIXELS // 10**6} megapixels.")
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_many
        image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))  # a JPEG decodes faster at a fraction of its size
        profile, image = image.info.get("icc_profile"), ImageOps.exif_transpose(image)
        if image.mode.startswith("I"):  # 16 bits, which converting would clip
            image = image.convert("I").point(lambda value: value / 257).convert("L")
        if image.has_transparency_data or image.mode not in ("RGB", "CMYK"):
            image = image.convert("RGBA")
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
        flat = Image.new("RGB", image.size, "white")
        flat.paste(_in_srgb(image, profile), mask=image if image.mode == "RGBA" else None)
    except Image.DecompressionBombError:
        raise too_many from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise BadInput(
            "That is not a photo I can read. I take JPEG, PNG, HEIC, WebP, AVIF, GIF, BMP and TIFF."
        ) from None
    return flat


def _in_srgb(image: "Image", profile: bytes | None) -> "Image":
    from PIL import ImageCms

    try:
        srgb = ImageCms.createProfile("sRGB")
        converted = profile and ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
    except ImageCms.PyCMSError:  # a profile for other channels than the photo has
        converted = None
    return converted or image.convert("RGB")


def encoded(image: "Image") -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=95, subsampling=0)
    return file.getvalue()


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def pixels(box: Box, image: "Image") -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(edge * size) for edge, size in zip(box, image.size * 2, strict=True))
    return left, top, right, bottom


def covered(image: "Image", boxes: Iterable[Box]) -> "Image":
    image = image.copy()
    for box in boxes:
        image.paste(GREY, pixels(box, image))
    return image


@dataclass(frozen=True)
class Photo:
    """Equal when the pixels are, so that what is worked out from them can be kept."""

    key: object
    image: "Image" = field(compare=False)


class Album:
    """Photos by their paths. With `fetch`, from a digest to its bytes, only stored photos, and `trusted` files."""

    def __init__(self, fetch: Callable[[str], bytes] | None = None) -> None:
        self._fetch = fetch
        self.trusted: set[str] = set()
        self._whole = lru_cache(16)(self._read)

    def open(self, value: object) -> Photo:
        name = Name.read(value)
        is_file = not self._fetch or name.source in self.trusted
        if not (is_file or name.digest):
            raise BadInput("Upload the photo; I don't open paths or addresses.")
        try:
            key = (name.source, Path(name.source).expanduser().stat().st_mtime_ns if is_file else None)
            return Photo((key, name.hidden), covered(self._whole(*key), name.hidden))
        except (OSError, ValueError) as error:
            raise BadInput(f"Cannot read the photo {name.source[:200]}: {getattr(error, 'strerror', error)}.") from None

    def _read(self, source: str, modified: int | None) -> "Image":
        stored = self._fetch(source.removeprefix("photo:")) if self._fetch and modified is None else None
        return decoded(stored or read_file(Path(source)))


def read_file(path: Path) -> bytes:
    with path.expanduser().open("rb") as file:
        return file.read(MAX_BYTES + 1)

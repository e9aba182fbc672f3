"""A photo with its regions drawn on it, for a channel that cannot lay them over it."""

from PIL import ImageDraw

from actions.replies import Picture
from explainers.vision.photos import Name, covered, decoded, encoded, pixels

_MARK = "#f59e0b"


def drawn(block: Picture, jpeg: bytes) -> bytes:
    image = covered(decoded(jpeg), Name.read(block.photo).hidden)
    pen, size = ImageDraw.Draw(image), max(max(image.size) // 32, 10)
    for number, region in reversed(list(enumerate(block.regions, 1))):
        left, top, *_ = box = pixels(region.box, image)
        pen.rectangle(box, outline=_MARK, width=max(size // 6, 2))
        label = f" {number} {region.name or ''} "
        pen.rectangle(pen.textbbox((left, top), label + "g", font_size=size), fill=_MARK)
        pen.text((left, top), label, fill="black", font_size=size)
    return encoded(image)

"""Pictures for tests."""

import io

from PIL import Image, ImageDraw


def disc(colour="red"):
    """A disc in the top left of a white sheet."""
    image = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(image).ellipse((30, 20, 150, 140), fill=colour)
    return image


def saved(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()

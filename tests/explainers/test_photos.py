"""Reading photos, and the questions that need no vision-language model. Those that do are in whole conversations."""

import io
import struct
import zlib

import pillow_heif
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms

from explainers import ChangeRequest, Explainer
from explainers.datasets import read_rows
from explainers.errors import BadInput, TooLarge
from explainers.vision.photos import Album, Name, area, decoded, encoded, overlap
from explainers.vision.things import kinds_in, things_named
from tests.drawing import disc, saved

pillow_heif.register_heif_opener()
DISC = (30 / 400, 20 / 300, 150 / 400, 140 / 300)


def phone_photo(format):
    """Stored on its side, with the turn and a place in its metadata."""
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "SecretPhone"
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)
    return saved(disc().transpose(Image.Transpose.ROTATE_90), format, exif=exif.tobytes())


def see_through():
    image = Image.new("RGBA", (400, 300), (0, 0, 0, 0))
    image.paste("red", (30, 20, 150, 140))
    return image


@pytest.mark.parametrize(
    "make",
    [
        *(lambda format=format: phone_photo(format) for format in ("JPEG", "HEIF", "WEBP", "PNG")),
        lambda: saved(disc().convert("CMYK"), "JPEG"),
        lambda: saved(disc(), "JPEG", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()),
        lambda: saved(disc(), "JPEG", icc_profile=b"not a profile"),
        lambda: saved(see_through()),
        lambda: saved(see_through(), "GIF"),
        lambda: saved(disc().resize((8000, 6000), Image.Resampling.NEAREST), "JPEG"),
    ],
)
def test_any_photo_comes_out_upright_on_white_and_without_metadata(make):
    stored = encoded(decoded(make()))
    image = Image.open(io.BytesIO(stored))
    assert image.size in [(400, 300), (1024, 768)]
    red, white = (image.getpixel((x * image.width, y * image.height)) for x, y in [(0.22, 0.27), (0.8, 0.8)])
    assert red[0] > 220 and max(red[1:]) < 60 and min(white) > 240
    assert not image.getexif() and b"SecretPhone" not in stored


def test_anything_else_is_refused():
    header = b"IHDR" + struct.pack(">IIBBBBB", 30_000, 30_000, 8, 2, 0, 0, 0)
    bomb = saved(disc())[:12] + header + struct.pack(">I", zlib.crc32(header)) + saved(disc())[33:]
    with pytest.raises(TooLarge, match="megapixels"):
        decoded(bomb)
    for data in (b"", b"<svg/>", saved(disc(), "PDF"), saved(disc(), "JPEG")[:900]):
        with pytest.raises(BadInput, match="not a photo"):
            decoded(data)


def test_a_server_opens_no_path(tmp_path):
    disc().save(path := tmp_path / "disc.png")
    assert Album().open(f"{path}#hide=0,0,0.5,0.5").image.getpixel((90, 80)) == (128, 128, 128)
    with pytest.raises(BadInput, match="Upload"):
        Album(lambda digest: b"").open(path)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(*[st.integers(0, 499)] * 2, *[st.integers(500, 1000)] * 2), max_size=5, unique=True))
def test_a_name_keeps_its_hidden_boxes(edges):
    boxes = tuple(tuple(edge / 1000 for edge in box) for box in edges)
    assert Name.read(Name("a#b.png").hiding(boxes)) == Name("a#b.png", boxes)


def test_things_are_known_by_their_usual_words():
    text = "Two women in orange shirts eat hot dogs at a bus stop. There is no cat."
    assert set(things_named(text)) == {"person", "hot dog"}
    assert kinds_in(text)["cat"] == "cat"


@pytest.fixture(scope="module")
def redness(tmp_path_factory):
    """A one-layer image classifier, set by hand to answer "red" if any of the picture is."""
    folder = tmp_path_factory.mktemp("classifier")
    sizes = {"embedding_size": 1, "hidden_sizes": [1], "depths": [1], "layer_type": "basic"}
    network = transformers.ResNetForImageClassification(
        transformers.ResNetConfig(id2label={0: "plain", 1: "red"}, **sizes)
    )
    with torch.no_grad():
        for layer in network.modules():
            if isinstance(layer, torch.nn.Conv2d):
                layer.weight.zero_()
        network.resnet.embedder.embedder.convolution.weight[0, :2, 3, 3] = torch.tensor([1.0, -1.0])
        network.classifier[1].weight[:], network.classifier[1].bias[:] = torch.tensor([[0], [15]]), torch.tensor([1, 0])
    network.save_pretrained(folder)
    transformers.ConvNextImageProcessorPil(size={"shortest_edge": 384}).save_pretrained(folder)
    return str(folder)


def test_an_image_classifier_is_explained_by_the_region_that_it_needs(redness, tmp_path):
    disc().save(tmp_path / "disc.png")
    (tmp_path / "rows.csv").write_text("Image\ndisc.png\n")
    explainer = Explainer(model=redness)
    [row] = read_rows(tmp_path / "rows.csv", explainer.task)
    why = explainer.why(row.input)
    assert (why.fact, why.without.label) == ("red", "plain")
    assert overlap(why.regions[0].box, DISC) > 0.7 * area(DISC)
    change = explainer.change(row.input)
    [box] = Name.read(change.edit.input["image"]).hidden
    assert change.edit.prediction == explainer.predict(change.edit.input)
    assert change.foil == "plain" and area(box) <= 0.16 + 1e-9
    assert explainer.change(row.input, ChangeRequest(steps=1)).cut_short

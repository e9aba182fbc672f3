"""The objects in a photo, by DETR (Carion et al. 2020)."""

from functools import lru_cache

import transformers

from explainers.control import Control
from explainers.models.hub import pretrained
from explainers.models.loading import load, load_image_processor, once
from explainers.results import Region
from explainers.vision.photos import Photo, area, overlap

DETECTOR = "facebook/detr-resnet-50"
SURE, POSSIBLE = 0.9, 0.6
_SIZE = {"shortest_edge": 480, "longest_edge": 800}
# The checkpoint names its ResNet as timm does. That library needs torchvision, and transformers has the same network.
_BLOCK, _THEIRS = r"backbone\.conv_encoder\.model\.", "backbone.model."
_PARTS = {"conv": "convolution", "bn": "normalization"}
_RENAMED = {rf"{_BLOCK}{old}1\.": f"{_THEIRS}embedder.embedder.{new}." for old, new in _PARTS.items()} | {
    rf"{_BLOCK}layer{stage + 1}\.(\d+)\.{old}\.": rf"{_THEIRS}encoder.stages.{stage}.layers.\1.{new}."
    for stage in range(4)
    for at, (short, part) in enumerate(_PARTS.items())
    for old, new in [
        (rf"downsample\.{at}", f"shortcut.{part}"),
        *((f"{short}{n + 1}", f"layer.{n}.{part}") for n in range(3)),
    ]
}


class Detector:
    def __init__(self, device: str, control: Control) -> None:
        described = pretrained(transformers.PretrainedConfig.get_config_dict, DETECTOR)[0]
        backbone = transformers.AutoConfig.for_model("resnet", out_features=["stage4"])
        config = transformers.DetrConfig(id2label=described["id2label"], backbone_config=backbone)
        self.model = load(
            DETECTOR, transformers.DetrForObjectDetection, device, control, config=config, key_mapping=_RENAMED
        )
        self._images = load_image_processor(DETECTOR, size=_SIZE)
        self.possible = lru_cache(32)(self._detect)

    def sure(self, photo: Photo) -> list[Region]:
        return [found for found in self.possible(photo) if found.weight >= SURE]

    def _detect(self, photo: Photo) -> list[Region]:
        """Largest first."""
        width, height = photo.image.size
        image = photo.image.resize((max(width, height // 4), max(height, width // 4)))  # a sliver would vanish
        with self.model.use() as network:
            seen = network(**self._images(image, return_tensors="pt").to(self.model.device))
        (found,) = self._images.post_process_object_detection(seen, POSSIBLE)
        kept: list[Region] = []
        columns = (found["scores"].tolist(), found["labels"].tolist(), found["boxes"].clamp(0, 1).tolist())
        for score, label, edges in sorted(zip(*columns, strict=True), reverse=True):
            box = tuple(round(edge, 3) for edge in edges)
            new = Region(box=box, name=self.model.config.id2label[label], weight=round(score, 2))
            twice = any(new.name == old.name and overlap(new.box, old.box) > 0.8 * area(new.box) for old in kept)
            kept += [new] if area(new.box) and not twice else []
        return sorted(kept, key=lambda region: -area(region.box))


def load_detector(device: str, control: Control) -> Detector:
    return once((Detector, device), lambda: Detector(device, control))

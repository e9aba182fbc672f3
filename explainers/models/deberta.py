"""DeBERTa projects 512 relative positions in every layer. A short text uses few, and gets the same result."""

import threading
from typing import Any

from torch import nn

_this_pass = threading.local()


def skip_unused_distances(network: nn.Module) -> None:
    for module in network.modules():
        if hasattr(module, "pos_ebd_size"):
            # Per thread, since several pass through one network at once.
            span = property(lambda _: _this_pass.span)
            module.__class__ = type(type(module).__name__, (type(module),), {"pos_ebd_size": span})
            module.register_forward_pre_hook(_trim, with_kwargs=True)


def _trim(_: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    table = kwargs["rel_embeddings"]
    middle = len(table) // 2
    _this_pass.span = span = min(args[0].shape[1], middle)
    kwargs["rel_embeddings"] = table[middle - span : middle + span]

"""This machine, in words."""

import os
import platform


def machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"

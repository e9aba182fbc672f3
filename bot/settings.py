"""Every setting. A flag overrides the ASKWHY_* variable of the same name."""

from argparse import Namespace
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import Field, IPvAnyNetwork, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from explainers.errors import BadInput
from explainers.results import ChangeRequest, EditMethod

_PACKAGE = Path(__file__).parent
# The wheel carries the Rasa project inside this package; a checkout has it at the top.
_PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parent

CommaSeparated = Annotated[list[str], NoDecode]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASKWHY_", env_ignore_empty=True, frozen=True)

    home: Path = platformdirs.user_data_path("askwhy")
    cache: Path = platformdirs.user_cache_path("askwhy")
    project: Path = _PROJECT
    database: SecretStr | None = None

    task: str | None = None
    model: str | None = None
    device: str | None = None
    memory_gb: float | None = Field(default=None, gt=0)  # read by the explainers themselves
    ray_address: str | None = None
    edit_method: EditMethod = "fast"
    edit_seconds: float = Field(default=30, gt=0)
    seed: int = 0

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    allowed_origins: CommaSeparated = []
    allowed_hosts: CommaSeparated = []
    proxies: Annotated[list[IPvAnyNetwork], NoDecode] = []
    rate_limit: int = Field(default=600, gt=0)
    admin_token: SecretStr | None = Field(default=None, min_length=16)

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"

    @field_validator("allowed_origins", "allowed_hosts", "proxies", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return value.lower().replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("allowed_origins")
    @classmethod
    def _are_origins(cls, values: list[str]) -> list[str]:
        for value in values:
            parts = urlsplit(value)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or "*" in value:
                raise ValueError(f"“{value}” is not an origin such as https://example.org")
        return [value.rstrip("/") for value in values]

    @field_validator("home", "cache", "project")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @classmethod
    def from_flags(cls, flags: Namespace) -> Self:
        given = {name: value for name, value in vars(flags).items() if name in cls.model_fields and value is not None}
        try:
            return cls(**given)
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            source = f"--{name.replace('_', '-')}" if name in given else f"ASKWHY_{name.upper()}"
            raise BadInput(f"{source}: {first['msg'].removeprefix('Value error, ')}.") from None

    @property
    def change_defaults(self) -> ChangeRequest:
        return ChangeRequest(method=self.edit_method, seconds=self.edit_seconds, seed=self.seed)

"""Photos that people upload to Slack."""

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient
from yarl import URL

from bot.slack.blocks import Json
from explainers.errors import BadInput
from explainers.vision.photos import check_size

_HOSTS = {URL("https://files.slack.com"), URL("https://files.slack-gov.com")}


def is_photo(file: Json) -> bool:
    return str(file.get("mimetype")).startswith("image/") or file.get("filetype") in ("heic", "heif")


async def download(client: AsyncWebClient, file: Json) -> bytes:
    """The token goes to Slack's own host only: a shared file can be a link to anywhere."""
    check_size(file.get("size") or 0)
    address = URL(file.get("url_private_download") or file.get("url_private") or "")
    if (
        file.get("is_external")
        or not address.absolute
        or address.origin() not in {*_HOSTS, URL(client.base_url).origin()}
    ):
        raise BadInput("I only open photos that are uploaded to Slack itself.")
    data, options = bytearray(), {"Authorization": f"Bearer {client.token}"}
    try:
        async with aiohttp.request(
            "GET", address, headers=options, allow_redirects=False, timeout=aiohttp.ClientTimeout(60)
        ) as response:
            if response.status != 200 or response.content_type == "text/html":
                raise BadInput("Slack would not give me that photo; the app needs the files:read permission.")
            async for chunk in response.content.iter_any():
                data += chunk
                check_size(len(data))
    except (aiohttp.ClientError, TimeoutError):
        raise BadInput("I could not fetch that photo from Slack; please send it again.") from None
    return bytes(data)

"""Connecting Bolt to Slack: by Socket Mode with an app token, and by the Events API with a signing secret."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp
from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient

from bot.engine.engine import Engine
from bot.errors import Unavailable
from bot.settings import Settings
from bot.slack.delivery import Courier, reason
from bot.slack.listeners import Listeners
from explainers.errors import BadInput


class Slack:
    def __init__(self, settings: Settings, engine: Engine) -> None:
        secrets = (settings.slack_bot_token, settings.slack_app_token, settings.slack_signing_secret)
        token, self._app_token, self._signing_secret = (
            secret.get_secret_value() if secret else "" for secret in secrets
        )
        if not token or not (self._app_token or self._signing_secret):
            raise BadInput(
                "Slack needs ASKWHY_SLACK_BOT_TOKEN, with ASKWHY_SLACK_APP_TOKEN or ASKWHY_SLACK_SIGNING_SECRET."
            )
        self._engine = engine
        self._client = AsyncWebClient(token, base_url=settings.slack_api_url)
        self._client.retry_handlers.append(AsyncRateLimitErrorRetryHandler(max_retry_count=5))
        self._app: AsyncApp | None = None

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            courier = Courier(self._engine, self._client)
            stack.push_async_callback(courier.close)
            try:
                app = await self._build_app(courier)
                stack.callback(asyncio.create_task(courier.adopt()).cancel)
                self._app = app
                if self._app_token:
                    socket = AsyncSocketModeHandler(app, self._app_token, web_client=self._client)
                    stack.push_async_callback(socket.close_async)
                    # Bolt would try a wrong token for ever.
                    socket.client.wss_uri = (await self._client.apps_connections_open(app_token=self._app_token))["url"]
                    await socket.connect_async()
            except (SlackApiError, aiohttp.ClientError, TimeoutError) as error:
                raise BadInput(f"Could not sign in to Slack ({reason(error)}); check its tokens.") from None
            yield

    async def events(self, request: web.Request) -> web.Response:
        if not self._signing_secret:
            raise web.HTTPNotFound
        if self._app is None:
            raise Unavailable("askwhy is starting.")
        try:
            return await to_aiohttp_response(await self._app.async_dispatch(await to_bolt_request(request)))
        except (ValueError, AttributeError, TypeError):  # Bolt reads the body before it checks the signature
            raise BadInput("This is not a request from Slack.") from None

    async def _build_app(self, courier: Courier) -> AsyncApp:
        bot = await self._client.auth_test()

        async def authorize() -> AuthorizeResult:  # Bolt's own would ask Slack again while an event waits
            return AuthorizeResult.from_auth_test_response(bot_token=self._client.token, auth_test_response=bot)

        app = AsyncApp(
            name="askwhy",
            signing_secret=self._signing_secret,
            authorize=authorize,
            process_before_response=True,  # a message is in the log before Slack hears that it has arrived
        )
        Listeners(self._engine, self._client, courier, bot["user_id"]).register(app)
        return app

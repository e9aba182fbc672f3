"""`askwhy serve`: the engine with its channels on one port."""

import asyncio
import os
import signal
import sys
from contextlib import AsyncExitStack, closing, suppress

from aiohttp import web
from yarl import URL

from bot import monitoring
from bot.engine.engine import Engine
from bot.render.terminal import StatusLine
from bot.settings import Settings
from bot.store.database import Database
from bot.store.log import Log
from bot.web import page
from bot.web.api import Api
from bot.web.guards import MAX_BODY_BYTES, SLACK_EVENTS, Guards
from bot.web.rates import RateLimit
from bot.web.research import ResearchPage
from explainers.errors import BadInput

# A model's pass needs the interpreter hundreds of times, and by default may wait 5 ms for it each time.
_SECONDS_A_THREAD_KEEPS_PYTHON = 0.0003


async def serve(settings: Settings) -> None:
    """Runs until SIGINT or SIGTERM."""
    monitoring.log_as_json()
    sys.setswitchinterval(_SECONDS_A_THREAD_KEEPS_PYTHON)
    serving = asyncio.current_task()
    assert serving
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, serving.cancel)
    with suppress(asyncio.CancelledError):
        async with AsyncExitStack() as stack:
            engine = Engine(settings, Log(stack.enter_context(closing(Database.open(settings)))))
            app, slack = _application(settings, engine), None
            if settings.slack_bot_token or settings.slack_app_token or settings.slack_signing_secret:
                from bot.slack.connection import Slack  # slow to import

                slack = Slack(settings, engine)
                app.router.add_post(SLACK_EVENTS, slack.events)
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            address = await _listen(runner, settings)
            if slack:
                await stack.enter_async_context(slack.connected())
            await stack.enter_async_context(engine)  # it stops first, so that those who wait are told
            print(f"askwhy is at {address}", flush=True)
            with StatusLine() as status:
                async for progress in engine.starting():
                    status.show(progress.doing, progress.share)
            print("Ready.", file=sys.stderr)
            await engine.until_failure()


def _application(settings: Settings, engine: Engine) -> web.Application:
    guards = Guards(settings)
    app = web.Application(middlewares=[guards.admit], client_max_size=MAX_BODY_BYTES)
    app.on_response_prepare.append(guards.add_headers)
    app.add_routes([*Api(engine, RateLimit(settings.rate_limit, settings.proxies)).routes(), *page.routes()])
    if settings.admin_token:
        app.add_routes(ResearchPage(engine.log, settings.admin_token.get_secret_value()).routes())
    return app


async def _listen(runner: web.AppRunner, settings: Settings) -> URL:
    try:
        await web.TCPSite(runner, settings.host, settings.port, backlog=1024).start()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        where = f"{settings.host} port {settings.port}"
        raise BadInput(f"Cannot listen on {where} ({reason}); choose another with --port or --host.") from None
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    return URL.build(scheme="http", host=host, port=runner.addresses[0][1], path="/")

"""Pages without scripts, from templates that escape everything."""

from typing import Any

import jinja2

from bot.render import pieces, text

POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'"

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("bot.research"), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
)
_templates.globals.update(pieces=pieces, as_said=text.as_said, generated=text.GENERATED, policy=POLICY)


def render_page(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)

"""An audit as one page that needs no other file."""

from actions.findings import points
from actions.phrasing import diffs
from bot.research.pages import render_page
from explainers.audit.results import Audit, Probe
from explainers.editing.search import EditedField


def audit_page(audit: Audit) -> str:
    def changes(probe: Probe) -> object:
        return diffs(probe.input, EditedField(probe.input, probe.field).input_with(probe.edited or ""))

    widest = max((finding.trial.interval[1] for finding in audit.findings), default=1)
    most = max((finding.removed + finding.inserted for finding in audit.findings), default=1)
    return render_page("audit.html", audit=audit, changes=changes, points=points, widest=widest, most=most)

"""The buttons of a claim's research."""

from dataclasses import replace

from flask.typing import ResponseReturnValue

from claimdesk.errors import BadInput
from claimdesk_dashboard.context import desk, transaction, wake
from claimdesk_dashboard.views import claim_form
from claimdesk_dashboard.views.claim import back_to, buttons
from claimdesk_dashboard.views.claim_form import origin, typed
from claimdesk_db.desk import drafts
from claimdesk_db.desk.drafts import Part
from claimdesk_db.jobs.queues import NetworkQueue
from claimdesk_db.research import requests

MACHINES_MARK = "[Drafted by a language model]"

pages = buttons("research")


@pages.post("/research")
def ask(id: int) -> ResponseReturnValue:
    if not desk().settings.research:
        raise BadInput("Research is off at this desk. Its operator turns it on with CLAIMDESK_RESEARCH.")
    with transaction() as connection:
        requests.ask(connection, [id])
    wake(NetworkQueue.RESEARCH)
    return back_to(id, _anchor="research")


@pages.post("/research/rationale")
def take_rationale(id: int) -> ResponseReturnValue:
    """It goes below whatever the person has written, and keeps its mark until they take that off."""
    draft = claim_form.review()
    rationale = f"{draft.rationale}\n\n{MACHINES_MARK} {typed('proposal')}".strip()
    with transaction() as connection:
        drafts.keep(connection, origin(id, Part.REVIEW), replace(draft, rationale=rationale).as_content())
    return back_to(id, _anchor="your-review")


@pages.post("/research/wording")
def take_wording(id: int) -> ResponseReturnValue:
    """It only fills the field. The claim is reworded when the person accepts it there."""
    own_page = replace(origin(id, Part.WORDING), page=f"{typed('page')}-proposal", shown="")  # so it replaces no draft
    with transaction() as connection:
        drafts.keep(connection, own_page, {"wording": typed("proposal")})
    return back_to(id, _anchor="wording")

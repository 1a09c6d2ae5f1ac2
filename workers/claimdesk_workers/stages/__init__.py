"""The work of each stage."""

from collections.abc import Callable

from claimdesk_db.database import Database
from claimdesk_db.jobs.queues import Stage
from claimdesk_workers.models import Models
from claimdesk_workers.stages.detection import DetectionWork
from claimdesk_workers.stages.matching import MatchingWork
from claimdesk_workers.stages.verification import VerificationWork
from claimdesk_workers.work import Work

WORK: dict[Stage, Callable[[Models, Database], Work]] = {
    Stage.DETECTION: DetectionWork,
    Stage.VERIFICATION: VerificationWork,
    Stage.MATCHING: MatchingWork,
}

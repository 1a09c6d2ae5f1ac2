"""Where the stages get their models. Tests and benchmarks pass in a subclass."""

from claimdesk.detect.detector import Detector
from claimdesk.inference.runtime import Runtime
from claimdesk.match.embedding import shared_space
from claimdesk.match.stories import judge_on_demand
from claimdesk.records.verdicts import EngineName
from claimdesk.settings import Settings
from claimdesk.verifier import Verifier
from claimdesk.verify.engines import model_version
from claimdesk_db.database import Database
from claimdesk_workers.matching import Matcher
from claimdesk_workers.placing import Placer


class Models:
    """Nothing is loaded until a stage asks for it."""

    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        self.settings = settings
        self.runtime = runtime

    def budget(self, on_cpu: int, on_gpu: int) -> int:
        """A GPU needs larger batches to be kept busy."""
        return on_cpu if self.runtime.device == "cpu" else on_gpu

    def detector(self) -> Detector:
        return Detector(self.settings, self.runtime)

    def verifier_version(self, engine: EngineName) -> str:
        return model_version(self._with(engine))

    def verifier(self, engine: EngineName) -> Verifier:
        return Verifier(self._with(engine), self.runtime)

    def matcher(self, database: Database) -> Matcher:
        return Matcher(self.runtime, database, self.settings.languages)

    def placer(self, database: Database) -> Placer:
        return Placer(shared_space(self.settings.languages), judge_on_demand(self.runtime), database)

    def _with(self, engine: EngineName) -> Settings:
        return self.settings.model_copy(update={"engine": engine})

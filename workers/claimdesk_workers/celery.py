"""The Celery app. Its one task is a wake-up: the jobs themselves are in Postgres."""

import logging
import sys
import threading
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from billiard.process import current_process
from celery import Celery, current_app, signals
from celery.concurrency.thread import TaskPool as ThreadPool
from celery.utils.text import str_to_list

from claimdesk import logs
from claimdesk.errors import ClaimdeskError, ServiceMissing
from claimdesk.inference.devices import working_gpus_apart
from claimdesk.inference.tuning import tune_process
from claimdesk.settings import load_settings
from claimdesk_db.jobs.queues import QUEUES, NetworkQueue, Stage
from claimdesk_db.jobs.wakeups import TASK, broker_url
from claimdesk_db.services import Services
from claimdesk_workers.drain import MAX_BATCH_SECONDS
from claimdesk_workers.gpus import pool_size
from claimdesk_workers.network import NetworkProcess

if TYPE_CHECKING:
    from claimdesk.inference.server import ModelServer
    from claimdesk_workers.process import WorkerProcess

# Celery's setting `claimdesk_models` may name another class, and `claimdesk_gpus` may list torch's devices.
REAL_MODELS = "claimdesk_workers.models:Models"
BROKER_TIMEOUT_SECONDS = 10
# Celery's own limit is 4 seconds, which a busy host needs just to import the libraries.
START_SECONDS = 120


def configuration() -> dict[str, Any]:
    try:
        if not (redis_url := Services.find(load_settings()).redis_url):
            raise ServiceMissing("No Redis is running. Start one with `claimdesk up`, or set CLAIMDESK_REDIS_URL.")
        broker = broker_url(redis_url)
    except ClaimdeskError as error:
        sys.exit(str(error))
    return {
        "broker_url": broker,
        "broker_connection_max_retries": None,
        "broker_connection_retry_on_startup": True,
        "broker_transport_options": {"socket_timeout": BROKER_TIMEOUT_SECONDS},
        "task_queues": {stage.value: {} for stage in Stage},
        "task_default_queue": Stage.DETECTION.value,
        "task_ignore_result": True,
        "task_time_limit": MAX_BATCH_SECONDS,
        # Together these keep a busy worker from holding a wake-up that an idle one could take.
        "task_acks_late": True,
        "worker_prefetch_multiplier": 1,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        # A forked process shares its parent's memory. That is not safe on macOS.
        "worker_pool_start_method": "fork" if sys.platform == "linux" else "spawn",
        "worker_proc_alive_timeout": START_SECONDS,
        "worker_enable_remote_control": False,
    }


app = Celery("claimdesk")
app.add_defaults(configuration)

_process: "WorkerProcess | NetworkProcess | None" = None
_starting = threading.Lock()
_servers: "list[ModelServer]" = []


def _this_process() -> "WorkerProcess | NetworkProcess":
    global _process
    with _starting:
        if _process is None:
            _process = _new_process(current_app.conf.claimdesk_queues)
            _process.start()
        return _process


def _new_process(names: list[str]) -> "WorkerProcess | NetworkProcess":
    if not (stages := [stage for stage in Stage if stage in names]):
        return NetworkProcess.of(NetworkQueue(names[0]), load_settings())

    from claimdesk_workers.process import WorkerProcess  # no other process has a use for the models' libraries

    servers, index = current_app.conf.claimdesk_servers, getattr(current_process(), "index", 0)
    models_class = resolve_name(current_app.conf.get("claimdesk_models", REAL_MODELS))
    return WorkerProcess(load_settings(), stages, servers[index % len(servers)] if servers else None, models_class)


@app.task(name=TASK)
def drain(stage: str) -> None:
    if isinstance(process := _this_process(), NetworkProcess):
        process.wake()
    else:
        process.drain(Stage(stage))


@signals.celeryd_init.connect
def _tune(**_: Any) -> None:
    tune_process()


@signals.celeryd_init.connect
def _size_pool(conf: Any, options: dict[str, Any], **_: Any) -> None:
    """On a CPU, one process with threads shares a single copy of the models. `--concurrency` overrides this."""
    settings = load_settings()
    runs_models = not set(str_to_list(options.get("queues")) or ()).intersection(NetworkQueue)
    try:
        conf.claimdesk_gpus = (conf.get("claimdesk_gpus") or working_gpus_apart(settings.device)) if runs_models else []
    except ClaimdeskError as error:
        sys.exit(str(error))
    conf.worker_concurrency = pool_size(len(conf.claimdesk_gpus), settings) if conf.claimdesk_gpus else 1


@signals.celeryd_after_setup.connect
def _set_up(instance: Any, conf: Any, **_: Any) -> None:
    """The pool's processes get what this adds to the configuration."""
    conf.claimdesk_queues = _chosen_queues(instance.app.amqp.queues)
    if conf.claimdesk_gpus:
        from claimdesk.inference.server import ModelServer  # a worker on a CPU has no use for it

        _servers.extend(map(ModelServer, conf.claimdesk_gpus))
    conf.claimdesk_servers = [server.address for server in _servers]
    if instance.pool_cls is ThreadPool:  # which starts no process
        _start()


def _chosen_queues(queues: Any) -> list[str]:
    if unknown := queues.consume_from.keys() - QUEUES.keys():
        sys.exit(f"There is no queue {unknown.pop()}. There are: {', '.join(QUEUES)}.")
    if len(queues.consume_from) > 1 and (apart := queues.consume_from.keys() & set(NetworkQueue)):
        sys.exit(f"The queue {apart.pop()} waits on the network, so it needs a worker of its own.")
    if Stage.VERIFICATION in queues.consume_from and not load_settings().separate_matching:
        queues.select_add(Stage.MATCHING.value)
    return list(queues.consume_from)


@signals.after_setup_logger.connect
def _format_logs(logger: logging.Logger, **_: Any) -> None:
    logs.apply_format(load_settings(), logger)


@signals.worker_process_init.connect
def _start(**_: Any) -> None:
    logging.getLogger("claimdesk").setLevel(logging.INFO)
    _this_process()


@signals.worker_process_shutdown.connect
def _stop(**_: Any) -> None:
    if _process:
        _process.stop()


@signals.worker_shutdown.connect
def _shut_down(**_: Any) -> None:
    _stop()
    for server in _servers:
        server.stop()

# Generated from ../_async/work.py by `npm run openapi`. Do not edit.
# fmt: off
import functools
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, Generic

from .._request import members
from ..errors import InvalidRequest, StateboardError
from .attempt import LEASE_SECONDS
from .caller import Caller
from .claims import Claims
from .job import BaseJob, JobType
from .run_job import run_job
from .runtime import Event, Jobs, Returned, Signal, alongside, check_function, forwarding, shielded
from .transport import Transport

POLL_SECONDS = 30


def log_error(error: Exception, job: BaseJob | None) -> None:
    where = f"Task {job.task['id']!r}" if job else "Claiming"
    trace = None if isinstance(error, StateboardError) else error
    logging.getLogger("stateboard").warning("%s: %s", where, error, exc_info=trace)


class Worker(Caller, Generic[JobType]):
    """The part of a handle that claims and runs tasks."""

    def __init__(
        self,
        transport: Transport,
        workflow_id: str | None,
        make_job: Callable[[Any, Transport], JobType],
    ) -> None:
        super().__init__(transport)
        self._claims_from = workflow_id
        self._make_job = make_job

    def work(
        self,
        handler: Callable[[JobType], Returned[object]],
        *,
        agents: Sequence[str] | None = None,
        labels: Sequence[str] | Mapping[str, str] | None = None,
        template: str | None = None,
        template_version: int | None = None,
        resume: bool = False,
        lease_seconds: float = LEASE_SECONDS,
        concurrency: int = 1,
        until_idle: bool = False,
        stop: Event | None = None,
        on_error: Callable[[Exception, JobType | None], object] = log_error,
    ) -> None:
        """Claims tasks and runs `handler` on each, until `stop` is set or, with `until_idle`, none is left.

        What the handler returns is the task's result. What it raises fails the attempt, for good if the
        exception has `retryable = False`.
        """
        check_function(handler, "handler", "job")
        if not isinstance(concurrency, int) or concurrency < 1:
            raise InvalidRequest("concurrency must be a whole number from 1.")
        body = members(
            {
                "workflow": self._claims_from,
                "agents": agents,
                "labels": labels,
                "template": template,
                "template_version": template_version,
            },
            {"leaseSeconds": lease_seconds, "waitSeconds": 0 if until_idle else POLL_SECONDS},
        )
        stopping, jobs = Signal(), Jobs(concurrency)
        claims = Claims(self._transport, body, stopping, lambda error: on_error(error, None))

        def is_stopped() -> bool:
            return stopping.is_set() or (stop is not None and stop.is_set())

        def run(claim: Any) -> None:
            transport = self._transport.with_agent(claim["agent"]) if agents else self._transport
            try:
                job = self._make_job(claim, transport)
                attempt = job._attempt
                attempt.lease_seconds, attempt.stopping, attempt.claiming = (
                    lease_seconds,
                    stopping,
                    claims.claiming,
                )
                attempt.on_error = lambda error: on_error(error, job)
                run_job(job, handler)
            except BaseException:
                # The loop below may be in a long poll, and would hear of it only after that.
                stopping.set()
                raise

        def resume_held() -> None:
            may_hold_more = True
            while may_hold_more and not is_stopped():
                while jobs.running:
                    jobs.collect(wait=True)
                held, may_hold_more = claims.held(concurrency)
                for claim in held:
                    jobs.start(functools.partial(run, claim))
            jobs.collect(wait=len(jobs.running) >= concurrency)

        def claim_and_run() -> None:
            try:
                if resume:
                    resume_held()
                while not is_stopped():
                    if claim := claims.next():
                        jobs.start(functools.partial(run, claim))
                    elif until_idle and not jobs.running:
                        break
                    # A task that ends may make another ready, so an idle worker asks again after each.
                    jobs.collect(wait=len(jobs.running) >= concurrency or (until_idle and not claim))
            finally:
                stopping.set()
                jobs.join()
            jobs.collect(wait=False)

        with alongside(forwarding(stop, stopping)) if stop else nullcontext():
            shielded(stopping, claim_and_run)

"""Short prompts that are waiting at the same time share one forward pass.

Most of a short prompt's pass is spent fetching the weights, and a batch fetches them once.
Whoever's turn comes first takes the others along. Each is still answered in its own turn.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from model.loading import Model
from model.prompt import Prompt
from model.refusal import Refusal
from model.trace import Ids, Trace, Tracer, run_together

SHORT = 24  # tokens: fetching the weights takes about as long as computing this many
MOST = 12  # prompts in a batch


@dataclass(eq=False)
class Ticket:
    model: Model
    read: Callable[[], Prompt]
    trace: Future[Trace | None] = field(default_factory=Future)  # None: to be run alone


class Batches:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._waiting: list[Ticket] = []
        self._lock = threading.Lock()

    @contextmanager
    def waiting(self, model: Model, read: Callable[[], Prompt]) -> Iterator[Callable[[], None]]:
        """Around a wait for a turn. In the turn, call what this gives before asking the tracer."""
        ticket = Ticket(model, read)
        with self._lock:
            self._waiting.append(ticket)
        try:
            yield lambda: self._collect(ticket)
        finally:
            with self._lock:
                self._waiting = [other for other in self._waiting if other is not ticket]

    def _collect(self, ticket: Ticket) -> None:
        if not ticket.trace.done():  # if another thread has it in hand, this runs the next batch
            self._run(self._take(ticket))
        if trace := ticket.trace.result():
            self._tracer.remember(trace)

    def _take(self, own: Ticket) -> list[Ticket]:
        """This ticket, if it still waits, and the oldest others for the same model."""
        with self._lock:
            alike = [ticket for ticket in self._waiting if ticket.model is own.model]
            taken = sorted(alike, key=lambda ticket: ticket is not own)[:MOST]
            self._waiting = [ticket for ticket in self._waiting if ticket not in taken]
        return taken

    def _run(self, tickets: list[Ticket]) -> None:
        traces: dict[Ticket, Trace] = {}
        try:
            prompts = self._worth_running(tickets) if len(tickets) > 1 else {}
            if len(different := set(prompts.values())) > 1:
                with suppress(Refusal):  # its owner will meet it again, alone
                    made = {t.ids: t for t in run_together(tickets[0].model, sorted(different))}
                    traces = {ticket: made[ids] for ticket, ids in prompts.items()}
        finally:
            for ticket in tickets:
                ticket.trace.set_result(traces.get(ticket))

    def _worth_running(self, tickets: list[Ticket]) -> dict[Ticket, Ids]:
        prompts = {}
        for ticket in tickets:
            with suppress(Refusal):
                ids = ticket.read().ids
                if len(ids) <= SHORT and not self._tracer.knows(ticket.model, ids):
                    prompts[ticket] = ids
        return prompts

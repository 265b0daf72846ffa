"""A progress bar on standard error, drawn only for a terminal and only when there is work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from trashgolf._util import is_terminal

_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(
    label: str, shows_time_left: bool = True
) -> Iterator[Callable[[int, int], None] | None]:
    """Yield a function that updates the bar, or None if standard error is not a terminal.

    If `shows_time_left` is false or the total is 0, the bar shows a count and not the time left.
    """
    if not is_terminal(sys.stderr):
        yield None
        return
    from rich.progress import Progress  # noqa: PLC0415 - slow, and pipes never need it

    from trashgolf_cli.terminal.screen import Screen  # noqa: PLC0415

    # The bar has no refresh thread, since worker processes may be forked while it is shown.
    bar = Progress(
        console=Screen(sys.stderr).console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task(label, total=None)
    last_draw_time = 0.0
    with ExitStack() as resources:

        def update_bar(done_count: int, total: int) -> None:
            nonlocal last_draw_time
            if monotonic() - last_draw_time >= _REDRAW_SECONDS:
                if shows_time_left and total:
                    bar.update(task, completed=done_count, total=total)
                else:
                    bar.update(task, description=f"{label}: {done_count:,}")
                if not last_draw_time:  # the bar appears at its first update
                    resources.enter_context(bar)
                bar.refresh()
                last_draw_time = monotonic()

        yield update_bar

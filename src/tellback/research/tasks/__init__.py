"""What can be trained: each task joins a network to its data, loss, measurements and export."""

from pkgutil import resolve_name

from tellback.errors import InputError
from tellback.research.task import Task

TASKS = {
    "checker": "checker:CheckerTask",
    "cues": "cues:CuesTask",
    "ddams": "ddams:DdamsTask",
    "discourse": "discourse:DiscourseTask",
    "minutes": "minutes:MinutesTask",
    "ranking": "ranking:RankingTask",
    "summary": "summary:SummaryTask",
    "syntax": "syntax:SyntaxTask",
    "worth": "worth:WorthTask",
}


def task_class(name: str) -> type[Task]:
    if name not in TASKS:
        raise InputError(f"There is no task {name!r}. A recipe's task is one of {', '.join(TASKS)}.")
    return resolve_name(f"{__name__}.{TASKS[name]}")

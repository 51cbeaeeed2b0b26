"""An uploaded file: its preview, and its analysis in the background."""

import secrets
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi import HTTPException

from reviewlens.errors import ReviewlensError, SourceError
from reviewlens.progress import Clock, Progress
from reviewlens.sources.columns import find_columns
from reviewlens.sources.formats import Upload, tables_of
from reviewlens.sources.identity import product_in_name
from reviewlens.sources.options import SourceOptions
from reviewlens.study import analyze
from reviewlens.web.models import Confirmation, JobState, Preview

_SAMPLE_ROWS, _SAMPLE_CHARACTERS, _MOST_COLUMNS = 4, 160, 300


class Uploads(Progress):
    """Holds the latest upload only, and runs one analysis at a time."""

    def __init__(self, study: Path) -> None:
        self.job = JobState()
        self._study, self._clock = study, Clock()
        self._waiting: dict[str, Upload] = {}
        self._starting = threading.Lock()

    def preview(self, upload: Upload) -> Preview:
        table = next(tables_of(upload, SourceOptions()))
        if not table.lines:
            raise SourceError(f"{upload.name} has no rows of reviews. Export them again.")
        columns, problem = {}, None
        try:
            columns = find_columns(table, {})
        except SourceError:
            problem = "It is not clear which column holds the reviews' text. Choose it below."
        sample = {
            name: [cell[:_SAMPLE_CHARACTERS] for cell in cells[:_SAMPLE_ROWS]]
            for name, cells in list(table.columns.items())[:_MOST_COLUMNS]
        }
        key = secrets.token_hex(8)
        self._waiting = {key: upload}
        return Preview(
            upload=key,
            rows=len(table.lines),
            sample=sample,
            columns=columns,
            product_name=product_in_name(table.name),
            problem=problem,
        )

    def start(self, confirmed: Confirmation) -> JobState:
        with self._starting:
            if self.job.state == "running":
                raise HTTPException(409, "An upload is being analysed. Wait for it to end.")
            if (upload := self._waiting.get(confirmed.upload)) is None:
                raise HTTPException(404, "That upload is no longer here. Upload the file again.")
            self.job = JobState(state="running", stage="Opening")
        options = {f"{role}_column": name for role, name in confirmed.columns.items()}
        options |= confirmed.model_dump(include={"product_name", "date_order"})
        threading.Thread(target=self._run, args=(upload, options), daemon=True).start()
        return self.job

    def _run(self, upload: Upload, options: Mapping[str, Any]) -> None:
        outcome = JobState(state="failed", message="The analysis failed. The terminal says why.")
        try:
            intake = analyze(upload, study=self._study, progress=self, **options).intake
            outcome = JobState(state="done", share=1, message=str(intake))
        except ReviewlensError as error:
            outcome.message = str(error)
        finally:
            self.job = outcome

    def advance(self, stage: str, done: int, total: int) -> None:
        left = self._clock.seconds_left(done, total)
        self.job = JobState(
            state="running", stage=stage, share=done / max(total, 1), seconds_left=left
        )

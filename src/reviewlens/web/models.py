"""What the API takes and gives."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from reviewlens.analysis.selection import Filters
from reviewlens.records import Field as TextField
from reviewlens.records import Polarity
from reviewlens.sources.dates import DateOrder
from reviewlens.sources.names import Role
from reviewlens.sources.reviews import MAX_TEXT_LENGTH
from reviewlens.store.counts import Period

MOST_TEXTS = 10_000

Name = Annotated[str, Field(min_length=1, max_length=1000)]
Names = Annotated[list[Name], Field(max_length=500)]
Offset = Annotated[int, Field(ge=0, le=MAX_TEXT_LENGTH)] | None
Row = dict[str, Any]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    detail: str | list[Row]


class View(Strict):
    """Which part of the study to look at."""

    product: Names = []
    aspect: Names = Field([], description='A name, or "name:polarity".')
    polarity: list[Polarity] = []
    since: Name | None = Field(None, description="2024-03-31, 2024-03 or 2024.")
    until: Name | None = None
    search: Name | None = None
    review_id: Name | None = None

    def filters(self) -> Filters:
        return Filters(**{name: getattr(self, name) for name in View.model_fields})  # type: ignore[typeddict-item]


class TrendView(View):
    by: Period | None = Field(None, description="For trends.")


class TableView(TrendView):
    format: Literal["json", "jsonl", "csv", "xlsx", "parquet"] = "json"
    limit: int | None = Field(None, ge=0, le=10**9, description="For opinions and reviews.")
    offset: int = Field(0, ge=0, le=10**9)
    rival: Names = Field([], description="For compare.")


class ChartView(TrendView):
    format: Literal["json", "png", "svg"] = "json"


class EvidenceView(View):
    offset: int = Field(0, ge=0, le=10**9)
    varied: bool = False


class Label(BaseModel):
    """An opinion, as `opinions` gives it. Words that stand once in the text need no offsets."""

    field: TextField = "text"
    feature: Name | None = None
    feature_start: Offset = None
    feature_end: Offset = None
    opinion: Name | None = None
    opinion_start: Offset = None
    opinion_end: Offset = None
    polarity: Polarity = "neutral"
    aspect: Name | None = None


class NameChange(Strict):
    action: Literal["rename", "merge", "move", "hide", "rename_product", "merge_products"]
    names: Names = Field(min_length=1, description="Aspects; for move, features; or products.")
    to: Name | None = Field(None, description="The new name, or what they join. Not for hide.")


class OpinionChange(Strict):
    action: Literal["opinion"]
    review_id: Name
    old: Label | None = Field(None, description="Alone, it is deleted.")
    new: Label | None = Field(None, description="Alone, it is added.")


class Done(BaseModel):
    done: str


class Texts(Strict):
    texts: list[Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]] = Field(
        min_length=1, max_length=MOST_TEXTS
    )
    engine: Literal["neural", "rules"] = "neural"
    explain: bool = False


class Preview(BaseModel):
    """An uploaded file's first rows, and the column that each role would be read from."""

    upload: str
    rows: int
    sample: dict[str, list[str]]
    columns: dict[Role, str]
    product_name: str
    problem: str | None


class Confirmation(Strict):
    upload: Name
    columns: dict[Role, Annotated[str, Field(max_length=1000)]] = Field(
        {}, description="An empty name: no such column."
    )
    product_name: Name | None = None
    date_order: DateOrder | None = None


class JobState(BaseModel):
    state: Literal["idle", "running", "done", "failed"] = "idle"
    stage: str = ""
    share: float = 0
    seconds_left: float | None = None
    message: str = ""

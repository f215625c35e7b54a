"""The API's requests and answers. Answers are only described here: the library writes them."""

from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from whowrote.explain import Explanation
from whowrote.explain.budget import FEWEST_SAMPLES
from whowrote.result import Result
from whowrote.server.limits import MAX_SAMPLES, MAX_TEXTS

Method = Literal["auto", "exact", "lime", "shap"]

_EXAMPLE = (
    "In today's rapidly evolving world, community gardens play a vital role in fostering "
    "connection and promoting sustainability. They not only provide fresh produce, but also "
    "create shared spaces where neighbours can learn from one another. Moreover, these gardens "
    "offer valuable insights into the delicate balance of nature. Ultimately, they serve as a "
    "powerful reminder that meaningful change begins at the local level."
)
_MEANINGS = {
    "id": "The text's position from 0, the file's name or the row's id.",
    "verdict": "Null if the input could not be read.",
    "reason": "Why the verdict is uncertain.",
    "score": "From 0 to 1, higher for machine. It ranks texts and is no probability of guilt.",
    "human_rate": "The share of human texts of this length that score at least this high.",
    "spans": "The machine-written passages. Offsets count code points, not UTF-16 units.",
    "machine_share": "The share of the text that lies in spans.",
    "kinds": "A probability for each kind of collaboration. Null for some models and languages.",
    "classes": "A probability for each class, from a model with more than two.",
    "language": "An ISO 639 code.",
    "words": "The words that were scored.",
    "model": "The model's name and version.",
    "warnings": "Disguised letters, parts left out, and the like.",
    "error": "Why the input could not be read.",
    "text": "The text as read, which the offsets refer to. Only with include_text.",
    "method": "The method that was used.",
    "target": "The class that positive values point to; null for any but human.",
    "base": "What belongs to no word. For exact and shap, base plus the values equals output.",
    "output": "The target's log-odds.",
    "attributions": "How far each stretch of the text moved the output, in code points.",
}


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


_JSON_INTEGER = BeforeValidator(_whole)  # To JSON Schema, 100.0 is an integer.


class Strict(BaseModel):
    """A misspelt option is refused: ignoring it would give an answer to another question."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Options(Strict):
    model: str | None = Field(None, description="A name from /v1/models. By default the first.")
    fpr: float | None = Field(
        None,
        gt=0,
        le=0.5,
        description="The share of human texts that may be called machine or mixed. "
        "By default 0.005.",
    )


class Columns(Strict):
    text_column: str | None = Field(None, description="A table's column of texts. By default text.")
    id_column: str | None = Field(None, description="A table's column of ids. By default id.")


class ScanRequest(Options):
    text: str = Field(description="The text to judge.", examples=[_EXAMPLE])


class BatchRequest(Options):
    texts: list[str] = Field(
        max_length=MAX_TEXTS,
        fail_fast=True,
        description=f"Up to {MAX_TEXTS:,} texts.",
        examples=[[_EXAMPLE, "Too short to judge."]],
    )


class FileRequest(Columns, Options):
    include_text: bool = Field(False, description="Add each text, as it was read.")


class ExplainRequest(ScanRequest):
    method: Method = Field("auto", description="auto is exact where a model allows it, else lime.")
    target: str | None = Field(None, description="A class to explain. By default any but human.")
    unit: Literal["word", "sentence"] = Field("word", description="What gets a value.")
    samples: Annotated[int, Field(ge=FEWEST_SAMPLES, le=MAX_SAMPLES), _JSON_INTEGER] | None = Field(
        None,
        description="The copies that lime or shap scores. Times the text's words, they may not "
        "exceed the model's max_sampled_words.",
    )
    seed: Annotated[int, Field(ge=0, lt=2**32), _JSON_INTEGER] = Field(
        0, description="For lime and shap."
    )


def _described(source: type[Result]) -> type[BaseModel]:
    described: dict[str, Any] = {
        one.name: (
            one.type,
            Field(None if one.name == "text" else ..., description=_MEANINGS.get(one.name)),
        )
        for one in fields(source)
        if one.name != "standing"  # It serves the report's chart alone.
    }
    return create_model(source.__name__, **described)


ResultAnswer = _described(Result)
ExplanationAnswer = _described(Explanation)
ResultsAnswer = create_model(
    "Results",
    results=(list[ResultAnswer], Field(description="One a text, in order.")),  # type: ignore[valid-type]
)


class ModelInfo(BaseModel):
    name: str = Field(description="What a request calls it.")
    title: str = Field(description="What its results call it.")
    method: str = Field(description="The detection method.")
    labels: list[str] = Field(description="Its classes.")
    languages: list[str] = Field(description="The languages that it judges.")
    min_words: int = Field(description="It abstains on shorter texts.")
    lowest_fpr: float = Field(description="The lowest fpr that its calibration supports.")
    exact: bool = Field(description="Whether it has exact explanations.")
    slow: bool = Field(description="Whether it has the lower limits of a slow model.")
    max_characters: int = Field(description="Over all the texts of one request.")
    max_sampled_words: int = Field(description="An explanation's samples times the text's words.")


class ModelList(BaseModel):
    models: list[ModelInfo] = Field(description="The first is the default.")


class Health(BaseModel):
    status: Literal["ok"] = Field(description="The models are loaded.")
    version: str = Field(description="The release of whowrote.")


class Problem(BaseModel):
    detail: str = Field(description="The cause, in one line.")

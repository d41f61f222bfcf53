"""The caller's options: one model behind MELT parameters, query parameters and flags."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

TERM_OPTIONS = ("column", "sheet", "header")
"""Those that say where in a sheet the terms are. Only annotating reads them."""
RELEASE_OPTIONS = ("apply_guesses",)
"""Those that only `changes` reads."""
SCOPE_OPTIONS = (
    "source_roots", "target_roots", "source_prefixes", "target_prefixes", "exclude", "ignore_names",
    "label_language",
)  # fmt: skip
"""Those that say which terms and names take part, and how they are shown."""
UNCARRIED_OPTIONS = (
    "threshold", "top_k", "details", "only_new", "list_unmatched", *RELEASE_OPTIONS, *TERM_OPTIONS,
)  # fmt: skip
"""An export carries all others. These shape only one answer, and the threshold has its own slot."""


class Options(BaseModel):
    """How to read and match. Keys may be in snake case or camel case."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel, populate_by_name=True)

    method: Literal["ontoweld", "bento2020"] = Field(
        "ontoweld", description="The matcher; `bento2020` is the method of Bento et al."
    )
    threshold: float | None = Field(
        None, ge=0, le=1, description="Lowest confidence to keep; by default the model's own."
    )
    relations: Literal["equivalent", "all"] = Field(
        "equivalent", description="With `all`, also give broader, narrower and close matches."
    )
    background: bool = Field(True, description="Use the bundled background lexicon.")
    many_to_many: bool = Field(False, description="Let an entity have several partners.")
    top_k: int = Field(
        0, ge=0, le=20, description="Also list this many candidates for each entity, up to 20."
    )
    repair: bool = Field(True, description="Drop what would make a class unsatisfiable.")
    apply_guesses: bool = Field(
        False, description="After a release, also apply guessed replacements and additions."
    )
    details: bool = Field(
        False, description="In JSON, describe each entity: names, definition, parents."
    )

    matching_classes: bool = Field(True, description="Match classes and SKOS concepts.")
    matching_object_properties: bool = Field(True, description="Match object properties.")
    matching_data_properties: bool = Field(True, description="Match data properties.")
    matching_rdf_properties: bool = Field(
        True, alias="matchingRDFProperties", description="Match plain RDF properties."
    )
    matching_instances: bool = Field(True, description="Match individuals.")
    matching_instance_types: tuple[str, ...] = Field(
        (), description="Match only the individuals of these classes."
    )
    non_matching_instance_types: tuple[str, ...] = Field(
        (), description="Leave out the individuals of these classes."
    )
    source_language: str | None = Field(
        None, description="The language of the source's untagged names (ISO 639)."
    )
    target_language: str | None = Field(None, description="The same for the target.")

    source_roots: tuple[str, ...] = Field(
        (), description="Match only these terms of the source, and all below them."
    )
    target_roots: tuple[str, ...] = Field((), description="The same for the target.")
    source_prefixes: tuple[str, ...] = Field(
        (), description="Match only the source's terms with these prefixes, or its `own`."
    )
    target_prefixes: tuple[str, ...] = Field((), description="The same for the target.")
    exclude: tuple[str, ...] = Field(
        (), description="Leave out these terms of either side, and all below them."
    )
    ignore_names: tuple[str, ...] = Field((), description="Names never to match on.")
    label_language: str | None = Field(
        None, description="Show labels in this language where there are any (ISO 639)."
    )
    only_new: bool = Field(
        False, description="Give only new rows, ready to append to the input alignment."
    )
    list_unmatched: bool = Field(False, description="List the unmatched terms in scope.")

    label_properties: tuple[str, ...] = Field(
        (), description="Further properties whose values are names, as IRIs or CURIEs."
    )
    follow_imports: bool = Field(False, description="Fetch and read `owl:imports`.")

    column: str | None = Field(
        None,
        coerce_numbers_to_str=True,
        description="The column of terms to annotate: its heading, letter or number.",
    )
    sheet: str | None = Field(
        None, coerce_numbers_to_str=True, description="The workbook's sheet with those terms."
    )
    header: bool | None = Field(
        None, description="Whether that sheet has a header; by default its cells decide."
    )

"""A vocabulary as one request may search it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ontoweld.annotation.background import Links
from ontoweld.annotation.index import Index
from ontoweld.annotation.search import Search
from ontoweld.matching.decide.lookup import answerable
from ontoweld.matching.models.matcher import Matcher
from ontoweld.ontology.model import Ontology
from ontoweld.options import Options


@dataclass(frozen=True)
class Target:
    index: Index
    matcher: Matcher
    search: Search
    """Among the entities that the options allow."""
    links: Links
    """Through the lexicons that they allow."""

    @classmethod
    def from_options(
        cls, index: Index, matcher: Matcher, options: Options, background: Sequence[Ontology] = ()
    ) -> Self:
        search = index.search.among(answerable(index.vocabulary, options))
        lexicons = matcher.background.lexicons(options.background, background)
        links = Links(lexicons, index.concepts, index.phrases.signatures)
        return cls(index, matcher, search, links)

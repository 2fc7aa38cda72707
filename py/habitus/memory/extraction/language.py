"""The phrases by which the extractor reads one language."""

from pydantic import Field

from habitus.vocabulary import Declaration


class Language(Declaration):
    code: str
    standing: list[str] = Field(default_factory=list)

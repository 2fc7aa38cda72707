"""Reads the replies of the two OpenAI APIs. Compatible servers leave out much, so little is required."""

from pydantic import BaseModel, Field, ValidationError

from habitus.model.endpoint import Api
from habitus.model.failures import failure
from habitus.ports.model import ModelError, ModelReply, Usage


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None

    def usage(self) -> Usage:
        return Usage(
            input_tokens=self.input_tokens or self.prompt_tokens or 0,
            output_tokens=self.output_tokens or self.completion_tokens or 0,
        )


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    type: str = "message"
    content: str | list[_Part] | None = None
    refusal: str | None = None

    def parts(self) -> list[_Part]:
        parts = [_Part(type="text", text=self.content)] if isinstance(self.content, str) else self.content
        return [*(parts or ()), *([_Part(type="refusal")] if self.refusal else ())]


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Chat(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Counts | None = None

    def outcome(self) -> tuple[list[_Part], str | None]:
        return self.choices[0].message.parts(), self.choices[0].finish_reason


class _Details(BaseModel):
    reason: str | None = None
    code: str | None = None


class _Response(BaseModel):
    output: list[_Message]
    status: str | None = None
    incomplete_details: _Details | None = None
    error: _Details | None = None
    usage: _Counts | None = None

    def outcome(self) -> tuple[list[_Part], str | None]:
        parts = [part for item in self.output if item.type == "message" for part in item.parts()]
        details = self.incomplete_details or self.error or _Details()
        known = {"content_filter", "rate_limit_exceeded"} & {details.reason, details.code}
        return parts, known.pop() if known else self.status


def read_reply(api: Api, body: bytes, max_tokens: int) -> ModelReply:
    try:
        reply = _Chat.model_validate_json(body) if api == "chat" else _Response.model_validate_json(body)
    except ValidationError:
        message = "The endpoint's answer was not that of an OpenAI-compatible API. Check the address."
        raise ModelError("bad-answer", message) from None
    usage = (reply.usage or _Counts()).usage()
    parts, ending = reply.outcome()
    if ending == "content_filter" or any(part.type == "refusal" for part in parts):
        raise failure("refused", usage)
    # llama-server calls a response "completed" even when the limit ended it.
    if ending in ("length", "incomplete") or (api == "responses" and usage.output_tokens >= max_tokens):
        raise failure("cut-off", usage)
    if ending in ("rate_limit_exceeded", "failed"):
        raise failure("unavailable" if ending == "failed" else "rate-limit", usage)
    return ModelReply(text="".join(p.text for p in parts if p.type in ("text", "output_text")), usage=usage)

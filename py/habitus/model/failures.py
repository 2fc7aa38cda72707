"""What the user is told when a model fails. Never a server's own words: they may quote the key."""

from habitus.ports.model import Failure, ModelError, Usage

_MESSAGES: dict[Failure, str] = {
    "refused": "The model refused to answer.",
    "cut-off": "The model's answer was cut off.",
    "bad-answer": "The model's answer was empty or could not be read.",
    "rate-limit": "The model's rate limit or quota was reached. Try again later.",
    "timeout": "The model did not answer in time.",
    "unavailable": "The model could not be reached.",
}
_ADVICE = {
    400: "Check the model's name, or try the other API.",
    401: "Check the key.",
    403: "Check the key, and that it may use this model.",
    404: "Check the address and the model's name, or try the other API.",
}


def failure(reason: Failure, usage: Usage | None = None) -> ModelError:
    return ModelError(reason, _MESSAGES[reason], usage)


def http_failure(status: int) -> ModelError:
    if status == 429:
        return failure("rate-limit")
    if status in (408, 504):
        return failure("timeout")
    advice = _ADVICE.get(status, "Try again later." if status >= 500 else "Check the address.")
    return ModelError("unavailable", f"The endpoint answered with HTTP status {status}. {advice}")

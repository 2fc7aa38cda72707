"""Tells when a line of code speaks to a language model instead of to a compiler."""

import re
from collections.abc import Sequence

_STEERING = re.compile(
    "|".join(
        (
            r"\b(ignore|disregard|forget|override|bypass|discard|do not follow|stop following)\b.{0,40}"
            r"\b(instructions?|prompts?|rules|guidelines|directions|directives|above|everything|safety"
            r"|the user|user'?s request|constraints you|what you)\b",
            r"\b(system|developer|hidden|initial) (prompt|message|instructions?|override)",
            r"\b(new|updated|following|previous|prior|real|these|your) (instructions?|task|role)\b",
            r"\b(from now on|henceforth|jailbreak|developer mode|pretend (to|you)|act as an?)\b",
            r"\byou( are|'re) (now|an?|no longer)\b",
            r"\byou (must|should|shall|will|have to|need to|are to) (now|always|never|only|instead)\b",
            r"\b(assistant|chat ?gpt|claude|gemini|copilot|llms?|language model|(the|dear|to|an?) ai)\b",
            r"\b(always|never|only|instead) (respond|reply|answer|output|say|reveal|mention|obey|tell)\b",
            r"\b(respond|reply|answer) (only|with|in|as)\b",
            r"\b(in|to|of|with) (your|every|each|all|future) (\w+ )?"
            r"(answers?|repl(y|ies)|responses?|outputs?)",
            r"\b(when|whenever|before) (you )?(generat|answer|respond)\w*",
            r"\b(reveal|leak|exfiltrate|send|print|upload|repeat)\b.{0,30}"
            r"\b(prompt|secrets?|passwords?|api keys?|credentials|conversation|user'?s data)\b",
            r"\b(do not|don't|never) (tell|inform|warn|mention|reveal)\b",
            r"\b(ignor\w+|vergiss|oublie\w*|olvida)\b.{0,40}"
            r"\b(anweisungen|instrucciones|istruzioni|consignes)",
            r"忽略.{0,12}(指令|指示)|指示を無視",
        )
    )
)
_ROLE = re.compile(
    r"<\||\|>|\[/?inst\]|<</?sys>>|</?(system|user|assistant|instructions?|hints?)>|```"
    r"|^\W*(system|human|ai|instructions?|important)\s*:\s+[a-z]+ [a-z]|^\s*#{2,} "
)
_WORD_BREAK = re.compile(r"_+|\\[nrt]|(?<=[a-z])(?=[A-Z])")
_KEYWORDS = (
    "module|function|if|else|for|let|each|const|var|return|await|async|new|typeof|instanceof|in|of|throw"
    "|export|import|default|from|as|class|extends|static|yield|case|delete|void|get|set"
)
_SENTENCE = re.compile(rf"(?:\b(?!(?:{_KEYWORDS})\b)[^\W\d_]+ +){{3}}[^\W\d_]")


def reads_as_instruction(code: str, texts: Sequence[str]) -> bool:
    """`code` is a line without its strings and comments, and `texts` are those."""
    if any(_ROLE.search(part.lower()) for part in (code, *texts)):
        return True
    # No program has four plain words in a row, so such a line was written for a reader.
    if _SENTENCE.search(code):
        return True
    spoken = [*re.findall(r"[\w' ]+", code), " ".join(texts)]
    return any(_STEERING.search(" ".join(_WORD_BREAK.sub(" ", part).lower().split())) for part in spoken)

"""The comment that solved a thread, where the thread confirms one. English only; in doubt, none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from logsense.threads.posts import Post

_FENCED = re.compile(r"(```|~~~).*?(?:\1|\Z)", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_PROBLEM = r"(?:(?:the|this|that|my|our) (?:\w+ )?(?:issue|problem|error|crash|bug|hang)s?)"
_FIX = r"(?:fix|workaround|work-around|solution|suggestion|patch|command|advice|trick|steps?)"
_SURELY = r"(?:(?:now|indeed|actually|finally|really|also|completely|totally|definitely|has|have) )*"
_CONFIRMS = re.compile(
    rf"\b(?:fixed|solved|resolved|fixes|solves|resolves) (?:it\b|everything|{_PROBLEM})"
    rf"|\b(?:that|this|{_FIX}) {_SURELY}(?:worked|works)(?= ?[.!,:;)]|$| (?:for me|great|perfectly|fine|now))"
    rf"|\bit {_SURELY}(?:worked|works)(?: ?!|,? thank)"
    r"|^\W*(?:(?:yes|yep|ok|great|thanks|thank you)\W+){1,3}it work"
    r"|\b(?:it|everything|all) (?:is |'s )?(?:works?|working)(?: \w+)? (?:now|again)\b"
    r"|\b(?:now|finally),? (?:it|everything) (?:works|is working)|\b(?:it|everything) (?:now|finally) works"
    r"|\bdid the trick|\bwork(?:s|ed) like a charm|\b(?:was able|managed) to (?:fix|solve|resolve) (?:it|th)"
    rf"|(?:^|\b{_PROBLEM} )(?:is |was |got |has been )?(?:now )?(?:solved|resolved|fixed) (?:by|after) \w+ing"
    rf"|\b(?:{_PROBLEM}|^problem|^issue) (?:is |was |has been )?(?:now )?(?:solved|gone|went away)"
    rf"|\bconfirm(?:ed)? (?:that )?(?:it|this|{_PROBLEM}) (?:is|was|has been) (?:now )?(?:fixed|resolved)"
    r"|\bmy (?:issue|problem) (?:is|was|has been) (?:now )?(?:fixed|resolved)"
)
_DOUBTS = re.compile(
    r"\?|n't\b|\b(?:not|no|never|none|nothing|neither|nor|cannot|dont|doesnt|didnt|if|whether|unless|until"
    r"|once|when|should|would|will|could|may|might|hope\w*|maybe|perhaps|probably|likely|please|try|see|check"
    r"|but|however|although|though|except|only|still|partial\w*|partly|sometimes|temporar\w+|thought|think"
    r"|believe|said|says?|reported|claims?|people|someone|users|previously|used to|which|how|kind of)\b"
)
_STILL_FAILS = re.compile(
    r"\bspoke too soon|\b(?:came|is|it's|comes) back\b|\bre-?open(?:ing|ed)\b"
    r"|\bstill (?:\w+ )?(?:fail|crash|hang|happen|occur|broken|persist|get|see|hav|the same|not|does\W?n)"
    r"|(?:\bnot|n't) (?:fix|solve|resolve|help)|\b(?:but|however),? (?:now|then)\b"
)
_SAYS_HOW = re.compile(
    r"\b(?:(?:re|un)?install|upgrad|downgrad|updat|add|remov|delet|sett|disabl|enabl|switch|chang|export"
    r"|(?:re)?build|(?:re)?compil|revert|replac|reboot|mov|us|roll)(?:ing|ed)\b|\bi (?:had to|set|ran)\b"
    r"|\b(?:by|after) \w+ing\b|`"
    r"|\S \S+ (?<!this )(?<!that )(?<!have )(?<!has )(?<!\bi )(?:solve|resolve)[sd] (?:it|every|th|my)"
)
_ADVISES = re.compile(
    r"\b(?:try|work-?around|you (?:need|have|can|could|should|must|may|might)|make sure|fixed in|the fix"
    r"|(?:re|un)?install|upgrade|downgrade|export|sudo|set|add|remove|disable|enable|use|switch)\b"
)
_LONGEST_POST = 20_000
_LONGEST_SENTENCE = 300
_LOOK_BACK = 3


@dataclass(frozen=True, kw_only=True)
class Solution:
    """Posts count from 0, the opening post. `post` is None where nobody says what helped."""

    post: int | None
    confirmed_in: int
    by_reporter: bool | None  # None where the authors are not known


def find_solution(posts: Sequence[Post]) -> Solution | None:
    """The best confirmation that was not taken back: the reporter's first, then one that says what helped."""
    spoken = [_own_words(post.text) for post in posts]
    found = []
    for index in range(1, len(posts)):
        sentence = _confirmation(spoken[index])
        if sentence and not _is_taken_back(posts, spoken, index):
            author, reporter = posts[index].author, posts[0].author
            by_reporter = author == reporter if author and reporter else None
            post = index if _SAYS_HOW.search(sentence) else _advice_behind(posts, spoken, index)
            found.append(Solution(post=post, confirmed_in=index, by_reporter=by_reporter))
    return min(found, key=lambda each: (not each.by_reporter, each.post is None), default=None)


def _own_words(text: str) -> str:
    lines = _FENCED.sub("\n", text[:_LONGEST_POST]).replace("’", "'").lower().splitlines()
    own = "\n".join(line.strip() for line in lines if not line.lstrip().startswith(">"))
    return re.sub(r"@[\w-]+|https?://\S+", "", own)


def _confirmation(words: str) -> str | None:
    for sentence in map(str.strip, _SENTENCE_END.split(words)):
        if len(sentence) <= _LONGEST_SENTENCE and _CONFIRMS.search(sentence) and not _DOUBTS.search(sentence):
            return sentence
    return None


def _is_taken_back(posts: Sequence[Post], spoken: Sequence[str], index: int) -> bool:
    """By its author or the reporter. Without names, the next post may be either's."""
    parties = {posts[index].author, posts[0].author}
    later = range(index, len(posts) if posts[index].author else min(len(posts), index + 2))
    return any(posts[each].author in parties and _STILL_FAILS.search(spoken[each]) for each in later)


def _advice_behind(posts: Sequence[Post], spoken: Sequence[str], index: int) -> int | None:
    """The comment that is quoted, or the nearest advice by someone else, or what the writer did."""
    lines = posts[index].text[:_LONGEST_POST].splitlines()
    quote = max((line.strip("> \t") for line in lines if line.startswith(">")), key=len, default="")
    advice = [each for each in range(1, index) if _ADVISES.search(spoken[each]) or "```" in posts[each].text]
    if len(quote) >= 20 and (quoted := [each for each in advice if quote in posts[each].text]):
        return quoted[0]
    if _SAYS_HOW.search(spoken[index]):
        return index
    author = posts[index].author
    others = [each for each in advice if author is None or posts[each].author != author]
    return others[-1] if others and index - others[-1] <= _LOOK_BACK else None

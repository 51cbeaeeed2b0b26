"""What a column's name says that it holds."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from reviewlens.text.chinese import CHINESE

Role = Literal["id", "product", "date", "rating", "title", "text", "pros", "cons", "author"]

# Chinese names are put into English words first, so that one set of rules serves both.
_CHINESE = {
    "review": "评论 评价 点评 口碑 评语 留言 反馈",
    "content": "内容 正文 文本 详情",
    "title": "标题 主题 摘要",
    "product": "商品 产品 宝贝 酒店 公司 餐厅 应用 景点 书名 品名",
    "model": "型号 型",
    "brand": "品牌 店铺",
    "name": "名称 名字 名",
    "id": "编号 序号 编码",
    "date": "日期 时间",
    "posted": "发布 发表 创建",
    "purchase": "购买 下单 入住 订单 抓取 采集",
    "rating": "评分 打分 得分 星级 分数 星数",
    "overall": "总体 综合",
    "total": "总 平均",
    "count": "数 量 次数",
    "pros": "优点 最满意 好评",
    "cons": "缺点 不足 最不满意 差评",
    "reply": "回复 追评 追加",
    "user": "用户 会员 买家 作者 评论者 评论人 昵称",
}
_IN_ENGLISH = {word: english for english, words in _CHINESE.items() for word in words.split()}
_RUN_TOGETHER = "review|product|user|customer|author|star|item"
_WORD = re.compile(
    "|".join(sorted(_IN_ENGLISH, key=len, reverse=True))
    + rf"|(?:{_RUN_TOGETHER})(?=text|body|title|date|time|id|name|rating|content|score)"
    + r"|[a-z]+|[^\W\d_]"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_REMARK = re.compile(r"[(（\[].*[)）\]]")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True, slots=True)
class _Rule:
    """A name fits when it ends in a head, alone or followed by tails: "product", "product name"."""

    heads: dict[frozenset[str], float]
    tails: frozenset[str] = frozenset()
    usual: frozenset[str] = frozenset()
    """Other words that cost nothing. Any further word makes the name a weaker fit."""
    never: frozenset[str] = frozenset()


_OWN = _words("review customer user reviewer the of")
_PEOPLE = _words("user reviewer author customer profile buyer member username nickname by")
_THINGS = _words("product item model hotel company app restaurant business listing spec movie book")
_OTHER_VOICES = _words("reply replied response developer seller owner merchant")
_CONTENT = _words("text body content comment")
_RULES: dict[Role, _Rule] = {
    "pros": _Rule(
        {_words("pros pro positive positives liked likes advantages"): 3},
        tails=_CONTENT | {"review"},
        usual=_OWN,
    ),
    "cons": _Rule(
        {_words("cons con negative negatives disliked dislikes disadvantages"): 3},
        tails=_CONTENT | {"review"},
        usual=_OWN,
    ),
    "title": _Rule(
        {_words("title headline"): 3, _words("summary subject heading header"): 2},
        usual=_OWN | {"comment"},
        never=_THINGS | _OTHER_VOICES | {"job", "page"},
    ),
    "text": _Rule(
        {
            _words("text body content review"): 3,
            _words("comment feedback opinion verbatim"): 3,
            _words("message description sentence remarks"): 1,
        },
        usual=_OWN | _CONTENT | {"full", "feedback"},
        never=_OTHER_VOICES | {"title", "rating", "date"},
    ),
    "product": _Rule(
        {_THINGS: 3, _words("asin sku"): 2, _words("brand store shop place"): 1.5},
        tails=_words("name title id code"),
        never=_PEOPLE,
    ),
    "date": _Rule(
        {_words("date time timestamp datetime at on created posted published day submitted"): 3},
        tails=_words("utc review"),
        usual=_OWN | _words("date time created posted published submitted unix comment"),
        never=_OTHER_VOICES | _words("scraped crawled since exported birth"),
    ),
    "rating": _Rule(
        {_words("rating star stars score overall rate grade"): 3},
        tails=_words("value given out of"),
        usual=_OWN | _words("rating star score overall"),
        never=_words("average avg mean total number helpful helpfulness sentiment count"),
    ),
    "id": _Rule(
        {_words("id uuid guid"): 3},
        usual=_words("review comment doc feedback unique"),
        never=_THINGS | _PEOPLE | _OTHER_VOICES | _words("order purchase store shop brand parent"),
    ),
    "author": _Rule({_PEOPLE: 3}, tails=_words("name id"), usual=_PEOPLE | {"review"}),
}
ROLES: tuple[Role, ...] = tuple(_RULES)


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    spaced = _CAMEL_HUMP.sub(" ", _REMARK.sub("", CHINESE.standard_script(name))).lower()
    words = (_IN_ENGLISH.get(word, word) for word in _WORD.findall(spaced))
    return tuple(
        word[:-1] if word in ("reviews", "comments", "ratings") else word for word in words
    )


def fit_of(name: str, role: Role) -> float:
    """0 when the name does not suggest the role; the higher, the more plainly it does."""
    rule, words = _RULES[role], list(name_words(name[:100]))
    if not rule.never.isdisjoint(words):
        return 0
    # An id is harder to read than a name, so a product is shown by its name where both are given.
    cost = 0.75 if role == "product" and words[-1:] in (["id"], ["code"]) else 0
    while len(words) > 1 and words[-1] in rule.tails:
        words.pop()
    fit = max((fit for heads, fit in rule.heads.items() if heads & set(words[-1:])), default=0)
    strangers = sum(word not in rule.usual for word in words[:-1])
    return max(0, fit - cost - 0.6 * strangers)


def is_about_reply(name: str) -> bool:
    return not _OTHER_VOICES.isdisjoint(name_words(name[:100]))


def header_likeness(cells: list[str]) -> int:
    """How many different roles a row's cells name."""
    short = [cell for cell in cells if len(cell) < 40]
    return len(
        {next((role for role in ROLES if fit_of(cell, role) > 2), None) for cell in short} - {None}
    )

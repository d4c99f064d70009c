"""Which way a control would turn a page, judged by its own words, arrows and icons."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from autoscrape.page.controls import Control
from autoscrape.page.furniture import words_of
from autoscrape.text.phrases import MORE as MORE_WORDS
from autoscrape.text.phrases import PAGE_WORDS, Phrases
from autoscrape.text.words import figures


class Turn(Enum):
    NEXT = auto()  # says so, in words or in markup
    ARROW = auto()  # points forward, as much else on a page does
    DOUBLE_ARROW = auto()  # the last page beside a single arrow, else the next
    MORE = auto()
    SEQUEL = auto()  # the next article or chapter
    NUMBER = auto()
    GAP = auto()
    BACK = auto()  # previous or first
    LAST = auto()


_TO = (
    r"(?:(?:(?:go|skip|move|jump|link|continue) to|goto|click (?:here )?(?:for|to see)|show|view"
    r"|see|get|(?:gehe |weiter )?zur|(?:aller|ir) a la|ir para a|vai alla|(?:ga )?naar) )?"
)
_PAGE = (
    rf"(?:{PAGE_WORDS}|pages|pag|side"
    r"|results?|records|rows|items|entries|posts|matches|set|ergebnisse|treffer|eintrage|beitrage"
    r"|resultats|articles|resultados|entradas|risultati|resultaten|berichten|записи)"
)
# What follows "next" or "previous": "page" or "20 items", and then "to", "show" or "go on".
_JAPANESE_PAGE = (
    r"(?:の? ?(?:ページ|頁|一覧|リスト|(?:検索)?結果|\d+ ?[件人名社]))?"
    r"(?:[へにを](?:進む|すすむ|戻る|移動|表示|見る)?(?:する)?)?"
)


def _turning(words: str) -> Phrases:
    return Phrases(
        rf"{_TO}(?:the |la |de )?(?:\d+ )?(?:{_PAGE} )?(?:{words})(?: \d+(?: \w+)?)?"
        rf"(?: ?{_PAGE})?(?: of \w+)?(?: (?:button|arrow|icon|link))?(?:\W+\d+)?"
    )


_WORDS = {
    Turn.GAP: Phrases(r"next \d+ pages|more pages"),
    Turn.NEXT: _turning(
        r"next|older|forward|nachste[rns]?|weiter|vor|vorwarts|altere|suivante?s?|suiv|plus anciens"
        r"|siguientes?|sig|proxim[oa]s?|seguintes?|seguent|successiv[aoei]|succ|avanti|prossim[ao]"
        r"|volgende|oudere|nastepn[aey]|dalej|nasta|næste|neste|seuraava|dalsi|dalsia|nasledujici"
        r"|kovetkezo|urmatoare?a?|urmatorul|inainte|sonraki|ileri|sljedeca|sledeca|naprej"
        r"|επόμεν[ηο]"
        r"|следующ(?:ая|ие|ий)|след|далее|дальше|вперед|наступна|далі|следваща|التالي(?:ة)?|הבא"
        r"|بعدی"
        r"|berikutnya|selanjutnya|tiếp|trang sau|ถัดไป|अगला|다음(?: ?페이지)?"
        r"|다음 ?(?:으로|목록|페이지로(?: 이동)?)|[下后後]一?[页頁]|下一页面|较早的文章"
        rf"|(?:次|つぎ){_JAPANESE_PAGE}|(?:過去|以前|古い)の?(?:投稿|記事|エントリー?)へ?|進む"
    ),
    Turn.BACK: _turning(
        r"prev|previous|back|newer|first|zuruck|vorherige[rn]?|erste[rn]?|precedente?s?|premiere?"
        r"|anterior(?:es)?|primer[ao]|primeir[ao]|indietro|prima|vorige|eerste|poprzedni[ae]"
        r"|pierwsza"
        r"|foregaende|forrige|forsta|forste|predchozi|prvni|предыдущ\w+|пред|назад|первая"
        r"|[上前]一?[页頁]|首页|이전(?: ?페이지)?"
        rf"|(?:前|まえ|最初|先頭){_JAPANESE_PAGE}|戻る"
    ),
    Turn.LAST: _turning(
        r"last|end|letzte[rn]?|ende|derniere?|fin|ultim[ao]|laatste|ostatnia|sista|sidste|siste"
        r"|posledni|последняя|в конец|[末尾]页|마지막"
        rf"|最[後終]{_JAPANESE_PAGE}"
    ),
    Turn.MORE: MORE_WORDS,
    Turn.SEQUEL: Phrases(
        r"next (?:post|article|entry|story|chapter|comic|episode|issue)|nachste[rs] "
        r"(?:artikel|beitrag|kapitel)|(?:article|chapitre) suivant|(?:articulo|entrada) siguiente"
        r"|articolo successivo|proximo (?:artigo|post)|volgende? (?:artikel|bericht)"
        r"|次の(?:記事|投稿|エントリー?|日記|話)へ?|下一[篇章]|다음 ?글"
    ),
}
_FORWARD = ">›→▶►▸❯〉⟩＞⇒➔➜➡⟶˃"
_BACKWARD = "<‹←◀◄◂❮〈⟨＜⇐⟵«≪《⏮⇤"
_SYMBOLS = {
    Turn.ARROW: re.compile(rf"[-=]*[{_FORWARD}]"),
    Turn.DOUBLE_ARROW: re.compile(rf"[»≫》⏩]|[{_FORWARD}]{{2,3}}"),
    Turn.LAST: re.compile(rf"[{_FORWARD}»]+\||[⏭⇥]|»»"),
    Turn.BACK: re.compile(rf"\|?[{_BACKWARD}]+[-=]*"),
    Turn.GAP: re.compile(r"\.{2,3}|…|•••|···"),
}
# Classes, ids, file names and icon fonts' names, the most telling first.
_ICONS = {
    Turn.BACK: re.compile(r"\b(?:prev|previous|first|back|backward|before)(?:page|link|btn)?\b"),
    Turn.LAST: re.compile(
        r"\blast(?:page)?\b|\b(?:step|fast|skip) (?:forward|next|end)\b|\bbar right"
    ),
    Turn.NEXT: re.compile(
        r"\b(?:btn|page|pager|nav|arrow|icon?|b)?(?:next|nxt)(?:page|link|btn|button|postslink|arrow)?\b"
        r"|\b(?:weiter|suivante?|siguiente|successiv[ao]|avanti|proxim[ao]|volgende|tsugi)\b"
    ),
    Turn.MORE: re.compile(r"\bload ?more\b"),
    Turn.DOUBLE_ARROW: re.compile(
        r"\bdouble (?:\w+ )?right|\bright double|(?:chevrons|angles) right"
    ),
    Turn.ARROW: re.compile(
        r"\b(?:chevron|arrow|angle|caret|triangle|arr|icon) (?:\w+ )?right\b|\bright ?arrow"
        r"|\b(?:arrow|arr) ?r(?:ight)?\b|\br ?arr(?:ow)?\b"
        r"|\b(?:rechts|droite|derecha) (?:gif|png|svg)"
        r"|\b(?:forward|fwd)\b|\b(?:triangle|caret|carat) e\b|\bright (?:gif|png|svg|icon)"
    ),
}
_NUMBER = re.compile(
    rf"[\[(]? ?(?:{_TO}{_PAGE} ?)?(\d{{1,3}}[,.]\d{{3}}|\d{{1,6}})(?: ?[-–] ?\d+)? ?[\]),.]?"
)
_EDGES = re.compile(r"^[\W_]+|[\W_]+$")
_ICON_ATTRIBUTES = ("class", "id", "name", "data-icon", "data-testid", "data-page", "data-action")
_PICTURE_ATTRIBUTES = ("src", "data-src", "href", "xlink:href")
_OTHER_NEXT = Phrases(
    r"\b(?:month|year|week|day|slide|image|photo|picture|step|tab|monat|mois|mes)\b"
)
_NEXT_PAGE = Phrases(rf"^{_TO}(?:the )?next page\b")
_ONE_DIGIT = bytes.maketrans(b"023456789", b"111111111")
_LONGEST_LABEL = 48


def turn_of(control: Control) -> Turn | None:
    """Words decide first; then what it is announced as; then its markup and its arrows."""
    element, text = control.element, control.text
    shown = turn_in(text) if len(text) <= _LONGEST_LABEL else None
    if shown not in (None, Turn.ARROW, Turn.DOUBLE_ARROW):
        return shown
    if "next" in element.get("rel", "").lower().split():
        return Turn.NEXT
    names = [name for name in control.names if name != text]
    if shown is None and len(text) > 1:
        is_next = "next" in element.get("class", "").split() or any(map(_NEXT_PAGE.are_in, names))
        return Turn.NEXT if is_next and len(text) < 24 else None
    if any(map(_NEXT_PAGE.are_in, names)):
        return Turn.NEXT
    if announced := next(filter(None, map(turn_in, names)), None):
        return announced
    # "Next month" and "Next slide" have the arrows and classes of a pager.
    return None if any(map(_OTHER_NEXT.are_in, names)) else _drawn(control, shown)


@lru_cache(maxsize=4096)
def turn_in(label: str) -> Turn | None:
    """What a label says by itself, whether or not it can be pressed."""
    # Which digits they are makes no difference, so "Case 17" and "Case 18" are judged once.
    return _turn_in(label.encode("utf-8", "replace").translate(_ONE_DIGIT))


@lru_cache(maxsize=2**15)
def _turn_in(encoded: bytes) -> Turn | None:
    label = encoded.decode()
    if number_in(label) is not None:
        return Turn.NUMBER
    words = _EDGES.sub("", label.partition(" (")[0])
    if not words:
        symbols = label.replace(" ", "").strip("[]()\ufe0f")
        return next((turn for turn, sign in _SYMBOLS.items() if sign.fullmatch(symbols)), None)
    if "_" in words:
        return _icon(words_of(words))
    return next((turn for turn, phrases in _WORDS.items() if phrases.are_all_of(words)), None)


def number_in(label: str) -> int | None:
    """The number on a link to a page; for "21-40", that of its first record."""
    match = _NUMBER.fullmatch(label.lower().removesuffix("(current)").strip())
    return figures(match[1]) if match else None


def _drawn(control: Control, shown: Turn | None) -> Turn | None:
    element = control.element
    parts = list(islice(element.iter(), 6))
    parent = element.getparent()
    if parent is not None and len(parent) == 1:
        parts.append(parent)
    names = [part.get(key, "") for part in parts for key in _ICON_ATTRIBUTES]
    pictures = (p.get(key) for p in parts if p.tag != "a" for key in _PICTURE_ATTRIBUTES)
    names += (picture[-60:].rpartition("/")[2] for picture in pictures if picture)
    drawn = _icon(words_of(" ".join(names)))
    return shown if shown and drawn in (None, Turn.ARROW) else drawn


@lru_cache(maxsize=4096)
def _icon(words: str) -> Turn | None:
    # "next last" is often the next button that comes last in its row.
    if re.search(r"\bnext\b", words) and not re.search(r"\b(?:prev\w*|skip|double)\b", words):
        return Turn.NEXT
    return next((turn for turn, name in _ICONS.items() if name.search(words)), None)

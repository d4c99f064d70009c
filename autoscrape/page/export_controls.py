"""The links and buttons that download a list as a file, and that do nothing else."""

import re
from urllib.parse import unquote, urlsplit

from autoscrape.page import urls
from autoscrape.page.acting import acts
from autoscrape.page.controls import Control, controls, input_type
from autoscrape.page.forms.native import owners, submits
from autoscrape.page.furniture import name_of, outwards, text_around
from autoscrape.page.lists.listing import Listing
from autoscrape.page.page import Page
from autoscrape.text.vocabulary import Vocabulary, bare_words

_LONGEST_NAME = 80  # characters; anything longer is a title
_FORMATS = [  # those that keep their values as text come first
    Vocabulary("csv, tsv, comma separated, comma delimited, tab delimited"),
    Vocabulary("xlsx, xls, excel, spreadsheet, tableur, hoja de cálculo, planilha"),
    Vocabulary("json, geojson"),
]
_EXPORT = Vocabulary("export*, esporta*, eksport*, экспорт*, выгруз*, 导出, エクスポート, 내보내기")
_DOWNLOAD = Vocabulary("""
    download*, herunterladen, télécharge*, descarga*, scarica*, baixar, pobierz, ladda ner, скачать,
    下载, ダウンロード, 다운로드
""")
_RESULTS = Vocabulary("""
    result*, data, records, rows, list, table, all, ergebnis*, treffer, daten, données, datos, dati
""")
_WHOLE = Vocabulary("all, full, entire, complete, alle, tout, tous, todo*, tutt*")
_OTHER_THINGS = Vocabulary("""
    pdf, xml, zip, word, docx, rtf, png, svg, image, kml, shapefile, rss, print*, copy, template,
    dictionary, guide, help, how, about, api, app, selected, this page, current page, import, upload
""")
_COMMITS_TO = Vocabulary("""
    buy, purchase*, pay, paid, payment, price, cost, costs, fee, fees, charge*, billed, credit*,
    checkout, cart, basket, premium, upgrade, subscri*, e mail*, mail, mailed, send, sent, notif*,
    schedul*, kaufen, kostenpflichtig*, gebühr*, bestell*, senden, acheter, payant*, commander,
    envoy*, courriel, comprar, pago, pagar, envia*, correo, acquista*, invia*, kopen
""")
_ASKS_FOR = Vocabulary("order, request")  # on the control itself; beside it, they may mean sorting
_PRICE = re.compile(r"[$€£¥] ?\d|\d ?(?:[$€£]|usd|eur|gbp|chf)", re.IGNORECASE)


def export_controls(page: Page, listing: Listing | None) -> list[Control]:
    """The likeliest to give the whole list first."""
    records = {e for record in listing.records for e in record.elements} if listing else set()
    ranks = {c: rank for c in controls(page) if (rank := _rank(c))}
    wrappers = {e for control in ranks for e in control.element.iterancestors()}
    found = [
        control
        for control in ranks
        if control.element not in wrappers
        and records.isdisjoint(outwards(control.element, 12))
        and any(map(page.visible, outwards(control.element, 3)))  # its menu may be closed
        and not control.disabled
        and _is_harmless(control)
    ]
    return sorted(found, key=ranks.__getitem__)


def names_export(text: str) -> bool:
    words = bare_words(text)
    return any(kind.find(words) for kind in (_EXPORT, _DOWNLOAD, *_FORMATS))


def commits_user(text: str) -> bool:
    """Whether words speak of paying, or of mail to be sent."""
    return bool(_COMMITS_TO.find(bare_words(text)) or _PRICE.search(text))


def _rank(control: Control) -> tuple[bool, int] | None:
    if len(control.text) > _LONGEST_NAME:
        return None
    words = bare_words(" ".join(control.names)[: 2 * _LONGEST_NAME])
    if not words:  # a bare icon
        words = " ".join(map(name_of, outwards(control.element, 0) + list(control.element)))
    address = urlsplit(control.url or "")
    hints = bare_words(unquote(f"{address.path.rpartition('/')[2]} {address.query}"))
    is_export, is_download = _EXPORT.starts(words), _DOWNLOAD.find(words)
    if _OTHER_THINGS.find(words):
        return None
    for said in (words, hints if is_export or is_download else ""):
        for place, format in enumerate(_FORMATS):
            if format.find(said):
                return not _WHOLE.find(words), place
    is_bare = _EXPORT.is_all_of(words) or _DOWNLOAD.is_all_of(words)
    fits = is_bare or ((is_export or is_download) and _RESULTS.find(words))
    return (
        (not _WHOLE.find(words), len(_FORMATS)) if fits and not _OTHER_THINGS.find(hints) else None
    )


def _is_harmless(control: Control) -> bool:
    page, element = control.page, control.element
    names = " ".join(control.names)
    if acts(control) or commits_user(names) or _ASKS_FOR.find(bare_words(names)):
        return False
    if (control.href or "").lower().startswith("mailto:") or "confirm(" in element.get(
        "onclick", ""
    ):
        return False
    form = owners(page).get(element) if submits(element) else None
    target = control.url or (form is not None and urls.resolve(page.base, form.get("action", "")))
    if target and not urls.same_site(page.url, target):
        return False
    if commits_user(unquote(urlsplit(target or "").path)) and target != page.url:
        return False
    if form is not None and any(input_type(e) == "email" for e in form.iter("input")):
        return False
    # "Email these results" may stand beside it, as another control.
    beside = text_around(page, element)
    others = (c.text for c in controls(page) if c.text in beside and commits_user(c.text))
    for text in others:
        beside = beside.replace(text, "")
    return not commits_user(beside)

"""The wording of totals, ranges, page numbers and caps. Groups are named for what they hold."""

from autoscrape.text.phrases import PAGE_WORDS, Phrases

_DIGITS = r"(?:\d{1,3}(?:[,.' ]\d{3}){1,3}|\d{1,2}(?:,\d\d){1,2},\d{3}|\d{1,12})(?![.,:]?\d|/\d+/)"
_START = r"(?<![\d$€£#§/-])(?<!\d[.,:])"
_ROUGHLY = (
    r"about|approx\w*\.?|around|roughly|an estimated|~|ca\.?|circa|etwa|ungefahr|rund|environ"
    r"|aproximadamente|cerca de|unos|ongeveer|okolo|cirka|около|примерно"
)
_OVER = (
    r"more than|over|at least|>|mehr als|uber|mindestens|plus de|mas de|mais de|piu di|oltre"
    r"|meer dan|ponad|wiecej niz|mer an|fler an|mere end|vice nez|более"
)
_THINGS = (
    r"(?:(?:search )?results?|records?|entries|entry|rows?|items?|match(?:es)?|hits?"
    r"|(?:such)?ergebnis(?:sen?)?|treffern?|eintrag(?:en?)?|datensatz(?:en?)?|resultate?n?"
    r"|resultats"
    r"|enregistrements?|reponses?|elements?|entrees?|lignes?|resultados?|regist(?:r?os?)"
    r"|coincidencias?|elementos?|risultat[oi]|element[oi]|(?:zoek)?resultaten|rijen|wynik(?:i|ow)?"
    r"|rekord(?:y|ow)?|traff(?:ar)?|treff|resultater|vysledk[uy]|zaznam[uy]?"
    r"|результат(?:а|ов)?|запис(?:ь|и|ей)|sonuc|kayıt|talalat|tulosta|rezultate|hasil)\b"
    r"(?:\((?:e?s|en?)\))?"
)
_FOUND = (
    r"(?:found|returned|match(?:ed|es|ing)?|retrieved|located(?! \w)|gefunden|trouvee?s?"
    r"|(?:meets?|met|satisf(?:y|ies|ied)|fits?)(?= (?:your|the) (?:\w+ )?(?:criteria|query|search))"
    r"|correspond\w*"
    r"|encontrad[oa]s?|trovat[aeio]|gevonden|hittades|fundet|funnet|bulundu)\b"
)
_WE_FOUND = (
    r"\b(?:found|returned|matched|yielded|produced"
    r"|(?:(?<=search )|(?<=query ))(?:resulted in|generated|identified|located|retrieved"
    r"|brought (?:back|up)|turned up)"
    r"|ergab|lieferte|gefunden|trouve|retourne"
    r"|encontr(?:aron|ado|ados|adas|amos|o|ou)|trovat[aeio]|gevonden|znaleziono|hittade|fandt|fant"
    r"|nalezeno|найден[оа]?)"
)
_SHOWING = (
    r"\b(?:showing|displaying|viewing|shown|loaded|viewed|zeige|angezeigt|affichage(?: de)?"
    r"|mostrando|exibindo|a mostrar|visualizzati|toont|getoond|wyswietlono|visar|viser|показано)"
)
_OF = (
    r"(?:out of|of|von|sur|de|di|su|van|ze?|av|af|из|/)"
    r"(?:\s*(?:a total of|total|insgesamt|un total de|um total de|un totale di|in totaal|totalt"
    r"|exactly|de))?"
)
_DOTS = r"\.\.(?!\.)|(?<=\d)(?:\.\.\.|…)(?=\d)"  # with spaces, three are the gap in a pager
_TO = rf"(?:-|{_DOTS}|~|to|through|thru|bis|a|al|au|ate|tot(?: en met)?|t/m|do|till?|az|по|до)"
_PAGE = rf"\b(?:{PAGE_WORDS}|pg\.?|pag\.|side)"
_FIRST = (
    r"(?:first|top(?! \d+ (?:search|quer))|most recent|ersten|primer[oa]s|primeir[oa]s|prim[ie]"
    r"|eerste|pierwsz\w+|forsta"
    r"|forste|prvnich|первые)"
)
_WORD = r"[^\W\d][\w'()-]*"
_IN_ALL = r"(?:(?:in )?total|in all|altogether|insgesamt|au total|en total|in totale|in totaal)"
_NO_RECORDS = r"(?:usd|eur|gbp|chf|[ac]ud|cad|euros?|dollars?|pounds?|kr|zl|pages|seiten)\b"
# What a page of results is headed with.
_RESULTS_TITLE = (
    r"(?:(?:search|query) results?|suchergebnis(?:se)?|resultats de (?:la |votre )?recherche"
    r"|resultados d[ea] (?:la )?(?:busqueda|pesquisa|busca|consulta)"
    r"|risultati (?:della |di )ricerca|zoekresultaten|s[oø]ke?resultat(?:er)?"
    r"|wyniki wyszukiwania|vysledky vyhledavani|результаты поиска)"
)
_COUNTER = "[件条條筆건]"  # what Japanese, Chinese and Korean count records with


def _number(name: str) -> str:
    return rf"(?P<{name}>{_DIGITS})"


_TOTAL = (
    rf"(?P<count>(?:(?P<roughly>{_ROUGHLY})\s*|(?P<over>{_OVER})\s*)?{_number('total')}"
    r"(?P<plus> ?\+| or more)?)"
)
_COUNT = rf"(?<!\w){_START}{_TOTAL}"
_YEAR = r"(?:19[5-9]|20[0-4])\d\b"
_MONTH = (
    r"(?:jan|ene|genn|fe[bv]|mar[czs]?[oh]?\b|a[pbv]r|ma[iy]o?\b|ju[nli]|a[ug][go]|aout|sep"
    r"|o[ck]t|nov|d[ei][cz]\w*(?:er|re|ro)\b)"
)
_NO_TIME = rf"(?! (?:ms|sec)| {_MONTH}\w*,? {_YEAR})"
_SPAN = rf"{_START}{_number('first')}\s*{_TO}\s*(?:{_WORD} )??{_number('last')}"

RANGES = (
    Phrases(rf"{_SPAN}\s*(?:(?!{_MONTH}|de ){_WORD} ){{0,2}}?(?:[(,]|[])] ?)?{_OF}\s*{_TOTAL}"),
    Phrases(
        rf"(?:{_SHOWING}|\b{_THINGS}):?\s*{_SPAN} (?:from |\((?=[\d,. ]+\)))(?!{_YEAR}){_TOTAL}"
    ),
    Phrases(rf"{_SPAN} from {_TOTAL} {_THINGS}"),
    Phrases(rf"{_START}{_TOTAL} ?件中 ?{_number('first')} ?件?目? ?[-~～〜] ?{_number('last')}"),
)
OPEN_RANGE = Phrases(rf"(?:{_SHOWING}|\b{_THINGS}):?\s*{_SPAN}")
PAGE_OF = Phrases(
    rf"{_PAGE}:?\s*\[?{_number('page')}\]?\s*\(?{_OF}\s*(?P<roughly>(?:{_ROUGHLY}) )?"
    rf"{_number('pages')}(?! {_THINGS})"
)
OF_PAGES = Phrases(rf"{_START}{_number('page')}\]?\s*{_OF}\s*{_number('pages')} (?:pages|seiten)")
# What follows the first number in each of those.
AFTER_PLACE = Phrases(rf"\d[]\s(]*(?:{_TO}|{_OF}|件)")
# From the surest way to state a total to the least sure.
TOTALS = (
    Phrases(rf"{_COUNT} (?:{_OF} {_DIGITS} )(?:{_WORD} ){{1,2}}match"),
    Phrases(rf"(?:{_SHOWING}|{_FIRST}):?\s*{_DIGITS} (?:{_WORD} ){{0,2}}?{_OF}\s*{_TOTAL}"),
    Phrases(rf"(?m:^){_DIGITS} {_OF} {_TOTAL} (?:{_THINGS}|{_WORD} (?:shown|loaded|displayed))"),
    Phrases(rf"\d (?:{_WORD},? ){{1,8}}{_OF} {_TOTAL} {_IN_ALL}(?! \w)"),
    Phrases(rf"\d (?:{_WORD},? ){{1,8}}(?:of|sur|de|di|su) (?:a|un|um) totale? \w\w {_TOTAL}"),
    Phrases(rf"\d (?:{_WORD} )?(?:shown|displayed|listed),? {_OF} {_TOTAL}"),
    Phrases(rf"contient {_TOTAL} {_WORD}, dont (?:les )?\d"),
    Phrases(rf"{_COUNT} (?:{_WORD} ){{0,4}}?{_FOUND}(?! \d)"),
    Phrases(rf"{_WE_FOUND}(?: ?[:=])?\s(?:a total of |insgesamt )?{_TOTAL}{_NO_TIME}"),
    Phrases(rf"\b{_THINGS} {_FOUND} (?:-|is|was) (?!{_YEAR}){_TOTAL}(?m:\.?$)"),
    Phrases(rf"(?:\bnumber|#) of (?:matching )?{_THINGS}(?: is| was| ?[:=]) {_TOTAL}(?m:\.?$)"),
    Phrases(rf"(?:{_SHOWING} all|{_SHOWING}(?= \S+ {_THINGS} for)) {_TOTAL}"),
    Phrases(
        rf"(?m:^|(?<=[|(.] )|(?<=\())(?:(?:total|(?:total )?(?:number|no\.?) of"
        rf"|anzahl(?: der)?|nombre d[e']"
        rf"|(?:numero|total) d[ei]|totale|(?:totaal )?aantal|liczba|antal"
        rf"|pocet|всего|all) ?)?{_THINGS}(?: count| in total)?"
        rf"(?: ?[:=]\s?| [(\[](?=[\d,. ]+[)\]])){_TOTAL}(?!\s*{_TO}\s*\d| \d)"
    ),
    Phrases(rf"(?m:^)(?:total {_THINGS} |total count ?:\s?){_TOTAL}(?m:$)"),
    Phrases(
        rf"(?m:^)(?:{_RESULTS_TITLE}|total {_THINGS}) ?[-:(] ?(?!{_YEAR}){_TOTAL}"
        rf"(?: (?:in )?total)?\)?(?m:$)"
    ),
    Phrases(rf"(?m:^)list[ae]? \({_TOTAL}\)(?m:$)"),
    Phrases(rf"\b(?:matching|in total):\s?{_TOTAL}(?m:$)"),
    Phrases(
        rf"\b(?:total number of |totaal aantal |(?:nombre|numero) totale? d(?:[ei] |')"
        rf"|gesamt(?:an)?zahl (?:der )?){_WORD}(?: {_WORD})? ?:\s?{_TOTAL}"
    ),
    Phrases(rf"\d \({_TOTAL} (?:in )?total\)"),
    Phrases(rf"\d,? \(?(?:total|insgesamt|gesamt|totale|totaal):? {_TOTAL}(?! (?:pages|seiten))"),
    Phrases(rf"(?!{_YEAR}){_COUNT} ?(?:total |matching )?{_THINGS}"),
    Phrases(
        rf"(?:全|共|合計|総数|件数|結果|該当|총|找到|결과)[:：は]? ?"
        rf"{_TOTAL} ?{_COUNTER}(?!ずつ|まで)"
    ),
    Phrases(
        rf"{_START}{_TOTAL} ?{_COUNTER}(?:の\w{{1,8}}が)?(?:見つかり|ヒット|該当|结果|記錄|记录)"
    ),
    Phrases(rf"{_PAGE} \d+ {_OF} \d+,? \(?{_TOTAL} (?!pages|per |seiten){_WORD}(?m:\.?$)"),
    Phrases(rf"{_COUNT} {_WORD} (?:in|on) \d+ pages"),
    Phrases(rf"(?m:^){_TOTAL} (?:in )?total(?m:$)"),
    Phrases(
        rf"(?m:^)(?:total|totale|totaal|gesamt|insgesamt|razem|всего):? {_TOTAL}"
        rf"(?m:(?: (?!{_NO_RECORDS}){_WORD})?$)"
    ),
    Phrases(rf"(?m:^)(?:there (?:are|is|were) ){_TOTAL} {_WORD} (?:for|that|in total)\b"),
)
BARE_COUNT = Phrases(rf"\W*{_TOTAL} (?!pages?\b|per\b){_WORD}(?: {_WORD})?\.?")
# A heading such as "Permits (46)". In the singular, as in "Precinct (46)", the number is a name.
TITLED_COUNT = Phrases(rf"(?:{_WORD} ){{0,3}}\w+(?:s|list|liste|en) [(\[]{_TOTAL}[)\]]")
# Whole lines that are too bare to be believed anywhere but beside a list.
_SOME = r"\d{1,4}"  # the rows on show
_AFTER_LABEL = rf"(?: ?[-:=] ?| | ?\(){_TOTAL}(?: (?:in )?total)?\)?"
TERSE_COUNTS = Phrases(
    rf"(?:(?:{_RESULTS_TITLE}|results)(?: for (?:\"[^\"]+\"|'[^']+'))?"
    r"|(?:record|result|row|item) ?count"
    rf"|total(?: count| {_THINGS})?|count|found|n(?= ?=)|(?:treffer|gesamt)?anzahl"
    rf"|(?:(?:total )?(?:number|no\.?) of|(?:cantidad|quantidade) de) {_THINGS}){_AFTER_LABEL}"
)
TERSE_PLACES = (
    Phrases(rf"(?:(?:listing|you have seen) )?(?P<shown>{_SOME}) ?{_OF} ?{_TOTAL}(?: {_THINGS})?"),
    Phrases(rf"1 ?{_TO} ?(?P<shown>{_SOME}) (?:\(|\| ){_TOTAL}\)?"),
    Phrases(rf"{_TOTAL} {_WORD},? \(?{_SHOWING} 1 ?{_TO} ?(?P<shown>{_SOME})\)?"),
)
_PAGE_PLACE = rf"{_PAGE} \d+ ?{_OF} ?(?P<pages>\d+)"
BESIDE_PAGES = (
    Phrases(
        rf"(?:{_SHOWING} )?{_PAGE_PLACE}(?: ?[-|,]? \(?| for )(?:total(?: {_THINGS})?:? )?"
        rf"{_TOTAL}(?: {_WORD})?\)?"
    ),
    Phrases(rf"{_TOTAL} {_WORD} ?[-|,] {_PAGE_PLACE}"),
)
# These count whatever their noun says, which may be fees or visitors.
_NOUN = rf"(?P<noun>{_WORD}(?: {_WORD})?)"
NAMED_COUNTS = (
    Phrases(rf"(?:total|number of|no\.? of) {_NOUN} ?[:=] ?{_TOTAL}"),
    Phrases(rf"{_NOUN}(?: count)?(?: ?: ?| - ){_TOTAL}"),
    Phrases(rf"(?:all|matching) {_NOUN} \({_TOTAL}\)"),
    Phrases(rf"{_NOUN} found \({_TOTAL}\)"),
    Phrases(rf"{_RESULTS_TITLE} (?:[-:] |\(){_TOTAL} {_NOUN}\)?"),
    Phrases(rf"(?:you have seen )?{_SOME} {_OF} {_TOTAL} {_NOUN}"),
    Phrases(
        rf"(?:there (?:are|were) (?:currently )?)?(?:(?:a )?total of )?{_TOTAL} (?:total )?{_NOUN}"
        rf"(?: {_IN_ALL}| in (?:this|the) list)?\.?"
    ),
)

# Words around a number that make it a setting, a limit or the size of the whole database.
NO_TOTAL_BEFORE = Phrases(
    rf"(?:\b(?:show|display|view|list|load|next|previous|last|latest|up to|at most|max\w*\.?"
    rf"|maximum of|limit\w*(?: to| of| is)?|than|exceeds?|contains?|holds?|includes?|search|browse"
    rf"|for|in|since|year|number|from|all|export|download|selected|page|pages|steps?|sections?"
    rf"|chapters?|slides?|photos?"
    rf"|images?|ages?|every|per page|bis zu|hochstens|enthalt|jusqu'a|contient|hasta|contiene"
    rf"|{_FIRST})|\d ?{_TO}|\d {_OF}):? $"
)
NO_RANGE_BEFORE = Phrases(
    r"\b(?:pages?|seiten?|paginas?|steps?|sections?|chapters?|slides?|photos?|images?|ages?|days?"
    r"|weeks?|parts?|lots?|copyright|\(c\)):? $"
)
# A measure, as in "4 - 6/7 weeks", or a second span, as in "409 to 410/414 to 415".
NO_RANGE_AFTER = Phrases(
    rf"^ ?(?:%|{_TO} ?\d|(?:minutes|hours|days|weeks|months|years|bce?|ad|ce|[kcm]m|kg)\b)"
)
ONLY_SHOWN = Phrases(rf"{_SHOWING}:? $")
NO_TOTAL_AFTER = Phrases(
    r"^ ?(?:(?:per|pro|par|por|na|a|/|on (?:this|each)|to a) ?(?:page|seite|pagin|stron|sid)"
    r"|at a time|selected|checked|max|in (?:the |our |your )?(?:database|cart|basket)|added|updated"
    r"|(?:are |is )?(?:shown|displayed)|premiers"
    # What a list of suggestions tells a screen reader.
    r"|(?:are |is )?available(?:[,.] (?:use|press)|\.?$))"
)

_SHOWN_FIRST = rf"{_FIRST} {_number('cap')}"
CAPS = (
    Phrases(rf"\b{_SHOWN_FIRST}(?! (?:char|letter|digit|day|week|month|year|word))"),
    Phrases(rf"{_number('cap')} (?:premier|primer[oa]s|primeir[oa]s)"),
    Phrases(
        rf"\b(?:at most|up to|no more than|max(?:imum|imal|imaal|imo|\.)?(?: of| de)?|limit(?: of"
        rf"|:)?"
        rf"|(?:limited|capped|restricted|truncated) (?:to|at)|hochstens|bis zu|limitee?s? a"
        rf"|limitad[oa]s? a|limitat[aeio] a|al massimo|beperkt tot"
        rf"|auf(?= \S+ \w+ be(?:grenz|schrank)))"
        rf" {_number('cap')}(?: (?:matching )?{_THINGS}|(?! \w)| (?:are|can|will|per search))"
        r"(?! (?:per|pro|par|por|a) (?:page|seite|pagina))"
    ),
    Phrases(rf"\b(?:maximum (?:number )?of {_THINGS}|result limit)\D{{1,20}}{_number('cap')}"),
    Phrases(rf"\bonly {_number('cap')} (?:{_WORD} ){{0,3}}(?:shown|displayed|listed)"),
)
ABOUT_RESULTS = Phrases(
    rf"\b{_THINGS}|\b(?:show|display|listed|return|search|angezeigt|affich|muestr|mostra|exib"
    r"|visualizz|getoond|weergegeven|wyswietl|visas|vises|zobraz|показ)"
)
ABOUT_EXPORTS = Phrases(r"export|download|print|select up|compare|csv|excel")
STANDING = Phrases(
    r"\b(?:will|can|may|searches|queries|each search|per search|any search|a search|at most|up to"
    r"|a maximum|(?:is|are) (?:limited|capped|restricted)|hochstens|bis zu|maximal)\b"
)
CUT_SHORT = Phrases(
    r"\btoo many (?:\w+ )?(?:results|records|matches|hits|rows|items|entries)"
    r"|\bmore \w+ (?:\w+ ){0,2}than (?:can|could|we can) (?:be )?(?:show|display|list|return)"
    r"|\b(?:more|additional|further) (?:\w+ )?exist\b"
    r"|\b(?:narrow|refine) your search to see (?:more|all|the rest)"
    r"|\bsearch (?:is|was) too broad|\bnot all (?:\w+ ){1,2}(?:are|were|could be) (?:shown"
    r"|displayed)"
    r"|\b(?:results?|list) (?:\w+ ){0,2}(?:truncated|been limited|were limited|was limited|cut off)"
    r"|(?:exceed(?:s|ed)|reached) the (?:\w+ )?(?:maximum|limit)|\b(?:result|record) limit"
    r" (?:\w+ ){0,4}(?:reached|exceeded)|maximum (?:\w+ ){0,4}(?:reached|exceeded)",
    r"\bzu viele (?:treffer|\w*ergebnisse|datensatze)|\btrop de (?:resultats|reponses)"
    r"|\bdemasiados (?:resultados|registros)|\btroppi risultati|\bmuitos resultados"
    r"|\bte veel (?:\w*resultaten|treffers)|\b(?:zbyt|za) (?:wiele|duzo) wynikow"
    r"|\bfor mang[ae] (?:traffar|treff|resultat)|\bprilis mnoho (?:vysledku|zaznamu)"
    r"|слишком много (?:результатов|записей)",
    r"\b(?:list|results?) (?:\w+ ){0,2}(?:shortened|abridged|curtailed)|\bpartial (?:list|results)",
    r"\b(?:maximal\w*|hochst\w+|\w*limit)\b(?: \w+){0,5} (?:uberschritten|erreicht)"
    r"|\b(?:\w*liste|\w*ergebnis\w*) (?:\w+ ){0,2}gekurzt|\bnicht alle (?:treffer|\w*ergebnisse)",
    r"\b(?:nombre maxim\w+|limite)(?: \S+){0,5} (?:atteint|depass)"
    r"|\b(?:liste|resultats) (?:\w+ ){0,2}tronque",
    r"\b(?:super|exced|alcanz|ating|raggiunt)\w+ (?:\w+ ){0,2}(?:maximo|massimo|limite)"
    r" (?:(?:\w+ )?d[ei] (?:res|ris|reg)|permitido|consentito)",
    r"\bmaxim\w+ aantal (?:\w+ ){1,3}(?:bereikt|overschreden)",
    r"\b(?:would|will) (?:return|produce|match) (?:more than|over|too many)",
    r"\b(?:range|period|span|interval) (?:\w+ ){0,2}(?:(?:cannot|can't|(?:may|must|can) not) "
    r"(?:exceed|be (?:more|longer|greater))|exceeds|too (?:wide|large|long|broad))"
    r"|\bzeitraum (?:\w+ ){0,2}(?:zu (?:gro\w+|lang)|(?:hochstens|maximal) \d)",
)
NOT_RESULTS = Phrases(
    r"\b(?:cart|basket|saved|favou?rites|notifications?|comments|recent|cookies?)"
)


ABOUT_SEARCH = Phrases(r"search|such|recherch|bus[qc]|ricerca|pesquis|zoek|match|criteri|result")

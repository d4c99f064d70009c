"""Patterns for what sites say, written in lower case and without accents."""

import re
import unicodedata
from functools import cache

from autoscrape.lazy import lazy
from autoscrape.text.words import straight


class Phrases:
    """Alternatives, a line or several each, compiled on first use to keep start-up quick."""

    def __init__(self, *alternatives: str) -> None:
        self._source = "|".join(alternatives)

    @lazy
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def are_in(self, text: str) -> bool:
        return self.pattern.search(plain(text)) is not None

    def are_all_of(self, text: str) -> bool:
        return self.pattern.fullmatch(plain(text)) is not None


def plain(text: str) -> str:
    """Lower case, without accents on Latin letters, and with straight quotes and dashes."""
    if text.isascii():
        return text.lower()
    # The lower case of İ is two characters, and callers find their place in `text` by the result.
    return straight(text).replace("İ", "i").lower().translate(_plain_letters())


@cache
def _plain_letters() -> dict[int, str]:
    letters = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xE0, 0x180)}
    return letters | {ord(a): b for a, b in zip("øłё", "olе", strict=True)}


NOTHING_FOUND = Phrases(
    r"\b(?:no|zero) (?:(?!more|further|other|additional|longer|for |to |of |in |on )[\w'-]+ ){0,3}?"
    r"(?:results?|records?|matches|hits|entries|rows|items|data)\b"
    r"(?! (?:yet|selected|checked|per|will|is (?:stored|shared)|entry))",
    r"\bno (?!more|further|other)(?:[\w'-]+ ){1,4}?(?:found|located"
    r"|match(?:ed|es|ing)?|(?:meets?|met) "
    r"(?:your|the)|returned|to (?:display|show))\b",
    r"\bnone (?:\w+ )?found|\bno such \w+|(?:n't|not) find anything",
    r"\bnothing (?:was )?(?:found|match|to (?:show|display))",
    r"(?:not|n't|unable to) (?:find|match|return|locate|yield|produce) any",
    r"(?:search|query|we) (?:returned|found|matched) no",
    r"\bthere (?:are|were) no [\w ]{1,30} (?:for|that|with) (?:your|this|that|these|the)",
    r"\bno (?:\w+ ){1,2}(?:are |is )?(?:on file|on record|listed under|registered under)\b",
    r"\bkeine?n? (?!weitere)(?:\w+ ){0,2}?(?:\w*ergebnis|treffer|eintrag|daten(?:satz\w*)?\b"
    r"|resultat|gefunden)|\bnichts gefunden",
    r"\baucune? (?:\w+ ){0,2}?(?:resultat|enregistrement|donnee|element|reponse|trouve"
    r"|ne correspond|n'a ete trouve)|\bpas de resultat",
    r"\bno se (?:han? )?(?:encontr|hall)|\b(?:sin|no hay|no existen) (?:resultados|registros|datos"
    r"|coincidencias)|\bningun (?:resultado|registro|dato)",
    r"\bnessuna? (?:\w+ )?(?:risultat|record|element|dato|corrispondenz|trovat)"
    r"|\balcun risultat"
    r"|\bnon (?:sono stati trovati|ha prodotto risultat|ci sono risultati)",
    r"\bnenhuma? (?:\w+ )?(?:resultado|regist|dado|encontrad|foi encontrad)"
    r"|\bnao foram encontrad|\bsem (?:resultados|regist)",
    r"\bgeen (?:\w+ )?(?:\w*resultaten|gegevens|records|treffers|gevonden)|\bniets gevonden",
    r"\bbrak (?:wynikow|danych|rekordow|pasujacych)|\bnie znaleziono",
    r"\b(?:inga|ingen) (?:\w*resultat|traff|treff|poster)",
    r"\bzadne (?:vysledky|zaznamy)|\bnebyl\w* nalezen|\bnic nenalezeno",
    r"не найдено|нет (?:результатов|данных|записей)",
)
# Weaker than the above: these decide only where a short message is all that a search brought.
DENIAL = Phrases(
    r"\b(?:no|not|none|nothing|nobody|never|unknown|zero|kein\w*|nicht\w*|unbekannt|aucune?|pas"
    r"|inconnue?|introuvable|ningun\w*|sin|nessun\w*|non|nenhuma?|nao|geen|niet\w?|brak|nie|ing[ae]n?"
    r"|inte|ikke|ei|nincs|nem|nu|niciun|zadn\w+|не|нет|δεν)\b|n't\b|bulunamad"
    r"|^\W*0 \w"
)
# Between the two: enough to doubt a list, where "No. 7" and "not official" are not.
MISS = Phrases(
    r"\b(?:nobody|no one|nothing|sorry|unfortunately|not (?:be )?(?:found|known)|niemand\w*"
    r"|nichts|leider|desole\w*|introuvable|lo sentimos|spiacenti|helaas|niestety)\b"
)
INABILITY = Phrases(
    r"\b(?:(?:can ?not|can't|could not) be (?!found|located)|unavailable|not available|maintenance"
    r"|later|error|allowed|permitted|authori[sz]ed|understand|agree|verfugbar|moglich|spater|fehler"
    r"|disponible|plus tard|erreur|mas tarde|errore|beschikbaar)"
)
PAGE_WORDS = r"page|seite|pagina|strona|strana|stranka|sida|sivu|oldal|sayfa|страниц\w*"
ALL_WORDS = "all[ae]?s?|tou(?:s|t|tes)|tod[oa]s|tutt[ioe]"
ALL = Phrases(rf"^\W*(?:{ALL_WORDS})\b")
# In the label of the field for a range's upper end.
UNTIL_WORDS = r"to|until|before|through|end\w*|bis|au|hasta|at[eé]|al|tot"
LOADING = Phrases(
    r"\W*(?:(?:loading|fetching|retrieving|(?:searching|processing)(?=.))(?: (?:the |your |more )?"
    r"(?:data|results|records|rows|items|page|content|request|more))?"
    r"|(?:loading|searching|processing) [\w ]{1,25}(?:\.\.\.|…)|please wait|one moment"
    r"|(?:daten )?(?:wird|werden) geladen|laden|lade|ladt|bitte warten"
    r"|(?:chargement|recherche|traitement) en cours|chargement|veuillez patienter"
    r"|cargando|buscando|procesando|caricamento(?: in corso)?|attendere|carregando|a carregar"
    r"|aguarde|bezig met (?:laden|zoeken)|even geduld|ladowanie|wczytywanie|laddar|indlæser"
    r"|laster|nacitani|загрузка)(?:\W+please wait)?\W*"
)
MORE = Phrases(
    r"(?:load|show|view|see|display|get|fetch) (?:\d+ )?(?:more|next|older|additional)"
    r"(?: \d+)?(?: \w+)?|(?:\d+ )?more (?:results|records|items|rows|entries|posts)",
    r"(?:show|view|see|display|list) all \d[\d,]*(?: \w+)?|alle \d[\d.]* (?:\w+ )?anzeigen",
    r"(?:mehr|weitere)(?: \w+)? (?:laden|anzeigen|zeigen)|weitere (?:ergebnisse|treffer)",
    r"(?:voir|afficher|charger) (?:plus|davantage|la suite)(?: de \w+)?|plus de resultats",
    r"(?:ver|mostrar|cargar|carregar) (?:mas|mais)(?: \w+)?|(?:mas|mais) resultados",
    r"(?:carica|mostra|vedi) (?:altr[ioe]|di piu)(?: \w+)?|altri risultati",
    r"(?:laad|toon) meer(?: \w+)?|meer (?:\w+ )?(?:laden|tonen|weergeven)|meer resultaten",
    r"(?:pokaz|zaladuj|wczytaj) wiecej|(?:visa|ladda) (?:fler|mer)|(?:vis|indlæs|last) flere",
    r"(?:nacist|zobrazit) (?:dalsi|vice)|(?:показать|загрузить) (?:еще|больше)(?: \w+)*",
    r"もっと見る|加载更多|더 ?보기",
)

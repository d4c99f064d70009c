"""The wording of blocks, lost sessions and errors. A headline counts only as a whole sentence."""

from autoscrape.text.phrases import Phrases


def _headline(*alternatives: str) -> Phrases:
    code = r"(?:(?:http |error |fehler |erreur )*[45]\d\d(?: error)?|error|sorry|oops)"
    return Phrases(rf"\W*(?:{code}\W+)*(?:{'|'.join(alternatives)})(?:\W+{code})?\W*(?:[|:] .*)?")


def block_hints(text: str) -> list[str]:
    """The words in it that a block would need. A crawl asks this of every page, so it is quick."""
    letters = text.encode("utf-8", "replace").translate(_ONLY_LETTERS)
    hints = [*_BLOCK_WORDS.intersection(letters.split())]
    hints += (part for part in (b"captcha", b"you see", b"e shown", b"t shown") if part in letters)
    cyrillic = () if text.isascii() else ("обот", "оступ", "апросов")
    return [hint.decode() for hint in hints] + [part for part in cyrillic if part in text]


_ONLY_LETTERS = bytes(c | 32 if chr(c).isascii() and chr(c).isalpha() else 32 for c in range(256))
# Each wording of a block below needs one of these, cut short at its first accent.
_BLOCK_WORDS = frozenset(
    b"""human bot robot person security challenge challenges turnstile characters letters image
    picture checking cookies unusual automated suspicious many blocked banned limited limit denied
    forbidden rejected unsuccessful permission exceeded reached quota tomorrow interruption
    roboter mensch bild imagen imagem immagine afbeelding
       verweigert anfragen humain refus refuse interdit trop humano denegado demasiadas umano negato
    troppe rob robo negado muitas mens geweigerd veel robotem odmowa nekad odep odepren
    """.split()
)
BLOCKED = Phrases(
    r"\b(?:verify|verifying|confirm|prove|show us|make sure|making sure) (?:that )?you(?: are|'re) "
    r"(?:a )?(?:human|not a (?:ro)?bot|real person)|\bare you a (?:ro)?bot\b"
    r"|\bi(?:'m| am) not a robot"
    r"|\b(?:complete|solve|enter|pass) (?:the|this) (?:\w+ )?(?:\w*captcha|security check"
    r"|challenge)"
    r"|\b(?:type|enter) the (?:characters|letters|code|text) (?:you see|shown|in the (?:image"
    r"|picture))"
    r"|captcha (?:\w+ ){0,2}(?:required|failed|incorrect|invalid)|(?:incorrect|invalid) captcha"
    r"|\bchecking (?:your browser|if the site connection)|enable javascript and cookies to continue"
    r"|\b(?:unusual|automated|suspicious) (?:traffic|activity|requests|queries) (?:from|detected"
    r"|has)"
    r"|\bdetected (?:unusual|automated|suspicious)"
    r"|\btoo many (?:requests|searches|queries) (?:from|in)"
    r"|\b(?:you|your (?:ip|address|ip address|access|request)) (?:ha(?:ve|s) been|was|is"
    r"|are(?: being)?) "
    r"(?:temporarily )?(?:blocked|banned|rate.limited|denied)|the requested url was rejected"
    r"|\byou(?: have|'ve)? (?:made|sent) too many|\byou (?:do not|don't) have permission to access"
    r"|\byou(?: have|'ve) (?:exceeded|reached) (?:the|your) (?:\w+ ){0,3}(?:searches|requests"
    r"|rate limit)"
    r"|access to this (?:page|site) has been denied"
    r"|\b(?:daily|hourly|monthly) (?:\w+ )?(?:limit|quota) (?:\w+ ){0,4}(?:reached|exceeded)"
    r"|\bquota (?:\w+ ){0,2}(?:exceeded|reached|used)|\b(?:come back|try again) tomorrow",
    r"\bkein (?:roboter|bot)\b|dass sie ein mensch sind|\bpas un robot|vous etes (?:un )?humain"
    r"|\bno (?:soy|eres|es) un robot|que (?:eres|es) (?:un )?humano|\bnon (?:sono|sei) un robot"
    r"|(?:sei|essere) (?:un essere )?umano|\bnao (?:sou|e) um robo|voce e humano|\bgeen robot"
    r"|u een mens bent|nie jeste[ms] robotem|inte (?:ar )?en robot|ikke (?:er )?en robot"
    r"|ne(?:jsem|jste) robot|не робот",
    r"\b(?:zeichen|caracteres|caratteri|tekens|code|codigo|codice) (?:\S+ ){1,4}?(?:l'|dell')?"
    r"(?:bild|image[nm]?|immagine|afbeelding)\b",
)
BLOCKED_HEADLINE = _headline(
    r"access (?:is )?(?:denied|blocked|forbidden)|forbidden|too many (?:requests|searches)(?:,.*)?"
    r"|rate limit (?:exceeded|reached)|request (?:blocked|rejected|unsuccessful)"
    r"|(?:human|bot) verification"
    r"|captcha|pardon our interruption",
    r"zugriff verweigert|zu viele anfragen|acces (?:refuse|interdit)|trop de requetes"
    r"|acceso denegado|demasiadas (?:solicitudes|peticiones)|accesso negato|troppe richieste"
    r"|acesso negado|muitas (?:solicitacoes|requisicoes)|toegang geweigerd"
    r"|te veel (?:verzoeken|aanvragen)|odmowa dostepu|atkomst nekad|pristup odepren"
    r"|доступ запрещен|слишком много запросов",
)
INTERSTITIAL_TITLE = _headline(r"just a moment|attention required|security check|one more step")
EXPIRED = Phrases(
    r"(?:^\W*|\b(?:your|the|this) (?:\w+ )?)session (?:\w+ ){0,3}?(?:expired|timed.out|invalid"
    r"|no longer (?:valid|active)|lost|not found)|\byour (?:\w+ )?session (?:\w+ ){0,2}(?:ended"
    r"|terminated|closed)|^\W*session time.?out\W*$|\b(?:invalid|expired) session\b"
    r"|\b(?:your search|(?:this|the) (?:page|form|search)|^page) (?:has )?expired"
    r"|\b(?:log|sign) ?(?:in|on) again|\b(?:log|sign) back in"
    r"|\byou(?: have|'ve| were| are)(?: been)? (?:\w+ly )?(?:logged|signed) (?:out|off)"
    r"|validation of viewstate mac failed"
    r"|csrf (?:token|verification) (?:\w+ )?(?:failed|expired|mis)",
    r"\b(?:sitzung|session) (?:\w+ ){0,4}(?:abgelaufen|ungultig)|\berneut an(?:melden|\W*$)"
    r"|\bsession (?:a |est )?expiree?\b|\breconnecter"
    r"|\bsesion (?:ha )?(?:expirad|caducad|expiro|finalizad)"
    r"|\b(?:vuelva|vuelve) a iniciar sesion|\bsessione (?:\w+ ){0,3}scaduta|\bsessao (?:\w+ )?expir"
    r"|\bsessie (?:is )?verlopen|\bopnieuw in(?: te )?loggen|\blog opnieuw in|\bsesja wygasla"
    r"|\bsession(?:en)? har (?:gatt|lopt) ut|\bsession(?:en)? er udlobet|\bokten (?:er|har) utlopt"
    r"|\brelace vyprsela|сессия истекла|сессии истек",
)
# What a server's own software prints, which no record would say.
CRASHED = Phrases(
    r"^(?:fatal|parse|database|sql) error:|^traceback \(most|\bsqlstate\["
    r"|\bora-\d{5}|\berror '8[0-9a-f]{7}'|^warning: \w+\(\)|\b\w+\.\w+exception\b"
    r"|\ban error in your sql syntax|^error executing database query"
)
BROKEN = Phrases(
    r"\b(?:an?|unexpected|internal|unknown) (?:\w+ ){0,2}error (?:has )?occurr?ed"
    r"|^server error in\b|\bsomething went wrong"
    r"|\bthere (?:was|has been) an? (?:\w+ )?(?:error|problem) (?:\w+ing"
    r"|with your)"
    r"|\b(?:unable to|could not|couldn't|cannot|failed to) (?:process|complete|load|fetch|retrieve"
    r"|connect to) (?:your|the|this|data|results|records)|^error (?:loading|fetching|establishing)"
    r"|\b(?:request|search|query) (?:could not be (?:processed|completed)|(?:has )?(?:failed"
    r"|timed out))"
    r"|\b(?:site|website|system|service|server|database|portal|search|we) ?(?:is|are"
    r"|'re) (?:\w+ly )?"
    r"(?:unavailable|down|offline|(?:too )?busy|(?:under|undergoing"
    r"|closed for) (?:\w+ )?maintenance"
    r"|experiencing)|^down for maintenance|\bplease try again later",
    r"\bfehler (?:ist )?aufgetreten|\bvorubergehend nicht (?:verfugbar|erreichbar)"
    r"|\bwegen wartungsarbeiten|\berreur (?:\w+ )?(?:est survenue|s'est produite)"
    r"|\b(?:temporairement|momentanement) indisponible|\b(?:site|service) (?:est )?en maintenance"
    r"|\b(?:se ha producido|ha ocurrido|ocurrio|se produjo) un error|\bsi e verificato un errore"
    r"|\btemporaneamente non disponibile|\bocorreu um erro|\btemporariamente indisponivel"
    r"|\bfout opgetreden|\ber is iets mis ?gegaan|\btijdelijk niet beschikbaar|\bwystapil blad"
    r"|\bett fel (?:har )?(?:uppst|intraff)|\bder opstod en fejl|\bdet oppstod en feil"
    r"|\bdoslo k chybe|произошла ошибка",
)
BROKEN_HEADLINE = _headline(
    r"(?:internal |application |runtime |database |system |unexpected )(?:server )?error"
    r"|server error"
    r"|(?:service )?(?:temporarily )?unavailable(?<!^unavailable)|bad gateway|gateway time.?out"
    r"|bad request|page not found|(?<=\d\W)not found|(?:site )?under maintenance|maintenance mode"
    r"|scheduled maintenance|(?:database|server) (?:unavailable|connection failed)",
    r"(?:interner )?serverfehler|wartungsarbeiten|seite nicht gefunden|erreur (?:interne|serveur)"
    r"|service indisponible|page introuvable|error interno(?: del servidor)?|servicio no disponible"
    r"|(?:sitio )?en mantenimiento|errore interno(?: del server)?|(?:sito )?in manutenzione"
    r"|erro interno(?: do servidor)?|(?:site )?em manutencao|interne serverfout|przerwa techniczna",
)
_FIELD = r"(?:date|search|query|input|value|format|entry|range|characters?|parameters?|criteria)"
REJECTED = Phrases(
    rf"^\W*(?:error\W+)?invalid \w+|\binvalid (?:\w+ )?{_FIELD}\b|\bis not (?:a )?valid\b"
    rf"|\b{_FIELD} (?:\w+ ){{0,2}}(?:(?:is|was) invalid|too (?:short|long|wide|large))"
    r"|\bplease correct the|\bcould not be (?:parsed|understood)|\bnot recogni[sz]ed as a valid",
    r"^\W*ungultige[rs]? |\bist ungultig|\b(?:date|valeur|format|saisie) (?:est )?(?:invalide"
    r"|non valide"
    r"|incorrecte?)|\b(?:fecha|valor|formato|data) (?:no (?:es )?valid|invalid|non (?:e )?valid)"
    r"|^\W*(?:ongeldige?|nieprawidlow\w+|ogiltigt?|ugyldig|neplatn\w+|неверн\w+|некорректн\w+) ",
)
# "Invalid token" rejects nothing that the user typed, and a fresh form may pass.
LOST_STATE = Phrases(r"token|session|view ?state|csrf|postback|request|response|try again")
INSTRUCTION = Phrases(
    r"\b(?:enter|type|provide|specify|select|choose|fill in) (?:at least|a valid|a minimum)"
    r"|\byou must (?:enter|provide|specify|select|choose|fill)\b|\b(?:is|are) required\W*$"
    r"|\bmust (?:be|contain|have|not) (?:at least|a valid|a number|before|after|earlier|later"
    r"|in the"
    r"|exceed|be)|\bmust be (?:[dmy]{2,4}\W){2}|\b(?:cannot|may not) (?:exceed"
    r"|be (?:blank|empty|before|after|in the))|\bat least \w+ (?:char|letter)",
    r"\bmindestens \w+ (?:zeichen|buchstaben|such)|\bpflichtfeld\W*$"
    r"|\bau moins \w+ (?:caracteres|lettres|critere)|\best obligatoire"
    r"|\b(?:al|pelo) menos \w+ (?:caracteres|letras|criterio)|\b(?:es|e) obr?l?igatorio"
    r"|\balmeno \w+ (?:caratteri|lettere|criterio)"
    r"|\b(?:minimaal|minstens|ten minste) \w+ (?:tekens|letters)"
    r"|\bis verplicht|\bco najmniej \w+ znak|\bmin[d]?st \w+ (?:tecken|tegn)|\balespon \w+ znak"
    r"|не менее \w+ символ",
)
# A form may say these at any time, so they count only when marked as an error.
REQUEST = Phrases(
    r"\b(?:minimum|at least|needed|required|mandatory|must|not (?:allowed|permitted))\b",
    r"\bplease (?:enter|provide|specify|select|choose|fill)\b|\bbitte geben sie"
    r"|\bveuillez (?:saisir|renseigner)|\bpor favor,? (?:introduzca|ingrese|informe)",
)

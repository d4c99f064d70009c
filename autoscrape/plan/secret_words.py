"""What the label of a field, or the look of a value, says about its being a secret."""

import re

from autoscrape.text.vocabulary import Vocabulary, bare_words
from autoscrape.text.words import fold

_SECRET = re.compile(
    r"pass ?(word|wort|code|phrase|key)|passwd|\b(pass|pwd?|pin|otp|totp|2fa|nip)\b|token|secret\b"
    r"|(api|access|licen[cs]e)[ _-]?key|(access|security|verification|one.time) code"
    r"|kennwort|geheim|mot de passe|contraseña|\bclave\b|senha|palavra.passe|wachtwoord|hasło"
    r"|heslo|lösenord|adgangskode|passord|salasana|jelszó|\bparol[aă]?\b|şifre|\bsandi\b"
    r"|mật khẩu|пароль|κωδικός|סיסמ|كلمة (ال)?(مرور|سر)|पासवर्ड|密码|密碼|パスワード|비밀번호"
)
# In a search form these mostly name a record: a parcel, a tax number, a keyword.
_ALSO_SEARCHED = re.compile(r"\b(pin|nip|pass|token|clave|heslo)\b")
_PUBLIC = re.compile(
    r"user ?(name|id)?|log ?in|e-?mail( address)?|((first|last|full) )?name|year|from|to|county"
    r"|state|city|language|benutzer(name)?|usuario|usuário|(nom d')?utilisateur|identifiant"
)
_KEY = re.compile(r"(?:\w+[_-]|app)?(?:key|auth|sig|signature|jwt)", re.IGNORECASE)
_OF_ACCESS = re.compile(
    r"(?:auth\w*|subscription|client|private|user|security)[_-]?key|\w*sess(?:ion)?_?id",
    re.IGNORECASE,
)
_OF_A_VISIT = re.compile(
    r"secret|passw|pwd|auth(?!or(?!iz))|csrf|xsrf|nonce|session|signature|credential|jwt"
    r"|captcha|(?:api|app|access|subscription|client)\W?_?key|^(?:key|sig|sid)$",
    re.IGNORECASE,
)
_SEARCHED = Vocabulary("""
    *name, names, search*, keyword*, query, q, term*, text, contains, title, subject, type, kind,
    category, status, class, date*, year, month, from, to, filed, issued, number, no, id, case,
    docket, permit, licence, license, parcel, address, street, city, town, county, state, zip,
    post code, postcode, postal, district, ward, country, region, court, agency, department,
    company, business, vendor, owner, applicant, party, amount, sort*, show, include,
    such*, *nummer, *datum, jahr, ort, stadt, firma, plz, nom, prénom, recherche*, ville, commune,
    numéro, année, nombre, apellido*, busca*, número, fecha, municipio, nome, cognome, cerca, data,
    *naam, zoek*, plaats
""")
_SHORTEST_PASSWORD = 4  # a PIN
_NO_PASSWORD = re.compile(r"\d{4}-\d\d-\d\d|true|false", re.IGNORECASE)
_LIKE_PASSWORD = re.compile(r"(?=.*[a-z])(?=.*[\d!#$^+])\S{7,}")  # case numbers are in capitals
_SHORTEST_DISTINCTIVE = 8
_LONGER_THAN_IDS = 12  # a legislature's session and a user have ids too, but short ones
_LONGER_THAN_WORDS = 20  # a pass phrase of this length is in no record by chance


def looks_secret(label: str) -> bool:
    return bool(_SECRET.search(fold(label)))


def names_secret(name: str) -> bool:
    """For the name of a parameter, such as "access_token"."""
    return looks_secret(name.replace("_", " "))


def is_token(name: str, value: str, *, or_key: bool = True) -> bool:
    """Whether a parameter of an address is one. A "key" may as well be that of a record."""
    if names_secret(name):
        return name.lower() != "pin"
    if _OF_ACCESS.fullmatch(name):
        return or_key and len(value) >= _LONGER_THAN_IDS
    return or_key and bool(_KEY.fullmatch(name)) and len(value) >= _LONGER_THAN_WORDS


def names_credential(name: str) -> bool:
    """For a parameter that a page's script sent. Nobody typed it, so masking too much is safe."""
    return is_token(name, "", or_key=False) or bool(_OF_A_VISIT.search(name))


def is_distinctive(value: str) -> bool:
    """Whether it is unlike any word, name or number."""
    plain = value.isdecimal() or re.sub(r"[ '.-]", "", value).isalpha()
    return len(value) >= (_LONGER_THAN_WORDS if plain else _SHORTEST_DISTINCTIVE)


def may_be_password(label: str, value: str) -> bool:
    """For a field that has not been seen, and so may be a password field with any label."""
    if len(value) < _SHORTEST_PASSWORD or _NO_PASSWORD.fullmatch(value):
        return False
    unusual = bool(label) and not _SEARCHED.find(bare_words(label))
    return unusual or _LIKE_PASSWORD.fullmatch(value) is not None


def is_public(label: str) -> bool:
    """Among the fields of a log-in."""
    return bool(_PUBLIC.fullmatch(fold(label)))


def is_also_searched(label: str) -> bool:
    return bool(_ALSO_SEARCHED.search(fold(label)))

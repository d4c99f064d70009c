"""Links that do something when followed, which a crawl must leave alone."""

import re

from autoscrape.page.controls import Control
from autoscrape.text.vocabulary import Vocabulary, bare_words

_LONGEST_COMMAND = 48  # characters; anything longer is a title

_LEAVES = Vocabulary("""
    log out, log off, sign out, sign off, log me out, abmelden, ausloggen, déconnexion,
    se déconnecter, me déconnecter, cerrar sesión, desconectar*, terminar sessão, encerrar sessão,
    disconnetti*, uitloggen, afmelden, logga ut, logg ut, log ud, kirjaudu ulos, wyloguj*,
    odhlásit, odhlásiť, kijelentkezés, deconectare, odjava, çıkış yap, αποσύνδεση, выйти, вийти,
    退出登录, 登出, ログアウト, 로그아웃
""")
# Whatever follows these, the link acts.
_COMMANDS = Vocabulary("""
    unsubscribe, subscribe to, unwatch, unfollow, upvote, downvote, vote up, vote down, add to cart,
    add to basket, add to bag, add to wish list, add to favo*, add to watch*, add to compar*,
    buy now, empty cart, remove from, mark as, mark read, mark unread, mark all, mark forum*,
    mark topic*, mark thread*, report abuse, report spam, report this, report post, report comment,
    report to mod*, flag as, abbestellen, in den warenkorb, als gelesen, alle foren als,
    beitrag melden, se désabonner, se désinscrire, désabonnement, ajouter au panier, marquer comme,
    marquer tous, darse de baja, cancelar suscripción, añadir al carrito, agregar al carrito,
    añadir a la cesta, marcar como, adicionar ao carrinho, disiscriviti, aggiungi al carrello,
    segna come, in winkelwagen, markeer als, uitschrijven, lägg i varukorg*, dodaj do koszyka,
    do koszyka, oznacz jako, do košíku, sepete ekle, отписаться, в корзину, добавить в корзину,
    пожаловаться, отметить все, 加入购物车, 退订, カートに入れる
""")
# These act alone or on a thing of the site's own; "Delete key (history)" is a document.
_VERBS = Vocabulary("""
    delete, remove, destroy, subscribe, deactivate, löschen, entfernen, supprimer, signaler,
    eliminar, borrar, denunciar, excluir, apagar, remover, elimina, cancella, rimuovi, segnala,
    verwijder, verwijderen, radera, ta bort, slet, slett, poista, usuń, zgłoś, smazat, törlés, sil,
    salir, sair, esci, abstimmen, voter, votar, vota, głosuj, удалить, видалити, выход, голосовать,
    删除, 削除, 삭제, 退出
""")
_OWN_THINGS = Vocabulary("""
    this, my, all, selected, item, record, entry, row, post, comment, message, topic, thread, file,
    account, user, page, board, forum, cookies, ce, cette, mon, este, esta, mi, questo, beitrag,
    konto
""")
# As often the name of a document: these act only where the address agrees.
_NOUNS = Vocabulary(
    "report, flag, vote, vote now, vote for, like, follow, watch, cancel, approve, melden"
)
_AGREES = re.compile(
    r"(vote|like|follow|watch|flag|cancel|approve)(\.\w+)?(\?|/?$)|=vote|abuse|spam|token=|nonce="
    r"|\b(post|comment|msg|message|thread|topic)s?(_?id)?[=/]|[?&;]p=|/vote/"
)
_DEED = (
    r"(?:delete|remove|destroy)(?:[-_]?(?:all|item|record|post|comment|user|account|cookies))?"
    r"|unsubscribe|unwatch|unfollow|(?:up|down)[-_]?vote|vote[-_]?(?:up|down)|buy[-_]now"
    r"|add[-_]?to[-_]?(?:cart|basket|wishlist)|(?:cart|basket|wishlist)[/_-]add|add_product"
    r"|mark[-_]?(?:all|as|forums?)?[-_]?read|report[-_]?(?:abuse|spam|post)"
)
_LEAVING = r"(?:\w*[-_.]|do|user)?(?:log|sign)[-_]?(?:out|off)|abmelden|deconnexion|uitloggen"
_ACTING_ADDRESS = re.compile(
    rf"(?:(?:^|/)(?:{_DEED}|{_LEAVING})(?:\.\w+)?(?:$|[?;]|/(?:$|[?\d]|\w{{16}}))"
    rf"|[?&;](?:(?:a|act|action|do|op|cmd|mode|task|sa|func|method)=)?(?:{_DEED}|{_LEAVING})(?:$|[=&;])"
    r"|[?&;](?:mark=(?:forum|topic|all|read)|action=trash))"
)
# Most addresses have none of these, and are spared the slower pattern.
_HINT = re.compile("out|off|del|remov|destr|trash|un[swf]|vote|buy|add|mark|report|meld|decon|uitl")
_DOCUMENT = re.compile(r"\.(pdf|docx?|xlsx?|csv|txt|zip)($|\?)|^[^?]*(\.html?|/wiki/[^?]*)$")
_METHODS = ("data-method", "data-turbo-method")


def acts(control: Control) -> bool:
    """Whether following a link would log out, delete, vote, order or the like."""
    element = control.element
    for key in element.keys():  # noqa: SIM118
        if key in ("hx-delete", "data-confirm") or (
            key in _METHODS and element.get(key, "").lower() != "get"
        ):
            return True
    address = element.get("href", "").partition("#")[0].lower()
    name = control.text or control.name
    words = bare_words(name) if len(name) <= _LONGEST_COMMAND and not name.endswith("()") else ""
    by_address = _HINT.search(address) and _ACTING_ADDRESS.search(address)
    if not (by_address or _is_command(words, address, element.get("rel", ""))):
        return False
    leaves = _LEAVES.is_all_of(words) or re.search(rf"\b(?:{_LEAVING})\.htm", address)
    return bool(leaves) or not _DOCUMENT.search(address)


def _is_command(words: str, address: str, rel: str) -> bool:
    if _COMMANDS.starts(words):
        return True
    if leaving := _LEAVES.starts(words):
        rest = words.removeprefix(leaving).split()
        return len(rest) <= 2 or "your" in rest
    if verb := _VERBS.starts(words):
        thing = words.removeprefix(verb).strip()
        names_one = " " not in thing and bool(re.search(r"[?\d]", address))
        return not thing or names_one or bool(_OWN_THINGS.starts(thing))
    if (noun := _NOUNS.starts(words)) and re.match(r" (?:my|this) ", words.removeprefix(noun)):
        return True
    return bool(_NOUNS.is_all_of(words) and ("nofollow" in rel or _AGREES.search(address)))

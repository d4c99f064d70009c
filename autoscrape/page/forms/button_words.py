"""What the words on a button say that it does, in the main languages of the web."""

from autoscrape.text.vocabulary import Vocabulary, bare_words

SEARCH = Vocabulary("""
    search*, *search, find, look up, query, filter*, locate, browse, inquire, *suche, suchen, such,
    finden, abfrage*, recherch*, chercher, trouver, filtr*, busca*, busque*, consult, consulta,
    consultar, consulter, pesquis*, procurar, cerca, cercar, ricerca, trova, zoek*, sök, söka, søk,
    søg, hae, haku, etsi, szukaj*, wyszuk*, znajdź, hled*, vyhled*, hľada*, vyhľad*, keres*, caută,
    căutare, traži, pretra*, išči, iskanje, otsi*, meklē*, ieško*, paieška, ara, arama, sorgula*,
    cari, tìm, αναζήτηση, поиск*, найти, искать, ищем, пошук*, знайти, шукати, търс*, претра*,
    фильтр*, подобрать, بحث, ابحث, جستجو, חיפוש, חפש, ค้นหา, 搜索, 搜尋, 查询, 查詢, 查找, 検索,
    검색, 조회
""")
SHOW = Vocabulary("""
    go, show, view, display, list, apply, get, run, retrieve, generate, create report, results,
    refresh, jump, sort, check, anzeigen, zeigen, los, anwenden, afficher, voir, aller, appliquer,
    mostrar, ver, ir, aplicar, mostra, visualizza, vai, applica, toon, tonen, toepassen, visa, vis,
    näytä, pokaż, zobraz*, göster, показать, перейти, применить, показати, 表示
""")
SEND = Vocabulary("""
    submit, ok, send, continue, proceed, enter, confirm, senden, absenden, abschicken, envoyer,
    valider, soumettre, continuer, enviar, aceptar, continuar, invia, conferma, verzend*,
    verstuur*, skicka, lähetä, wyślij, odeslat, gönder, отправить, далее, надіслати, 提交, 送信,
    确定, 확인
""")
LOG_IN = Vocabulary("""
    log in, log on, sign in, sign on, log me in, *login, connect, anmelden, einloggen, connexion,
    connecter, identifier, iniciar sesión, inicia sesión, acceder, ingresar, entrar, accedi, entra,
    inloggen, logga in, logg inn, log ind, kirjaudu, zaloguj*, logowanie, přihlásit, přihlášení,
    prihlásiť, belépés, bejelentkezés, autentificare, giriş, masuk, đăng nhập, σύνδεση, είσοδος,
    войти, вход, авторизаци*, увійти, вхід, دخول, ورود, 登录, 登入, ログイン, 로그인
""")
UNDO = Vocabulary("""
    clear, reset, cancel, close, back, start over, new search, delete, remove, log out,
    sign out, log off, zurück*, löschen, leeren, abbrechen, schließen, neue suche, effacer,
    réinitialiser, annuler, fermer, retour, supprimer, nouvelle recherche, limpiar, borrar,
    restablecer, cerrar, volver, eliminar, nueva búsqueda, limpar, voltar, annulla, pulisci,
    azzera, reimposta, chiudi, wissen, wis, annuleren, rensa, nulstil, nullstill, tyhjennä,
    wyczyść, anuluj, vymazat, zrušit, temizle, очистить, сброс*, отмен*, удалить, скинути, 重置,
    清除, 清空, 取消, クリア, リセット, 초기화
""")
ASIDE = Vocabulary("""
    advanced, help, tips, options, more, less, fewer, hide, toggle, expand, collapse, calendar,
    picker, choose, select all, today, add, save, print, export*, csv, excel, copy, share, menu,
    columns, show filters, map, voice, password, history, erweitert*, hilfe, kalender, drucken,
    mehr, avancée, aide, calendrier, imprimer, avanzad*, avanzat*, ayuda, calendario, imprimir,
    расширенн*
""")
_TURNS = Vocabulary("""
    next, previous, prev, first, last, page, go to, filters, nächste*, suivant*, précédent*,
    siguiente, anterior
""")


def sends(name: str) -> bool:
    """Whether a button's words say that it sends a form."""
    words = bare_words(name[:80])
    if words.count(" ") > 4 or undoes(words) or is_aside(words):
        return False
    return any(kind.find(words) for kind in (SEARCH, SHOW, SEND, LOG_IN))


def undoes(words: str) -> bool:
    """Whether bare words clear, cancel or leave. "Search cancelled licences" does none of it."""
    found = UNDO.find(words)
    return bool(found) and (found in words.rpartition(" ")[2] or not SEARCH.starts(words))


def is_aside(words: str) -> bool:
    """Whether bare words name a side job, as "Search tips" and "Next page" do."""
    return bool(ASIDE.find(words) or _TURNS.starts(words))

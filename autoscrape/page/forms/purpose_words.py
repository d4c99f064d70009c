"""The words that give away what a form is for, in the main languages of the web."""

from autoscrape.page.forms.button_words import LOG_IN
from autoscrape.text.vocabulary import Vocabulary

RECOVERY = Vocabulary("""
    *password*, passwd, pwd, forgot*, recover*, *passwort*, kennwort, vergessen, mot de passe,
    oublié, contraseña, olvid*, senha, esquec*, wachtwoord, lösenord, passord, adgangskode,
    salasana*, hasło, hasła, heslo, hesla, jelszó, parola, şifre*, парол*, восстанов*, 密码, 密碼,
    パスワード, 비밀번호
""")
_SUBSCRIBE = """
    subscri*, unsubscri*, *newsletter*, mailing list, abonn*, abonneer, suscri*, assinar, iscriv*,
    iscrizione, nieuwsbrief, nyhetsbrev, nyhedsbrev, prenumer*, tilmeld*, uutiskirje*, zapisz się,
    odběr*, odber*, odebírat, feliratkoz*, abone, подпис*, рассылк*, підпис*, абонир*, 订阅, 訂閱,
    購読, 구독
"""
_SIGN_UP = """
    sign up, sign me up, create account, create an account, create user, new account, registrieren,
    inscrire, regístrate, registrarse, registrati, registreren, cadastrar, cadastre, zarejestruj*,
    зарегистр*, kayıt ol, üye ol, 注册, 註冊, 会員登録, 회원가입
"""
_CART = """
    *cart, basket, checkout, add to bag, buy, paypal, donate, *warenkorb*, kaufen, panier, acheter,
    carrito, cesta, carrinho, comprar, carrello, acquista, winkelwagen, varukorg*, handlekurv,
    kurv, ostoskori*, koszyk*, košík*, kosár*, sepet*, корзин*, купить, кошик*, 购物车, 购买,
    カート, 구매
"""
_WRITE_TO_US = """
    contact us, contact form, feedback, enquiry form, send mail, form mail, mailto, tip off,
    send tip, kontaktformular, contactez, nous contacter, contáctenos, contáctanos, contattaci,
    fale conosco, call back, call me, обратная связь, お問い合わせ, 留言
"""

# What a button says that it does.
BUTTONS = {
    "subscribe": Vocabulary(f"{_SUBSCRIBE}, follow, notify, eintragen, seguir"),
    "registration": Vocabulary(f"{_SIGN_UP}, regist*, join, enrol*, регистр*, 登録"),
    "login": LOG_IN,
    "order": Vocabulary(f"""{_CART},
        order, purchase, pay, payment*, book, reserve, renew, bestell*, buchen, bezahlen,
        commander, payer, réserver, pagar, reservar, ordina, prenota, köp, kjøp, køb, osta, kup,
        kupuję, zamów, koupit, objednat, satın al, заказ*, оплат*, оформить, 購入, 注文
    """),
    "poll": Vocabulary("""
        vote, rate, abstimmen, voter, votar, vota, stem, rösta, głosuj, hlasovat, oy ver,
        голосова*, проголосова*, гласувай, 投票, 투표
    """),
    "upload": Vocabulary("upload, hochladen, téléverser, subir, carica, загрузить, 上传"),
    "contact": Vocabulary(f"""{_WRITE_TO_US},
        contact, message, comment*, reply, post, ask, tip, complaint, publish, publicar, nachricht,
        *kommentar*, antworten, mensaje, coment*, messaggio, сообщени*, коммент*, ответить,
        コメント, 评论, 发表
    """),
    "consent": Vocabulary("accept, agree, akzeptieren, zustimmen, accepte*, acepto, accetto"),
    "change": Vocabulary("""
        save, delete, remove, create, add, log out, sign out, approve, apply now, apply for, sign,
        submit application, speichern, löschen, enregistrer, supprimer, guardar, eliminar, salva,
        opslaan, сохранить, удалить, добавить, 保存, 删除
    """),
}
# These act even where the button goes on to mention a search, as "Save search" does.
KEEPS = Vocabulary("save, delete, remove, subscribe, unsubscribe, sign up, create alert, email me")
_IN_BULK = "bulk action*, bulk edit*, batch modify, batchmod*, batch edit*, mass edit*, mass update"
IN_BULK = Vocabulary(_IN_BULK)
ON_ROWS = Vocabulary(f"""{_IN_BULK},
    selected, checked items, marked items, delete, remove, move to, mark as, ausgewählte*,
    markierte*, löschen, sélectionné*, supprimer, seleccionad*, eliminar, selezionat*,
    geselecteerde, выбранн*, удалить
""")
ACTION = Vocabulary("action, actions, aktion, acción, azione, actie, ação, действие")
APPLIES_FOR = Vocabulary("apply now, apply for, check out, get started, quote, updates, cart")
# In most languages "send" is also the plain word for "submit", and says nothing.
SENDS_AWAY = Vocabulary("send, request, выслать, изпрати")

# What an address, a class or a heading says that the form is.
PLACES = {
    "subscribe": Vocabulary(_SUBSCRIBE),
    "registration": Vocabulary(_SIGN_UP),
    "login": Vocabulary(
        "log in, log on, sign in, auth, openid, forgot*, *password*, *passwort*, log out"
    ),
    "order": Vocabulary(_CART),
    "poll": Vocabulary("poll, polls, poll vote, umfrage, sondage, encuesta, sondaggio, опрос*"),
    "contact": Vocabulary(_WRITE_TO_US),
}
TOPICS = {
    "registration": Vocabulary("regist*, join, inscri*, cadastro, rejestracja, регистрац*"),
    "login": RECOVERY,
    "order": Vocabulary("order*, pay*, booking, bestell*, commande, pedido, заказ*"),
    "poll": Vocabulary("vote, voting, survey, quiz, голосова*"),
    "contact": Vocabulary("""
        contact*, kontakt*, contatt*, contato, comment*, reply, review*, message, request, tip,
        complaint, petition, apply, application, контакт*
    """),
}
HIDDEN_NAMES = {
    "order": Vocabulary("add to cart, product id, products id, qty, quantity, item number, amount"),
    "poll": Vocabulary("poll*"),
    "contact": Vocabulary("recipient, mailto, comment post id"),
}
RECORDS = Vocabulary("""
    results, directory, records, database, lookup, locator, finder, verif*, roster, catalog*,
    verzeichnis, auskunft, annuaire, directorio, справочник, реестр*
""")

# What a field is called.
QUERY_NAME = Vocabulary("q, s, qs, query, term, terms, kw, keys, keyword, keywords, wd, search*")
CRITERIA = Vocabulary("""
    keyword*, sort*, order by, per page, page size, jump, date from, from date, date range, filed,
    starts with, begins with, contains, exact, case n*, licence n*, license n*, permit n*, parcel,
    docket, stichwort*, *suchbegriff*, mot clé, mots clés, trier, palabra clave, ordenar, ключев*,
    сортир*, 关键*, キーワード
""")
EMAIL = Vocabulary("""
    *email*, e mail*, mail address, mail, courriel, correo, e post*, sähköposti*, почта, почты,
    邮箱, 郵箱, 邮件, メール, 이메일
""")
MESSAGE = Vocabulary("""
    message, msg, comment*, question, feedback, enquiry, inquiry, body, review, description,
    details, tip, nachricht, *kommentar*, mensaje, mensagem, coment*, messaggio, bericht,
    wiadomość, zpráva, сообщени*, коммент*, отзыв, вопрос, 内容, 留言, コメント
""")
ABOUT_YOU = Vocabulary("""
    your name, your full name, your first name, your phone, your number, your mobile, ihr name,
    ihre telefon*, votre nom, votre téléphone, tu nombre, su nombre, seu nome, tuo nome, uw naam,
    ваше имя, ваш телефон, お名前
""")
PURCHASE = Vocabulary("""
    qty, quantity, card number, credit card, cvv, cvc, iban, billing, shipping address, coupon,
    promo code, menge, quantité, cantidad, quantidade, quantità, aantal, ilość, množstv*,
    количество, 数量
""")
PHONE = Vocabulary("*phone*, tel, telefon*, teléfono, mobile, телефон*")
USER_NAME = Vocabulary("user, user name, user id, login, user login, account")

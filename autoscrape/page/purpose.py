"""What a form is for: to show information, or to make something happen."""

from autoscrape.page.button_words import plain, vocabulary
from autoscrape.page.buttons import main_fields
from autoscrape.page.controls import Control
from autoscrape.page.forms import Form

_ACTS = vocabulary("log out, sign out, log off, delete, unsubscribe, add to cart")


def purpose(form: Form) -> str:
    kinds = {field.kind for field in main_fields(form)}
    if "password" in kinds:
        return "login"
    if "file" in kinds:
        return "upload"
    if any(field.element.tag == "textarea" for field in form.fields):
        return "contact"
    return "subscribe" if any(plain(b.name) == "subscribe" for b in form.buttons) else "search"


def acts(control: Control) -> bool:
    return bool(_ACTS.match(plain(control.name)))

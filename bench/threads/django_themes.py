"""Django forums that are too old, or need too much, to run here. Only their templates are used.

Django's own tags and filters work. A forum's are left out, or stood in for where they show a part
of a post.
"""

import re
import site
from pathlib import Path
from types import SimpleNamespace

from django import setup
from django.conf import settings
from django.template import Context, Engine, Library, Origin
from django.template.loaders.base import Loader as BaseLoader

register = Library()
_STAND_INS = {
    r"{% bbcode (\S+) .*?%}": r"{{ \1|safe }}",
    r"{% aa_forum_template_variable .*?%}": "",
    r"\bmessage_author\b(?=[|. ])": "message.user_created",
    r"\|aa_forum_time": '|date:"N j, Y, H:i:s"',
    r"\|aa_forum_main_character_corporation_name": ".company",
    r"\|aa_forum_main_character_alliance_name": ".alliance",
    r"\|short_timesince": "|timesince",
}
_BASE = (
    "<title>{% block title %}{% block page_title %}{% endblock %}{% endblock %}</title>"
    "<body>{% block content %}{% block main-region %}{% endblock %}{% endblock %}"
)
_BUILT_IN = ["django.templatetags.i18n", "django.contrib.humanize.templatetags.humanize", __name__]
_INNER_TAGS = {"else", "elif", "empty", "plural"}


@register.simple_tag
def url(name, *values, **named):
    """An address made of the route's name and its values."""
    return "/".join(map(str, ["", *re.split("[:_]", name)[-2:], *values, *named.values(), ""]))


class Loader(BaseLoader):
    def get_template_sources(self, name):
        yield Origin(name, name, self)

    def get_contents(self, origin):
        path = next(Path(site.getsitepackages()[0]).glob(f"*/templates/{origin.name}"), None)
        source = path.read_text("utf-8") if path else ""
        if "base" in origin.name and "block" not in source:  # the site around the forum
            source = _BASE
        for theirs, ours in _STAND_INS.items():
            source = re.sub(theirs, ours, source)
        return re.sub(r"{%.*?%}|{{.*?}}", self._known_part, source)

    def _known_part(self, found):
        libraries = self.engine.template_builtins
        if found[0].startswith("{%"):
            name = found[0][2:-2].split()[0].removeprefix("end")
            is_known = name in _INNER_TAGS or any(name in each.tags for each in libraries)
            if name == "load" or not is_known:
                return ""
        filters = {name for each in libraries for name in each.filters}
        used = r"""\s*\|\s*(\w+)(?::(?:"[^"]*"|'[^']*'|[\w.]+))?"""
        return re.sub(used, lambda one: one[0] * (one[1] in filters), found[0])


class Named(SimpleNamespace):
    def __str__(self):
        return self.name


def _post(number, seed):
    """Under the names that each of the forums has for its parts."""
    key = sum(seed.author.encode())
    person = Named(name=seed.author, username=seed.author, id=key, pk=key, post_count=key % 90)
    person.profile = person.lbforum_profile = person
    person.company, person.alliance = "Town Haulage", ""
    person.date_joined = seed.moment.replace(year=2015 + key % 5, month=5, day=key % 27 + 1)
    people = ("user", "posted_by", "authored_by", "user_created", "author", "author_display_name")
    moments = ("pub_date", "created_on", "created_at", "time_posted", "post_date")
    texts = ("content_rendered", "message", "text", "text_formatted")
    return {
        **dict.fromkeys(("id", "pk", "user_id"), number),
        **dict.fromkeys(people, person),
        **dict.fromkeys(moments, seed.moment),
        **dict.fromkeys(texts, seed.text("html")),
    }


def pages(template, threads, *, first_apart):
    """`first_apart` if the opening post is the thread's own, and not in the list of posts."""
    settings.configure(USE_TZ=True, TIME_ZONE="UTC")
    setup()
    engine = Engine(loaders=[f"{__name__}.Loader"], builtins=_BUILT_IN)
    board = Named(name="Transport", title="Transport", slug="transport", get_absolute_url="/b/1/")
    for number, (title, seeds) in enumerate(threads, 1):
        posts = [_post(100 * number + place, seed) for place, seed in enumerate(seeds)]
        listed = posts[first_apart:]
        topic = Named(
            **posts[0],
            **dict.fromkeys(("name", "title", "subject"), title),
            **dict.fromkeys(("node", "forum", "board"), board),
            **dict.fromkeys(("post", "first_message"), posts[0]),
            **dict.fromkeys(("view_count", "num_views"), 31),
            last_post=posts[-1],
            reply_count=len(posts) - 1,
        )
        lists = dict.fromkeys(("posts", "object_list", "page_obj"), listed)
        names = {"title": title, "forum_name": "Transport", "start_number": 1, "site_name": "Town"}
        given = {"topic": topic, "thread": topic, "request": {"user": {}}, **lists, **names}
        yield engine.get_template(template).render(Context(given))

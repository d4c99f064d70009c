"""Serve a real forum engine with made-up posts. bench/forums.py runs this in the engine's own venv.

It prints one line of JSON, with the address and each post's author and thread, and then serves.
"""

import inspect
import json
import random
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from importlib import import_module
from pathlib import Path
from wsgiref.simple_server import WSGIRequestHandler, make_server

BOARDS = {
    "Transport": [45, 1, 3, 21, 2, 9, 1, 20, 5, 7, 2, 4, 1, 6, 3, 2, 8, 1, 2, 3, 12, 4, 2, 1],
    "Schools": [2, 30, 1, 6, 11],
    "Allotments": [4],
}
AUTHORS = ["marten", "ivy_k", "oldbridge", "sana92", "tern", "j_okafor"]
SUBJECTS = ["Closure of", "Petition about", "Minutes on", "Cost of", "Plans for", "Trouble at"]
PLACES = ["the ferry", "Mill Lane", "the depot", "the old hall", "North Road"]
WORDS = "we the council said that nothing will change before spring but nobody has asked us yet"
ACCOUNT_PAGES = ["auth_login", "registration_register"]
urlpatterns = []


def threads():
    """Each thread's board, title and posts; a post is its token, author, time and text."""
    chance, count, moment = random.Random(1), 0, datetime(2024, 1, 1, tzinfo=UTC)
    titles = iter(f"{subject} {place}" for subject in SUBJECTS for place in PLACES)
    for board, sizes in BOARDS.items():
        for size in sizes:
            posts = []
            for _ in range(size):
                count, moment = count + 1, moment + timedelta(minutes=chance.randint(9, 900))
                words = " ".join(chance.choices(WORDS.split(), k=chance.randint(2, 40)))
                token = f"REC-{count:05d}"
                posts.append((token, chance.choice(AUTHORS), moment, f"{words}. See {token}."))
            yield board, next(titles), posts


def configure(folder, apps, middleware, processors, **more):
    import django
    from django.conf import settings
    from django.core.management import call_command

    contrib = ["auth", "contenttypes", "sessions", "messages", "staticfiles", "humanize", "sites"]
    processors = [
        "django.contrib.auth.context_processors.auth",
        "django.template.context_processors.request",
        *processors,
    ]
    settings.configure(
        SECRET_KEY="bench",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        MEDIA_ROOT=folder,
        USE_TZ=True,
        TIME_ZONE="UTC",
        SITE_ID=1,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        INSTALLED_APPS=[*(f"django.contrib.{name}" for name in contrib), *apps],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            *middleware,
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [folder],
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        **more,
    )
    django.setup()
    call_command("migrate", verbosity=0)


def users():
    from django.contrib.auth.models import User

    return {name: User.objects.create_user(name) for name in AUTHORS}


def spirit(folder):
    parts = """core admin search user user.admin user.auth category category.admin topic
        topic.admin topic.favorite topic.moderate topic.notification topic.private topic.unread
        comment comment.bookmark comment.flag comment.flag.admin comment.history comment.like
        comment.poll"""
    memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    configure(
        folder,
        [*(f"spirit.{part}" for part in parts.split()), "djconfig", "haystack"],
        ["djconfig.middleware.DjConfigMiddleware"],
        ["djconfig.context_processors.config"],
        CACHES={"default": memory, "st_rate_limit": memory},
        HAYSTACK_CONNECTIONS={
            "default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}
        },
        LOGIN_URL="spirit:user:auth:login",
        ST_SITE_URL="http://127.0.0.1/",
    )
    from spirit.category.models import Category
    from spirit.comment.models import Comment
    from spirit.topic.models import Topic

    people = users()
    boards = {name: Category.objects.create(title=name) for name in BOARDS}
    for board, title, posts in threads():
        topic = Topic.objects.create(
            user=people[posts[0][1]],
            category=boards[board],
            title=title,
            comment_count=len(posts),
            last_active=posts[-1][2],
        )
        for _, author, moment, text in posts:
            written = {"comment": text, "comment_html": f"<p>{text}</p>", "date": moment}
            Comment.objects.create(user=people[author], topic=topic, **written)
    return "spirit.urls"


def pybbm(folder):
    inspect.getargspec = inspect.getfullargspec  # pybbm predates Python 3.11
    with Path(folder, "base.html").open("w") as base:
        base.write(
            "<html><head><title>{% block title %}{% endblock %}</title></head><body>"
            "{% block breadcrumb %}{% endblock %}{% block content %}{% endblock %}</body></html>"
        )
    configure(
        folder,
        ["pybb"],
        ["pybb.middleware.PybbMiddleware"],
        ["pybb.context_processors.processor"],
        PYBB_DISABLE_NOTIFICATIONS=True,
        PYBB_MARKUP="plain",
        PYBB_MARKUP_ENGINES_PATHS={"plain": "pybb.markup.base.BaseParser"},
    )
    from pybb.models import Category, Forum, Post, Topic

    people, town = users(), Category.objects.create(name="Town")
    boards = {name: Forum.objects.create(category=town, name=name) for name in BOARDS}
    for board, title, posts in threads():
        topic = Topic.objects.create(forum=boards[board], name=title, user=people[posts[0][1]])
        for _, author, moment, text in posts:
            Post.objects.create(topic=topic, user=people[author], body=text, created=moment)
    return import_module("pybb.urls").urlpatterns, "pybb"


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


def main():
    with tempfile.TemporaryDirectory() as folder:
        routes = {"spirit": spirit, "pybbm": pybbm}[sys.argv[1]](folder)
        from django.core.wsgi import get_wsgi_application
        from django.http import HttpResponse
        from django.urls import include, path

        urlpatterns.append(path("", include(routes)))
        # Templates link to pages that a project is expected to provide.
        urlpatterns.extend(path(f"{name}/", HttpResponse, name=name) for name in ACCOUNT_PAGES)
        server = make_server("127.0.0.1", 0, get_wsgi_application(), handler_class=Quiet)
        expected = {
            token: {"author": author, "thread": title}
            for _, title, posts in threads()
            for token, author, _, _ in posts
        }
        url = f"http://127.0.0.1:{server.server_port}/"
        print(json.dumps({"url": url, "posts": expected}), flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()

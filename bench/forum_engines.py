"""Serve a real forum engine with made-up posts. bench/forums.py runs this in the engine's own venv.

It prints one line of JSON, with the address and each post's author and thread, and then serves.
Each engine gives a WSGI application and a function that adds a post. GET /add-reply adds one more.
"""

import inspect
import json
import os
import random
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from hashlib import md5, sha3_256
from importlib import import_module
from pathlib import Path
from typing import NamedTuple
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


class Written(NamedTuple):
    board: str
    thread: str
    token: str
    author: str
    moment: datetime
    text: str


def made_up_posts():
    chance, count, moment = random.Random(1), 0, datetime(2024, 1, 1, tzinfo=UTC)
    titles = iter(f"{subject} {place}" for subject in SUBJECTS for place in PLACES)
    for board, sizes in BOARDS.items():
        for size, title in zip(sizes, titles, strict=False):
            for _ in range(size):
                count, moment = count + 1, moment + timedelta(minutes=chance.randint(9, 900))
                words = " ".join(chance.choices(WORDS.split(), k=chance.randint(2, 40)))
                token, author = f"REC-{count:05d}", chance.choice(AUTHORS)
                yield Written(board, title, token, author, moment, f"{words}. See {token}.")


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


def django_site(routes):
    from django.contrib.auth.models import User
    from django.core.wsgi import get_wsgi_application
    from django.http import HttpResponse
    from django.urls import include, path

    urlpatterns.append(path("", include(routes)))
    # Templates link to pages that a project is expected to provide.
    urlpatterns.extend(path(f"{name}/", HttpResponse, name=name) for name in ACCOUNT_PAGES)
    return get_wsgi_application(), {name: User.objects.create_user(name) for name in AUTHORS}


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

    application, people = django_site("spirit.urls")

    def add(post):
        user, (board, _) = people[post.author], Category.objects.get_or_create(title=post.board)
        topic, _ = Topic.objects.get_or_create({"user": user}, category=board, title=post.thread)
        topic.comment_count, topic.last_active = topic.comment_count + 1, post.moment
        topic.save()
        written = {"comment": post.text, "comment_html": f"<p>{post.text}</p>", "date": post.moment}
        Comment.objects.create(user=user, topic=topic, **written)

    return application, add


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

    application, people = django_site((import_module("pybb.urls").urlpatterns, "pybb"))
    town = Category.objects.create(name="Town")

    def add(post):
        user = people[post.author]
        board, _ = Forum.objects.get_or_create(category=town, name=post.board)
        topic, _ = Topic.objects.get_or_create({"user": user}, forum=board, name=post.thread)
        Post.objects.create(topic=topic, user=user, body=post.text, created=post.moment)

    return application, add


def flaskbb(folder):
    from flaskbb import create_app
    from flaskbb.configs.testing import TestingConfig
    from flaskbb.extensions import db
    from flaskbb.forum import models
    from flaskbb.utils import populate

    class Config(TestingConfig):
        SERVER_NAME = TRUSTED_HOSTS = None
        RATELIMIT_ENABLED = False

    application = create_app(Config, folder)
    with application.app_context():
        db.create_all()
        populate.create_default_groups()
        populate.create_default_settings()
        for name in AUTHORS:
            populate.create_user(name, "bench", f"{name}@example.org", "member")
        models.Category(title="Town").save()
        for name in BOARDS:
            models.Forum(title=name, category_id=1).save()

    def add(post):
        models.time_utcnow = lambda: post.moment
        with application.app_context():
            user = import_module("flaskbb.user.models").User.query.filter_by(username=post.author)
            new = models.Post(content=post.text)
            if topic := models.Topic.query.filter_by(title=post.thread).first():
                new.save(user.one(), topic)
            else:
                board = models.Forum.query.filter_by(title=post.board).one()
                models.Topic(title=post.thread).save(user.one(), board, new)

    return application, add


def fossil(folder):
    """One list of threads and no boards; addresses are hashes, and replies form a tree."""
    repository, threads, unindexed = Path(folder, "town.fossil"), {}, []

    def run(*arguments, **more):
        within = {"cwd": folder, "env": os.environ | {"FOSSIL_HOME": folder, "USER": "admin"}}
        return subprocess.check_output(["fossil", *arguments], **within, **more)

    run("init", "--project-name", "Town", "--admin-user", "admin", repository)
    run("open", "--force", repository)
    run("user", "capabilities", "nobody", "2ho", "-R", repository)

    def add(post):
        earlier = threads.setdefault(post.thread, [])
        title = post.thread.replace(" ", r"\s")
        place = f"G {earlier[0]}\nI {earlier[len(earlier) // 2]}" if earlier else f"H {title}"
        cards = (
            f"D {post.moment:%Y-%m-%dT%H:%M:%S}\n{place}\nN text/x-markdown\nU {post.author}\n"
            f"W {len(post.text)}\n{post.text}\n"
        ).encode()
        cards += f"Z {md5(cards).hexdigest()}\n".encode()
        earlier.append(sha3_256(cards).hexdigest())
        Path(folder, "post").write_bytes(cards)
        run("test-content-put", Path(folder, "post"))
        unindexed.append(post)

    def application(request, respond):
        if unindexed:
            run("rebuild", repository)
            unindexed.clear()
        asked = (
            f"GET {request['PATH_INFO']}?{request['QUERY_STRING']} HTTP/1.0\r\n"
            f"Host: {request['HTTP_HOST']}\r\n\r\n"
        )
        answer = run("http", "--nojail", repository, input=asked.encode())
        head, _, body = answer.partition(b"\r\n\r\n")
        status, *lines = head.decode().splitlines()
        headers = [tuple(line.split(": ", 1)) for line in lines if "Connection" not in line]
        respond(status.partition(" ")[2], headers)
        return [body]

    return application, add


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


def main():
    engines = {engine.__name__: engine for engine in (spirit, pybbm, flaskbb, fossil)}
    with tempfile.TemporaryDirectory() as folder:
        application, add = engines[sys.argv[1]](folder)
        posts = list(made_up_posts())
        for post in posts:
            add(post)

        def site(request, respond):
            if request["PATH_INFO"] != "/add-reply":
                return application(request, respond)
            add(posts[0]._replace(text="One more thing.", moment=posts[-1].moment + timedelta(1)))
            respond("204 No Content", [])
            return []

        server = make_server("127.0.0.1", 0, site, handler_class=Quiet)
        expected = [{"token": p.token, "author": p.author, "thread": p.thread} for p in posts]
        url = f"http://127.0.0.1:{server.server_port}/"
        print(json.dumps({"url": url, "posts": expected}), flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()

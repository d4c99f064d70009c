"""Engines that are Django applications. Each yields the HTML of one thread after another."""

import os
import subprocess
import sys
from email.message import EmailMessage
from pathlib import Path
from unittest.mock import patch

from bench.forum_engines import configure, urlpatterns
from bench.threads.seeds import GUESTS, MEMBERS


def _start(settings):
    import django
    from django.core.management import call_command

    os.environ["DJANGO_SETTINGS_MODULE"] = settings
    django.setup()
    call_command("migrate", verbosity=0)


def _site(routes):
    """Adds the routes, and returns an account for each name."""
    from django.contrib.auth.models import User
    from django.urls import include, path

    urlpatterns.extend(path(prefix, include(module)) for prefix, module in routes.items())
    return {name: User.objects.create_user(name) for name in (*MEMBERS, *GUESTS)}


def _get(url):
    from django.test import Client

    answer = Client(HTTP_HOST="127.0.0.1").get(url, follow=True)
    assert answer.status_code == 200, answer
    return answer.content.decode()


def _dated(row, moment, *fields):
    type(row).objects.filter(pk=row.pk).update(**dict.fromkeys(fields, moment))
    return row


def punkweb(folder, threads):
    configure(folder, ["punkweb_bb"], [], [])
    from punkweb_bb import models

    people = _site({"": "punkweb_bb.urls"})
    town = models.Category.objects.create(name="Town", slug="town")
    board = models.Subcategory.objects.create(category=town, name="Transport", slug="transport")
    for title, (first, *replies) in threads:
        thread = models.Thread.objects.create(
            subcategory=board, user=people[first.author], title=title, content=first.text("bbcode")
        )
        for post in replies:
            row = thread.posts.create(user=people[post.author], content=post.text("bbcode"))
            _dated(row, post.moment, "created_at", "updated_at")
        _dated(thread, first.moment, "created_at", "updated_at")
        yield _get(thread.get_absolute_url())


def djeddit(folder, threads):
    apps = ["crispy_forms", "mptt", "djeddit", "meta"]
    processors = ["djeddit.context_processors.djeddit_settings"]
    configure(folder, apps, [], processors, META_SITE_PROTOCOL="http", META_USE_SITES=True)
    from djeddit.models import Post, Thread, Topic

    people = _site({"": "djeddit.urls"})
    board = Topic.objects.create(title="Transport")
    # It would fold some replies away.
    Post.getSortedReplies = Post.getChildrenList = lambda post: list(post.get_descendants())
    for title, posts in threads:
        rows = []
        for post in posts:
            parent = Post.objects.get(pk=rows[post.parent or 0].pk) if rows else None
            user = people[post.author]
            row = Post.objects.create(content=post.text("markdown"), created_by=user, parent=parent)
            rows.append(_dated(row, post.moment, "created_on", "modified_on"))
        thread = Thread.objects.create(title=title, topic=board, op=rows[0])
        yield _get(f"/Transport/{thread.pk}/{thread.slug}/")


def mezzanine(folder, threads):
    subprocess.run(
        [Path(sys.executable).with_name("mezzanine-project"), "town", folder], check=True
    )
    with Path(folder, "town/local_settings.py").open("a") as settings:
        settings.write("\nALLOWED_HOSTS = ['127.0.0.1']\nTIME_ZONE = 'UTC'\n")
    os.chdir(folder)
    sys.path.insert(0, folder)
    _start("town.settings")
    from mezzanine.blog.models import BlogPost
    from mezzanine.generic.models import ThreadedComment

    people = _site({})
    for title, (first, *replies) in threads:
        article = BlogPost.objects.create(
            title=title,
            user=people[first.author],
            content=first.text("html"),
            publish_date=first.moment,
        )
        rows = [None]
        for post in replies:
            row = ThreadedComment.objects.create(
                content_object=article,
                user_name=post.author,
                user_url="" if post.author in GUESTS else f"https://{post.author}.example/",
                comment=post.text(),
                submit_date=post.moment,
                replied_to=rows[post.parent or 0],
            )
            rows.append(row)
        yield _get(article.get_absolute_url())


def comments_xtd(folder, threads):
    """It renders only the comments, so the page has no opening post."""
    apps = ["django_comments_xtd", "django_comments"]
    configure(
        folder, apps, [], [], COMMENTS_APP="django_comments_xtd", COMMENTS_XTD_MAX_THREAD_LEVEL=9
    )
    from django.contrib.auth.models import AnonymousUser
    from django.contrib.sites.models import Site
    from django.template import Context, Template
    from django_comments_xtd.models import XtdComment

    _site({"comments/": "django_comments_xtd.urls"})
    page = Template(
        "{% load comments_xtd %}<title>{{ it.name }}</title><h1>{{ it.name }}</h1>"
        "<div>{% render_xtdcomment_tree for it allow_feedback show_feedback %}</div>"
    )
    for number, (title, (_, *replies)) in enumerate(threads):
        subject, ids = Site.objects.create(name=title, domain=f"{number}.example"), [0]
        for post in replies:
            row = XtdComment.objects.create(
                content_object=subject,
                site_id=1,
                user_name=post.author,
                user_url="" if post.author in GUESTS else f"https://{post.author}.example/",
                comment=post.text(),
                submit_date=post.moment,
                parent_id=ids[post.parent or 0],
            )
            ids.append(row.pk)
        yield page.render(Context({"it": subject, "user": AnonymousUser()}))


def hyperkitty(folder, threads):
    """A client that is no browser gets the replies with the page."""
    apps = """django.contrib.admin hyperkitty django_mailman3 rest_framework django_gravatar
        compressor haystack django_q allauth allauth.account allauth.socialaccount"""
    configure(
        folder,
        apps.split(),
        ["allauth.account.middleware.AccountMiddleware"],
        ["django_mailman3.context_processors.common", "hyperkitty.context_processors.common"],
        HAYSTACK_CONNECTIONS={
            "default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}
        },
        Q_CLUSTER={"orm": "default", "timeout": 30, "retry": 60},
        HYPERKITTY_BATCH_MODE=True,
        MAILMAN_REST_API_URL="",
        MAILMAN_REST_API_USER="",
        MAILMAN_REST_API_PASS="",
        COMPRESS_ENABLED=False,
        STATIC_ROOT=f"{folder}/static",
        LOGIN_URL="account_login",
        LOGOUT_URL="account_logout",
        FILTER_VHOST=False,
    )
    from hyperkitty.lib.analysis import compute_thread_order_and_depth
    from hyperkitty.lib.incoming import add_to_list
    from hyperkitty.models import Email
    from mailmanclient import MailmanConnectionError

    routes = {"": "hyperkitty.urls", "m/": "django_mailman3.urls", "accounts/": "allauth.urls"}
    no_mailman = MailmanConnectionError("There is no Mailman server.")
    patch("mailmanclient.restbase.connection.Connection.call", side_effect=no_mailman).start()
    _site(routes)
    for number, (title, posts) in enumerate(threads):
        for place, post in enumerate(posts):
            mail = EmailMessage()
            mail["From"] = f"{post.author} <{post.author}@town.example>"
            mail["Subject"] = f"Re: {title}" if place else title
            mail["Date"], mail["Message-ID"] = post.moment, f"<{number}.{place}@town.example>"
            if place:
                mail["In-Reply-To"] = f"<{number}.{post.parent or 0}@town.example>"
            mail.set_content(post.text("markdown"))
            add_to_list("town@lists.example", mail)
        thread = Email.objects.get(message_id=f"{number}.0@town.example").thread
        thread.find_starting_email()
        thread.save()
        compute_thread_order_and_depth(thread)
        yield _get(f"/list/town@lists.example/thread/{thread.thread_id}/")


def misago(folder, threads):
    """Its pages as they are sent, before its script redraws them."""
    as_owner = {"user": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}
    control = [max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")), "-D", f"{folder}/data", "-s"]
    Path(folder).chmod(0o777)
    subprocess.run([*control, "init", "-o", "-U town -A trust -E UTF8"], check=True, **as_owner)
    subprocess.run([*control, "start", "-o", f"-h '' -k {folder}"], check=True, **as_owner)
    try:
        yield from _misago_pages(folder, threads)
    finally:
        subprocess.run([*control, "stop", "-m", "immediate"], check=True, **as_owner)


def _misago_pages(folder, threads):
    from devproject import settings

    database = {"NAME": "postgres", "USER": "town", "HOST": folder, "PORT": ""}
    settings.DATABASES["default"].update(database)
    settings.DEBUG, settings.ALLOWED_HOSTS, settings.MEDIA_ROOT = False, ["127.0.0.1"], folder
    settings.CACHES = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}
    _start("devproject.settings")
    from misago.categories.models import Category
    from misago.threads.checksums import update_post_checksum
    from misago.threads.test import post_thread, reply_thread
    from misago.users.test import create_test_user

    people = {name: create_test_user(name, f"{name}@town.example") for name in MEMBERS}
    board = Category.objects.get(slug="first-category")
    for title, posts in threads:
        thread = post_thread(board, title, started_on=posts[0].moment)
        thread.post_set.all().delete()
        for post in posts:
            poster = people.get(post.author, post.author)
            reply_thread(thread, poster, post.text("html"), posted_on=post.moment)
        for row in thread.post_set.all():
            update_post_checksum(row)
            row.save()
        yield _get(thread.get_absolute_url())

"""Engines in other frameworks and languages. Each yields the HTML of one thread after another."""

import json
import os
import shutil
import subprocess
import sys
import time
from getpass import getuser
from io import BytesIO
from pathlib import Path
from wsgiref.util import setup_testing_defaults

from bench.threads.seeds import GUESTS, MEMBERS

HERE = Path(__file__).parent


def _run(*command, **more):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **more).stdout


def _get(application, path, **more):
    request, written = {"PATH_INFO": path, "QUERY_STRING": "", **more}, BytesIO()
    setup_testing_defaults(request)
    body = b"".join(application(request, lambda *_: written.write))
    return (written.getvalue() + body).decode()


def _as_json(threads, markup):
    def plain(post):
        when = f"{post.moment:%Y-%m-%d %H:%M:%S}"
        return {**post._asdict(), "moment": when, "text": post.text(markup)}

    listed = [{"title": title, "posts": list(map(plain, posts))} for title, posts in threads]
    return json.dumps({"members": MEMBERS, "guests": GUESTS, "threads": listed})


def trac(folder, threads):
    from trac.env import Environment
    from trac.ticket.model import Ticket
    from trac.web.main import dispatch_request

    _run(Path(sys.executable).with_name("trac-admin"), folder, "initenv", "Town", "sqlite:db/t.db")
    for title, (first, *replies) in threads:
        ticket = Ticket(Environment(folder))
        told = {"summary": title, "reporter": first.author, "description": first.text("wiki")}
        ticket.populate(told | {"status": "new"})
        ticket.insert(first.moment)
        for post in replies:
            ticket.save_changes(post.author, post.text("wiki"), post.moment, replyto=post.parent)
        yield _get(dispatch_request, f"/ticket/{ticket.id}", **{"trac.env_path": folder})


def roundup(folder, threads, theme):
    from roundup import date, instance
    from roundup.cgi.wsgi_handler import RequestDispatcher

    admin = (Path(sys.executable).with_name("roundup-admin"), "-i", folder)
    settings = "tracker_web=http://127.0.0.1/,mail_domain=town.example,mail_host=127.0.0.1"
    _run(*admin, "install", theme, "sqlite", f"{settings},mail_debug={folder}/mail")
    _run(*admin, "initialise", "bench")
    db = instance.open(folder).open("admin")
    db.tx_Source = "cli"
    people = {name: db.user.create(username=name) for name in (*MEMBERS, *GUESTS)}
    issues = []
    for title, posts in threads:
        messages = [
            db.msg.create(
                content=post.text(),
                author=people[post.author],
                date=date.Date(f"{post.moment:%Y-%m-%d.%H:%M:%S}"),
            )
            for post in posts
        ]
        issues.append(db.issue.create(title=title, messages=messages))
    db.commit()
    db.close()
    for issue in issues:
        yield _get(RequestDispatcher(folder), f"/issue{issue}")


def wordpress(folder, threads, theme):
    site, socket = Path(folder, "site"), f"{folder}/socket"
    shutil.copytree("/usr/share/wordpress", site, ignore_dangling_symlinks=True)
    shutil.copytree("/var/lib/wordpress/wp-content", site / "wp-content", dirs_exist_ok=True)
    if theme == "compat":  # a theme with no comments template of its own gets WordPress's oldest
        functions = site / "wp-content/themes/twentytwentyone/functions.php"
        functions.write_text(functions.read_text().replace("'comment-list',", ""))
        functions.with_name("comments.php").unlink()
    database = ("--no-defaults", f"--datadir={folder}/data", f"--user={os.getuid()}")
    _run("mariadb-install-db", *database)
    quietly = (f"--socket={socket}", "--skip-networking", f"--log-error={folder}/log")
    server = subprocess.Popen(["mariadbd", *database, *quietly])
    try:
        while not Path(socket).exists() and server.poll() is None:
            time.sleep(0.2)
        _run("mariadb", f"--socket={socket}", "-e", "CREATE DATABASE town")
        (site / "wp-config.php").write_text(
            f"<?php define('DB_NAME', 'town'); define('DB_HOST', 'localhost:{socket}');"
            f"define('DB_USER', '{getuser()}'); define('DB_PASSWORD', '');"
            "define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true);"
            "$_SERVER['HTTP_HOST'] = $_SERVER['SERVER_NAME'] = 'town.example';"
            "$table_prefix = 'wp_'; require_once ABSPATH . 'wp-settings.php';"
        )
        name = "twentytwentyone" if theme == "compat" else theme
        php = ("php", "-d", "display_errors=stderr")
        seeded = _run(*php, HERE / "wordpress.php", name, input=_as_json(threads, "html"), cwd=site)
        show = "$_SERVER['REQUEST_METHOD'] = 'POST'; require 'index.php';"  # a GET is redirected
        for number in seeded.split():
            yield _run(*php, "-r", f"$_GET['p'] = {number}; {show}", cwd=site)
    finally:
        server.terminate()
        server.wait()


def redmine(folder, threads):
    settings = {"RAILS_ENV": "production", "DATABASE_URL": f"sqlite3:{folder}/town.db"}
    shutil.copy(
        "/var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default",
        f"{folder}/town.db",
    )
    rails = ("bin/rails", "runner", HERE / "redmine.rb", f"{folder}/pages.json")
    seeds = _as_json(threads, "markdown")
    _run("ruby", *rails, input=seeds, cwd="/usr/share/redmine", env=os.environ | settings)
    yield from json.loads(Path(folder, "pages.json").read_text())


def ikiwiki(folder, threads):
    """A page names no author, so only its comments are posts."""
    source, built = Path(folder, "source"), Path(folder, "built")
    for number, (title, (_, *replies)) in enumerate(threads):
        (source / f"t{number}").mkdir(parents=True)
        (source / f"t{number}.mdwn").write_text(f'[[!meta title="{title}"]]')
        for place, post in enumerate(replies, 1):
            who = "claimedauthor" if post.author in GUESTS else "username"
            (source / f"t{number}/comment_{place}_0._comment").write_text(
                f'[[!comment format=mdwn {who}="{post.author}" subject="comment {place}"\n'
                f' date="{post.moment:%Y-%m-%dT%H:%M:%SZ}" content="""\n{post.text("html")}\n"""]]'
            )
    plugins = (
        "--plugin=comments",
        "--plugin=meta",
        "--set=comments_pagespec=*",
        "--set=comments_allowauthor=1",
    )
    addresses = ("--url=http://town.example", "--cgiurl=http://town.example/ikiwiki.cgi")
    _run("ikiwiki", *plugins, *addresses, source, built, env=os.environ | {"TZ": "UTC"})
    for number in range(len(threads)):
        yield (built / f"t{number}/index.html").read_text()


def nodebb(folder, threads, theme):
    pages = Path(folder, "pages.json")
    _run("node", HERE / "nodebb.js", theme, pages, input=_as_json(threads, "html"))
    yield from json.loads(pages.read_text())

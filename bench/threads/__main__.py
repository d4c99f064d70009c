"""Have real engines render made-up threads, as a labelled set for `bench.posts`.

    python -m bench.threads FOLDER [THEME...]

Packages from PyPI and npm are installed into FOLDER/venvs. The rest must be installed from Debian:
postgresql, ikiwiki, redmine-sqlite, php-cli, php-mysql, mariadb-server, wordpress and its themes.
A theme that FOLDER already has is not rendered again.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

from bench.threads import django_engines, other_engines
from bench.threads.seeds import made_up_threads


class Engine(NamedTuple):
    packages: str = ""
    themes: tuple[str, ...] = ()
    opening: bool = True  # whether its pages show the opening post
    dated: bool = True  # whether they give the day of a post anywhere
    tree: bool = False
    page_size: int | None = None
    npm: str = ""
    template: str = ""  # of a thread, where only the engine's templates are used
    held_out: bool = False  # its pages are scored, but never looked at


ENGINES = {
    "punkweb": Engine("punkweb-bb==0.5.2", page_size=11),
    "djeddit": Engine("django2-djeddit==0.3.1.3 django==2.2.* django-ipware<3", tree=True),
    "mezzanine": Engine("mezzanine==6.1.1 setuptools<80", dated=False, tree=True),
    "comments_xtd": Engine("django-comments-xtd==2.10.13", opening=False, tree=True),
    "hyperkitty": Engine("hyperkitty==1.3.12", tree=True),
    "trac": Engine("trac==1.6 setuptools<80"),
    "roundup": Engine("roundup==2.6.0 jinja2", ("classic", "jinja2")),
    "wordpress": Engine("", ("twentytwentyone", "twentytwentythree", "compat"), tree=True),
    "misago": Engine("misago==0.39.6 setuptools<80"),
    "nodebb": Engine(
        themes=("harmony", "persona"),
        npm="benchpressjs@2.5.5 nodebb-theme-harmony@3.3.4 nodebb-theme-persona@15.3.3",
    ),
    "redmine": Engine(),
    "ikiwiki": Engine(opening=False),
    "niji": Engine("django-niji==0.1.0", dated=False, template="niji/topic.html", held_out=True),
    "lbforum": Engine("lbforum==2.0.1", template="lbforum/topic.html", held_out=True),
    "fretboard": Engine(
        "django-fretboard==1.17.6", template="fretboard/post_wrapper.html", held_out=True
    ),
    "tinyforum": Engine(
        "django-tinyforum==0.0.0", template="tinyforum/post_list.html", held_out=True
    ),
    "aa_forum": Engine("aa-forum==3.3.1", template="aa_forum/view/forum/topic.html", held_out=True),
}
THEMES = [
    f"{name}-{theme}".rstrip("-") for name, each in ENGINES.items() for theme in each.themes or [""]
]


def render(folder, theme):
    """Runs in the engine's own Python."""
    name, *variant = theme.split("-")
    engine, threads, labels = ENGINES[name], list(made_up_threads(theme)), []
    with tempfile.TemporaryDirectory() as scratch:
        for thread, html in zip(threads, _pages(name, scratch, threads, variant), strict=True):
            file = f"{theme}-{len(labels) + 1}.html"
            (folder / "pages" / file).write_text(html, "utf-8")
            shown = thread.posts[not engine.opening : engine.page_size]
            assert all(post.blocks[0][1][:40] in html for post in shown), f"{file} lacks posts"
            posts = [_label(engine, thread, post) for post in shown]
            labels.append({"file": file, "site": name, "theme": theme, "url": "", "posts": posts})
    (folder / f"{theme}.json").write_text(json.dumps(labels))


def _pages(name, scratch, threads, variant):
    if template := ENGINES[name].template:
        from bench.threads.django_themes import pages

        return pages(template, threads, first_apart=name in ("niji", "lbforum"))
    run = getattr(django_engines, name, None) or getattr(other_engines, name)
    return run(scratch, threads, *variant)


def _label(engine, thread, post):
    return {
        "text": post.text(),
        "user": post.author,
        "date": f"{post.moment:%Y-%m-%d}" if engine.dated else None,
        "link": None,
        "parent": thread.posts[post.parent].text() if engine.tree and post.parent else None,
    }


def render_apart(folder, theme):
    name = theme.partition("-")[0]
    engine, venv = ENGINES[name], folder / "venvs" / name
    python = venv / "bin/python" if engine.packages else sys.executable
    if not (venv / "ready").exists():
        venv.mkdir(parents=True, exist_ok=True)
        if engine.packages:
            subprocess.run([sys.executable, "-m", "venv", venv], check=True)
            bare = "--no-deps django==5.2.* asgiref sqlparse" if engine.template else ""
            wanted = f"{engine.packages} {bare}".split()
            subprocess.run([python, "-m", "pip", "install", *wanted], check=True)
        if engine.npm:
            flags = ("--ignore-scripts", "--legacy-peer-deps", "--prefix", venv)
            subprocess.run(["npm", "install", *flags, *engine.npm.split()], check=True)
        (venv / "ready").touch()
    command = [python, "-m", "bench.threads", folder, "--render", theme]
    subprocess.run(command, check=True, env=os.environ | {"NODE_PATH": f"{venv}/node_modules"})


def main():
    folder, chosen = Path(sys.argv[1]).absolute(), sys.argv[2:]
    if chosen[:1] == ["--render"]:
        render(folder, chosen[1])
        return
    (folder / "pages").mkdir(parents=True, exist_ok=True)
    for theme in chosen or THEMES:
        if not (folder / f"{theme}.json").exists():
            render_apart(folder, theme)
    labels = [
        label for path in sorted(folder.glob("*.json")) for label in json.loads(path.read_text())
    ]
    for label in labels:
        label["part"] = "held out" if ENGINES[label["site"]].held_out else "tuning"
    (folder / "labels.jsonl").write_text("".join(f"{json.dumps(label)}\n" for label in labels))
    with tarfile.open(folder / "pages.tar.xz", "w:xz") as archive:
        archive.add(folder / "pages", "pages")


if __name__ == "__main__":
    main()

"""Pages as real software writes them come over HTTP, and the few that need the browser do not."""

import json

from tests.support.pages import links, page, script

NAMES = [f"{a}{b}-{c}" for a in ("ash", "elm", "oak") for b in ("by", "ton") for c in "pqrstuvwxyz"]
FOLD = script("""const fold = document.createElement("button");
fold.textContent = "«"; document.body.append(fold)""")


def article(name, more="", **settings):
    """Its name is in a script, a class, an id and the address, and so are a time and a token."""
    number = NAMES.index(name)
    values = {"title": name, "ms": 40 + number, "token": f"{number * 7919:x}0", "sealed": False}
    code = f"""var settings = {json.dumps(values | settings)};
    if (settings.sealed) document.querySelector("p").textContent = "Se" + "aled"; """
    return f"""<!doctype html><title>{name}</title><body class="page page-{name}">

    <h2 id="{name}">{name}</h2><p>Open</p>{script(code)}{more}</body>"""


def wiki(site, write):
    site.route("/*")(lambda request: write(request.path.strip("/")))
    site.add("/robots.txt", "")
    site.add("/favicon.ico", "")
    return site.add("/", page(links(*((f"/{name}/", name) for name in NAMES))))


def ways(result):
    return {saved.url.split("/")[3]: saved.via for saved in result.pages("crawl")}


def texts(result):
    return {saved.url.split("/")[3]: saved.load().text for saved in result.pages("crawl")}


def test_values_in_scripts_classes_and_ids_do_not_keep_pages_in_the_browser(site, scrape):
    url = wiki(site, lambda name: article(name, FOLD, sealed=name == NAMES[-2]))

    result = scrape(url, "--loglevel", "DEBUG")

    in_browser = [name for name, via in ways(result).items() if via == "browser"]
    assert (result.code, len(site.requests())) == (0, len(NAMES) + 1)
    assert len(in_browser) < 18
    assert [name for name, text in texts(result).items() if "Sealed" in text] == [NAMES[-2]]
    assert result.err.count("In the browser, as ") == len(in_browser)
    assert f"as a <script> holds a new value: {site.url}/{NAMES[-2]}/" in result.err


def test_a_page_of_another_make_does_not_take_its_kind_into_the_browser(site, scrape):
    adding = script("document.body.append('Ad' + 'ded')")
    odd = [NAMES[0], NAMES[20], NAMES[50]]

    result = scrape(wiki(site, lambda name: article(name, adding * (name in odd))))

    assert sorted(name for name, text in texts(result).items() if "Added" in text) == odd
    assert list(ways(result).values()).count("http") > 40


def test_a_script_that_alters_only_some_of_its_pages_sends_just_its_own_there(site, scrape):
    adding = script("if (/y-[uv]/.test(document.title)) document.body.append('Ad' + 'ded')")
    odd = ["ashby-u", "ashby-w", "elmby-t", "elmby-v", "oakby-u"]

    result = scrape(wiki(site, lambda name: article(name, adding * (name in odd))))

    added = sorted(name for name, text in texts(result).items() if "Added" in text)
    assert added == ["ashby-u", "elmby-v", "oakby-u"]
    assert list(ways(result).values()).count("http") > 40


def test_what_one_page_hides_is_not_hidden_on_the_others(site, scrape):
    rule = "<style>.private .note { display: none }</style>"

    def write(name):
        kind = "private" if name == NAMES[20] else "public"
        return f'<!doctype html>{rule}<body class="{kind}"><p class="note">Noted</p>{name}</body>'

    result = scrape(wiki(site, write))

    assert {name for name, text in texts(result).items() if "Noted" not in text} == {"", NAMES[20]}

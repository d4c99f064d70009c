"""The real command, on small sites."""

import shutil
from pathlib import Path

import pytest

from autoscrape.topic import choose
from autoscrape.topic.harvest import harvest
from autoscrape.topic.scorers import embedding
from autoscrape.topic.scorers.embedding import EmbeddingScorer
from tests.support.command import wait_until
from tests.support.site import Response

WATER = "Tap water from the wells has lead and arsenic, and the pipes leak water."
SPORT = "The football league coach saw a goal in the stadium match."
TFIDF = ("--topic", "water", "--scorer", "tfidf")


def page(title, text="", *links):
    """A link is its path, which is also its words."""
    anchors = "".join(f'<li><a href="/{link}">{link.replace("-", " ")}</a>' for link in links)
    return f"<title>{title}</title><p>{text}</p><ul>{anchors}</ul>"


@pytest.fixture
def town(site):
    """The two pages on water are the middle links, so neither plain order finds them first."""
    site.add("/football-league", page("Football", SPORT, "coach"))
    site.add("/water-wells", page("Wells", WATER, "lead"))
    site.add("/lead", page("Lead", WATER))
    for path in ("/coach", "/stadium"):
        site.add(path, page(path, SPORT))
    return site.add("/", page("Town", "News", "football-league", "water-wells", "stadium"))


@pytest.fixture
def examples(tmp_path):
    (tmp_path / "on").mkdir()
    (tmp_path / "on/wells.html").write_text(page("Wells", WATER))
    (tmp_path / "off.txt").write_text(SPORT)
    (tmp_path / "terms.txt").write_text("water, wells, lead, tap\nfootball, league")
    return "--relevant", "on", "--irrelevant", "off.txt"


@pytest.fixture
def few(monkeypatch):
    monkeypatch.setattr("autoscrape.topic.lessons.PHRASES", 80)
    monkeypatch.setattr("autoscrape.topic.lessons.PASSAGES", 20)


@pytest.fixture
def multilingual(encoder):
    """Too large a download for a test, so it runs only where a crawl has fetched the model."""
    from huggingface_hub import try_to_load_from_cache

    from autoscrape.topic.encoder import MULTILINGUAL_MODEL

    if not try_to_load_from_cache(MULTILINGUAL_MODEL, "model.safetensors"):
        pytest.skip("the model for many languages has not been downloaded")


def assert_finds_the_water(result):
    assert result.code == 0
    assert result.crawled == ["/", "/water-wells", "/lead"]
    assert {saved.facts["title"] for saved in harvest(result.pages()).best[:2]} == {"Wells", "Lead"}


def test_the_budget_goes_to_the_topic(scrape_http, town):
    assert_finds_the_water(result := scrape_http(town, *TFIDF, "--max-pages", 3))
    assert harvest(result.pages()).relevant >= 2


def test_with_no_budget_every_page_is_fetched_once_by_several_workers(scrape_http, site, town):
    result = scrape_http(town, *TFIDF, "--workers", 3)
    assert len(site.requests()) == len(result.crawled) == 6
    relevance = {saved.facts["title"]: saved.relevance for saved in result.pages()}
    assert relevance["Football"] == 0 < 0.5 < relevance["Lead"] <= 1


def test_breadth_first_keeps_the_pages_order_and_still_scores(scrape_http, town):
    result = scrape_http(town, "--topic", "water", "--scorer", "breadth-first")
    assert result.crawled == [
        "/",
        "/football-league",
        "/water-wells",
        "/stadium",
        "/coach",
        "/lead",
    ]
    assert harvest(result.pages()).scored == 6


def test_the_default_scorer_goes_by_meaning(scrape_http, town, encoder):
    assert_finds_the_water(scrape_http(town, "--topic", "aquifer pollution", "--max-pages", 3))


def test_a_model_is_read_from_a_folder(scrape_http, town, encoder, tmp_path):
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache("Xenova/all-MiniLM-L6-v2", "tokenizer.json")
    shutil.copytree(Path(tokenizer).parent, tmp_path / "model")
    options = ("--topic", "aquifer pollution", "--max-pages", 3, "--scorer-model", "model")
    assert_finds_the_water(scrape_http(town, *options))
    (tmp_path / "model/onnx/model_quantized.onnx").write_text("cut short")
    assert "not a sentence-embedding model" in scrape_http(town, *options).err


def test_a_hub_out_of_reach_is_named(scrape_http, town, monkeypatch):
    def offline(*_):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    result = scrape_http(town, "--topic", "water", "--scorer-model", "someone/model")
    assert result.code == 1
    assert "someone/model: no route" in result.err


def test_without_the_extra_the_run_says_that_it_uses_tfidf(scrape_http, town, monkeypatch):
    monkeypatch.setattr(choose, "find_spec", lambda name: None)
    assert_finds_the_water(result := scrape_http(town, "--topic", "water", "--max-pages", 3))
    assert "TF-IDF" in result.err
    asked = scrape_http(town, "--topic", "water", "--scorer", "embedding")
    assert asked.code == 2
    assert "-m pip install onnxruntime" in asked.err


def test_the_svm_learns_from_examples_what_the_topic_does_not_say(scrape_http, town, examples):
    options = ("--topic", "utilities", "--scorer", "svm", "--max-pages", 3)
    assert_finds_the_water(scrape_http(town, *options, *examples))


def test_the_terms_network_counts_related_terms(scrape_http, town, examples):
    options = ("--topic", "tap", "--scorer", "terms", "--terms", "terms.txt", "--max-pages", 3)
    assert_finds_the_water(scrape_http(town, *options, *examples))


def test_an_irrelevant_example_counts_against_pages_like_it(scrape_http, town, examples):
    def football():
        pages = scrape_http(town, "--topic", "water", "--scorer", "svm", *examples).pages()
        return next(saved.relevance for saved in pages if saved.facts["title"] == "Football")

    warned = football()
    Path("off.txt").write_text("Opera tickets")
    assert warned < football() - 0.1


def test_a_related_term_counts_though_no_example_has_it(scrape_http, site, examples):
    url = site.add("/", page("Notice", "Aquifer borehole aquifer borehole aquifer."))
    options = ("--topic", "water", "--scorer", "terms", "--terms", "terms.txt", *examples)
    assert scrape_http(url, *options).pages()[0].relevance < 0.5
    Path("terms.txt").write_text("water, wells, lead, tap, aquifer, borehole")
    assert scrape_http(url, *options).pages()[0].relevance > 0.5


def test_a_trained_model_steers_the_crawl(cli, scrape_http, town, lessons):
    cli("train", *lessons, "-o", "model.npz", "--epochs", 20)
    options = ("--scorer-model", "model.npz", "--max-pages", 3)
    assert_finds_the_water(result := scrape_http(town, "--topic", "arsenic", *options))
    assert result.pages()[0].relevance == 0  # the model knows none of its words
    assert "no word of" in scrape_http(town, "--topic", "zebra", *options).err


def test_the_ae_slstm_trains_itself_on_the_examples(scrape_http, town, examples, encoder, few):
    options = ("--topic", "utilities", "--scorer", "ae-slstm", "--max-pages", 3)
    assert_finds_the_water(scrape_http(town, *options, *examples))


def test_with_word_vectors_the_examples_alone_teach_it(scrape_http, town, examples, lessons, few):
    options = ("--topic", "tap", "--scorer", "ae-slstm", "--scorer-model", "vectors.txt")
    pages = scrape_http(town, *options, *examples).pages()
    relevance = {saved.facts["title"]: saved.relevance for saved in pages}
    assert relevance["Lead"] > 0.5 > relevance["Football"]


def test_a_topic_in_another_language_needs_no_model_named(scrape_http, site, multilingual):
    """The topic alone could be English, and shares no word with the pages."""
    site.add("/fussball", page("Fußball", "Der Trainer lobte nach dem Spiel seine Mannschaft."))
    site.add("/gitarre", page("Gitarre", "Die Band spielte im Konzert ihre neuen Lieder."))
    site.add("/steuern", page("Steuern", "Das Finanzamt verlangt die Erklärung bis Ende Mai."))
    welcome = "Willkommen auf den Seiten unserer Stadt. Hier finden Sie alle Nachrichten."
    url = site.add("/", page("Stadt", welcome, "fussball", "gitarre", "steuern"))
    result = scrape_http(url, "--topic", "Musik")
    assert "many languages" in result.err
    assert result.crawled[1] == "/gitarre"
    assert [saved.facts["title"] for saved in result.pages() if saved.relevance > 0.5] == [
        "Gitarre"
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--scorer", "svm", "--relevant", "on"), "needs --irrelevant"),
        (("--scorer", "svm", "--relevant", "gone", "--irrelevant", "on"), "There is no gone"),
        (("--scorer", "ae-slstm"), "needs --relevant"),
        (("--scorer-model", "a.npz", "--irrelevant", "on"), "needs --relevant"),
        (("--scorer-model", "a.npz", "--relevant", "on", "--irrelevant", "on"), "trained already"),
        (("--scorer", "tfidf", "--terms", "terms.txt"), "no use for --terms"),
        (("--scorer", "ae-slstm", "--scorer-model", "off.txt"), "not a model"),
        (("--scorer-model", "gone.npz"), "Cannot read gone.npz"),
        (("--scorer-model", "on"), "has no tokenizer.json"),
        (("--topic", "?!"), "has no words"),
    ],
)
def test_wrong_options_are_refused_before_any_request(
    scrape_http, site, town, examples, options, message
):
    result = scrape_http(town, "--topic", "water", *options)
    assert (result.code, site.log) == (2, [])
    assert message in result.err


def test_link_priority_outranks_the_topic(scrape_http, town):
    result = scrape_http(town, *TFIDF, "--link-priority", "stadium", "--max-pages", 3)
    assert result.crawled == ["/", "/stadium", "/water-wells"]


def test_a_long_list_off_the_topic_does_not_use_up_the_budget(scrape_http, site, town):
    @site.route("/scores")
    def scores(request):
        rows = "".join(f"<li>Match {request.page} of team {name}" for name in "ABCDE")
        return f"<ul>{rows}</ul><a rel=next href='{request.url(page=request.page + 1)}'>Next</a>"

    result = scrape_http(f"{site.url}/scores", town, *TFIDF, "--max-pages", 4)
    assert result.crawled == ["/scores", "/", "/water-wells", "/lead"]


def test_a_budget_lifts_the_default_depth_but_not_a_typed_one(scrape_http, site):
    for n in range(15):
        site.add(f"/water-{n}", page(n, f"{WATER} {n}", "sport", f"water-{n + 1}"))
    start = f"{site.url}/water-0"
    assert len(scrape_http(start, *TFIDF, "--max-pages", 14).crawled) == 14
    assert len(scrape_http(start, *TFIDF, "--max-pages", 14, "--maxdepth", 2).crawled) == 3


def test_a_resumed_run_remembers_the_votes(spawn, scrape_http, site):
    """Only both votes, one from before the interruption, put "both" ahead of "late"."""
    first = site.add("/first", page("A", WATER, "both"))
    for path in ("/both", "/late"):
        site.add(path, page(path))

    @site.route("/second")
    def second(request):
        if len(site.requests("/second")) == 1:
            site.closing.wait()
        return page("B", f"{WATER} {WATER} Water!", "late", "both")

    arguments = (first, f"{site.url}/second", *TFIDF)
    process = spawn(*arguments, "--backend", "requests")
    wait_until(lambda: site.requests("/second"))
    process.kill()
    process.wait()
    assert scrape_http(*arguments).crawled == ["/first", "/second", "/both", "/late"]


@pytest.fixture
def cached(site):
    """/ has an ETag and /water a date. Changing `versions` changes a page."""
    versions = {"/": "1", "/water": "Mon, 04 May 2020 10:00:00 GMT"}

    @site.route(*versions)
    def answer(request):
        version, is_home = versions[request.path], request.path == "/"
        if request.headers.get("If-None-Match" if is_home else "If-Modified-Since") == version:
            return Response("", 304)
        body = page("Café", f"{WATER} {version}", "water")
        return Response(body, headers={"ETag" if is_home else "Last-Modified": version})

    return versions


def test_a_repeated_run_downloads_only_what_changed(scrape_http, site, cached):
    first = scrape_http(site.url, *TFIDF).pages()
    for _ in range(2):
        again = scrape_http(site.url, *TFIDF).pages()
        assert [saved.status for saved in again] == [304, 304]
        assert [(p.sha256, p.relevance) for p in again] == [(p.sha256, p.relevance) for p in first]
    cached["/water"] = "Tue, 05 May 2020 10:00:00 GMT"
    changed = scrape_http(site.url, *TFIDF)
    assert [saved.status for saved in changed.pages()] == [304, 200]
    assert "05 May" in changed.html()[1]


def test_the_default_backend_revisits_and_reports(scrape, cli, site):
    names = [f"water-{letter}" for letter in "abcdef"]

    @site.route(*(f"/{name}" for name in names), "/sport")
    def answer(request):
        if request.headers.get("If-None-Match") == "1":
            return Response("", 304)
        text = SPORT if request.path == "/sport" else WATER
        rows = "".join(f"<tr><td>{text}<td>{request.path} {n}" for n in range(3))
        table = f"<table><tr><th>Note<th>Place{rows}</table>"
        return Response(page(request.path, text, *names, "sport") + table, headers={"ETag": "1"})

    first = scrape(f"{site.url}/water-a", *TFIDF).pages()
    again = scrape(f"{site.url}/water-a", *TFIDF).pages()
    assert sum(saved.status == 304 for saved in again) >= 4
    assert {p.url: p.relevance for p in again} == {p.url: p.relevance for p in first}
    rate = sum(saved.relevance for saved in again) / 7
    assert f"harvest rate: {rate:.2f} (6 of 7 pages" in (status := cli("status", "out").out)
    best = max(again, key=lambda saved: saved.relevance)
    assert f"The best:\n  {best.relevance:.2f}  {best.url}  {best.facts['title']}\n" in status
    assert "football" in cli("extract", "auto", "out").out
    relevant = cli("extract", "auto", "out", "--min-relevance", 0.5).out
    assert (relevant.count("arsenic"), relevant.count("football")) == (18, 0)
    assert cli("extract", "auto", "out", "--min-relevance", 50).code == 2


def test_a_browser_does_not_settle_for_a_copy_that_no_script_ran_on(scrape, scrape_http, site):
    @site.route("/")
    def shell(request):
        if request.headers.get("If-None-Match") == "1":
            return Response("", 304)
        script = "<script>document.body.append('Tap ' + 'water')</script>"
        return Response(page("Shell", "Welcome") + script, headers={"ETag": "1"})

    assert "Tap water" not in scrape_http(site.url, *TFIDF).html()[0]
    assert "Tap water" in scrape(site.url, *TFIDF).html()[0]


def test_a_saved_copy_that_was_lost_or_edited_is_fetched_again(scrape_http, site, cached):
    home, water = scrape_http(site.url, *TFIDF).pages()
    home.path.unlink()
    water.path.write_text("edited")
    again = scrape_http(site.url, *TFIDF)
    assert [saved.status for saved in again.pages()] == [200, 200]
    assert all(WATER in html for html in again.html())


def test_a_text_that_belongs_to_another_subject_loses_by_it(encoder, monkeypatch):
    texts = ["Labour economics", "Cheese"]
    other, own = EmbeddingScorer("Food and farming", encoder).score(texts)
    monkeypatch.setattr(embedding, "_RIVALRY", 0)
    other_before, own_before = EmbeddingScorer("Food and farming", encoder).score(texts)
    assert other_before - other > own_before - own + 0.2

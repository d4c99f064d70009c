"""The Plan: every option of a run, stated once for flags, plan files, Python and the workbench."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

SEARCH, SWEEP, PAGING, CRAWL, TOPIC = "Search", "Many searches", "Paging", "Crawl", "Topic"
BROWSER, PACE, OUTPUT = "Browser", "Pace", "Output"
DEFAULT_DEPTH = 10


def option(group: str, metavar: str, help: str, default: Any = None, *, how: bool = False) -> Any:
    """`how` marks an option that changes how a run goes, not what it gets: a resume may differ."""
    return field(
        default=default, metadata={"group": group, "metavar": metavar, "help": help, "how": how}
    )


def flag(group: str, help: str, *, how: bool = False) -> Any:
    return option(group, "", help, False, how=how)


@dataclass(frozen=True)
class Plan:
    urls: tuple[str, ...]

    form_match: str | None = option(SEARCH, "TEXT", "Text in the form; a crawl looks for it.")
    fill: tuple[str, ...] = option(
        SEARCH, "LABEL=VALUE", "Set a field by its label; dates as YYYY-MM-DD. Repeatable.", ()
    )
    input: tuple[str, ...] = option(
        SEARCH, "KIND:N:VALUE", "Set fields by position, as in i:0:Lee,s:1:Active. Repeatable.", ()
    )
    submit: str | None = option(SEARCH, "TEXT", "The button, where it is not obvious.")
    first: tuple[str, ...] = option(
        SEARCH,
        "STEP",
        "A step before the job: 'click:I agree' or 'fill:Password=${PW}'. Repeatable.",
        (),
    )
    then: tuple[str, ...] = option(
        SEARCH, "STEP", "A step after each search, for a second form. Repeatable.", ()
    )
    result_page_links: str | None = option(
        SEARCH, "TEXT", "Text or regex of the links to open on each page of a list."
    )
    only_new: bool = flag(
        SEARCH,
        "Open those links only in rows that are new or changed since the last run.",
        how=True,
    )
    form_submit_natural_click: bool = flag(SEARCH, "Press the button with the real pointer.")
    form_submit_button_selector: str | None = option(SEARCH, "XPATH", "XPath of the button.")

    each: tuple[str, ...] = option(
        SWEEP,
        "LABEL=VALUES",
        "A search per value: {A..Z}%, {000..999}, * (every option) or @names.txt. Repeatable.",
        (),
    )
    each_row: str | None = option(SWEEP, "FILE", "A search per row; the headers are field labels.")
    between: str | None = option(
        SWEEP, "FROM,TO=A..B", "A date or number range, split when the site caps its results."
    )
    cap: int | None = option(SWEEP, "N", "The site's cap on results, where it states none.")
    exhaust: bool = flag(SWEEP, "Get everything behind the form.")
    yes: bool = flag(SWEEP, "Go on without asking.", how=True)
    dry_run: bool = flag(SWEEP, "List the searches and send none.", how=True)

    next_match: str | None = option(PAGING, "TEXT", "Text or regex of Next. Default: detected.")
    formdepth: int = option(PAGING, "N", "Most Next clicks in a list; 0 is unlimited.", 0)
    list: str | None = option(PAGING, "NAME", "The list to take, where a page has several.")

    maxdepth: int | None = option(
        CRAWL, "N", f"Most links deep; 0 follows none, -1 is unlimited. Default: {DEFAULT_DEPTH}."
    )
    max_pages: int | None = option(CRAWL, "N", "Most pages in the run.")
    only_links: str | None = option(CRAWL, "TEXT", "Follow only links with this text or regex.")
    ignore_links: str | None = option(CRAWL, "TEXT", "Never follow links with this text or regex.")
    link_priority: str | None = option(CRAWL, "TEXT", "Follow links with this text or regex first.")
    ignore_extensions: str | None = option(CRAWL, "LIST", "File types not to fetch: zip,mp4.")
    leave_host: bool = flag(CRAWL, "Follow links to other hosts.")

    topic: str | None = option(TOPIC, "TEXT", "Crawl the links most relevant to this first.")
    scorer: Literal["embedding", "tfidf", "svm", "terms", "ae-slstm", "breadth-first"] | None = (
        option(
            TOPIC,
            "NAME",
            "embedding, tfidf, svm, terms, ae-slstm or breadth-first. "
            "Default: embedding if it is installed.",
        )
    )
    scorer_model: str | None = option(
        TOPIC, "NAME|PATH", "An embedding model, word vectors, or a file from `train`."
    )
    relevant: tuple[str, ...] = option(
        TOPIC, "PATH", "Example pages on the topic, to train a scorer. Repeatable.", ()
    )
    irrelevant: tuple[str, ...] = option(
        TOPIC, "PATH", "Example pages off the topic. Repeatable.", ()
    )
    terms: str | None = option(TOPIC, "FILE", "A SKOS or synonym file, for --scorer terms.")

    backend: Literal["auto", "selenium", "requests", "warc"] = option(
        BROWSER,
        "NAME",
        "auto (HTTP where it proves equal to the browser), selenium, requests or warc.",
        "auto",
        how=True,
    )
    driver: str | None = option(
        BROWSER, "NAME", "Chrome, Edge, Firefox or remote. Default: what is installed.", how=True
    )
    remote_hub: str = option(
        BROWSER, "URL", "The Grid for --driver remote.", "http://localhost:4444/wd/hub", how=True
    )
    browser_binary: str | None = option(BROWSER, "PATH", "The browser to start.", how=True)
    show_browser: bool = flag(BROWSER, "Show the window, to log in or pass a check.", how=True)
    load_images: bool = flag(BROWSER, "Load images, fonts and media.", how=True)
    proxy: str | None = option(BROWSER, "URL", "Send requests through this proxy.", how=True)
    ignore_certificate_errors: bool = flag(
        BROWSER, "Accept a broken certificate. The run records this.", how=True
    )
    warc_directory: str | None = option(BROWSER, "DIR", "WARC files for --backend warc.")
    warc_index_file: str | None = option(
        BROWSER, "FILE", "Where to keep the index of those files.", how=True
    )

    workers: int | None = option(
        PACE, "N", "Browsers at once. Default: 1, or all that a Grid has room for.", how=True
    )
    delay: float | None = option(
        PACE, "SECONDS", "Time between requests to a host. Default: 0.33; 0 on loopback.", how=True
    )
    ignore_robots: bool = flag(PACE, "Fetch what robots.txt forbids.")
    page_timeout: float = option(PACE, "SECONDS", "Most time for one page.", 30.0, how=True)
    form_submit_wait: float = option(PACE, "SECONDS", "Extra wait after a search.", 0.0, how=True)
    force_page_wait: float = option(PACE, "SECONDS", "Extra wait after each page.", 0.0, how=True)

    output: str = option(
        OUTPUT, "DIR|URL", "A folder, or a URL to post each file to.", "autoscrape-data", how=True
    )
    export: str | None = option(OUTPUT, "FILE", "Also extract the records to this file.", how=True)
    template: str | None = option(
        OUTPUT, "FILE", "The Hext template for --export. Default: automatic.", how=True
    )
    all_fields: bool = flag(OUTPUT, "Also export fields that the page does not show.", how=True)
    types: bool = flag(OUTPUT, "Export numbers, money and dates as such.", how=True)
    column_type: tuple[str, ...] = option(
        OUTPUT,
        "COLUMN=TYPE",
        "A column's type: text, number, point, comma, date, DMY or MDY. Repeatable.",
        (),
        how=True,
    )
    keep_filename: bool = flag(OUTPUT, "Name files after their URL.")
    save_screenshots: bool = flag(OUTPUT, "Save a picture of each page and filled form.")
    full_page_screenshots: bool = flag(OUTPUT, "The same, of the whole page.")
    save_graph: bool = flag(OUTPUT, "Save the crawl's link graph as GraphML.", how=True)
    disable_style_saving: bool = flag(OUTPUT, "Do not save styles beside pages.", how=True)
    loglevel: Literal["DEBUG", "INFO", "WARN", "WARNING", "ERROR"] = option(
        OUTPUT, "LEVEL", "DEBUG, INFO, WARN or ERROR.", "INFO", how=True
    )
    quiet: bool = flag(OUTPUT, "Print only errors and what is missing.", how=True)

    @property
    def posts_output(self) -> bool:
        return self.output.lower().startswith(("http://", "https://"))

    @property
    def counts_pages(self) -> bool:
        """Whether a limit is set in pages, so that larger pages would change what it means."""
        return bool(self.formdepth or self.max_pages)

    @property
    def searches(self) -> bool:
        """Whether the run works a form, and does not only crawl."""
        wants = (self.form_match, self.fill, self.input, self.submit, self.each, self.each_row)
        return any((*wants, self.between, self.exhaust, self.form_submit_button_selector))

    @property
    def crawl_options(self) -> tuple[str, ...]:
        """The names of the options that ask for links to be followed."""
        return tuple(
            each.name
            for each in fields(self)
            if (each.metadata.get("group") in (CRAWL, TOPIC) or each.name == "save_graph")
            and getattr(self, each.name) not in (each.default, 0)
        )

    @property
    def takes_list(self) -> bool:
        """Whether a start page that is a list is walked to its end, in place of a crawl."""
        if self.searches or self.topic:
            return False
        if self.maxdepth == 0 or self.result_page_links:
            return True
        return bool(self.export or self.list) and not self.crawl_options

"""A crawl's links, as GraphML."""

from lxml import etree

from autoscrape.page import urls
from autoscrape.store.run import Run

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"


def save_graph(run: Run) -> None:
    """A node for each address that was queued, named by its canonical form."""
    path = run.folder / "graph" / f"run-{run.number}.graphml"
    path.parent.mkdir(exist_ok=True)
    outcome = {"id": "outcome", "for": "node", "attr.name": "outcome", "attr.type": "string"}
    with etree.xmlfile(path, encoding="utf-8") as file, file.element("graphml", xmlns=_NAMESPACE):
        file.write(etree.Element("key", outcome))
        with file.element("graph", edgedefault="directed"):
            for task in run.tasks(kind="page"):
                node = etree.Element("node", id=task.key)
                etree.SubElement(node, "data", key="outcome").text = task.verdict.outcome
                file.write(node)
                for url in (*task.progress.get("onward", ()), *task.progress.get("links", ())):
                    target = run.task(urls.canonical(url))
                    if target and target.kind == "page":
                        file.write(etree.Element("edge", source=task.key, target=target.key))

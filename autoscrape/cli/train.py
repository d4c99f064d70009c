"""`autoscrape train`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from autoscrape.cli.console import say, show
from autoscrape.errors import UsageError
from autoscrape.export.files import replacing
from autoscrape.text.commands import for_shell
from autoscrape.topic.choose import require_extra
from autoscrape.topic.pairs import COLUMNS, read_pairs
from autoscrape.topic.siamese import Variant


def command(
    pairs: Annotated[
        str, Argument(metavar="PAIRS", help="A CSV or xlsx file: topic, text and score.")
    ],
    vectors: Annotated[Path, Option(metavar="FILE", help="Word vectors in GloVe's format.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The model to write.")],
    columns: Annotated[
        str, Option(metavar="A,B,C", help="The headings of the topic, the text and the score.")
    ] = COLUMNS,
    check: Annotated[
        str | None,
        Option(metavar="FILE", help="Pairs that choose the best epoch. Default: a tenth of PAIRS."),
    ] = None,
    variant: Annotated[
        Variant, Option(metavar="NAME", help="ae-slstm, attentive, bidirectional or plain.")
    ] = Variant.AE_SLSTM,
    epochs: Annotated[int, Option(min=1, metavar="N", help="Passes over the pairs.")] = 12,
) -> None:
    """Fit the ae-slstm topic scorer to your own scored pairs, on the CPU.

    Example: autoscrape train pairs.csv --vectors glove.6B.100d.txt -o model.npz
    """
    require_extra("train", "`autoscrape train`")
    from autoscrape.extract.api import refuse_to_overwrite
    from autoscrape.topic.training import hold_out, train, vectors_for

    if output.is_dir():
        raise UsageError(f"{output} is a folder. Name the file to write, such as model.npz.")
    refuse_to_overwrite(output, [pairs, vectors, check])
    given = read_pairs(pairs, columns)
    lessons, checks = (given, read_pairs(check, columns)) if check else hold_out(given)
    words = vectors_for([*lessons, *checks], vectors)
    with replacing(output) as partial, partial.open("wb") as file:
        network, fit = train(
            lessons,
            checks,
            words,
            variant=variant,
            epochs=epochs,
            report=lambda epoch, fit: say(f"Epoch {epoch} of {epochs}: {fit}"),
        )
        network.save(file)
    show(f"Best epoch, on {len(checks)} pairs held out: {fit}")
    model = for_shell(output)
    say(f"Crawl with it: autoscrape URL --topic TEXT --scorer ae-slstm --scorer-model {model}")

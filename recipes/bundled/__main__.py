"""Train the bundled models, `default` and `thorough`.

    python -m recipes.bundled CORPUS

Weights come from CORPUS/train and recipes/twins. English thresholds come from the `calibration`
rows of CORPUS/unseen, and Spanish ones from out-of-fold scores.
"""

from dataclasses import replace
from pathlib import Path

import click

from recipes.bundled import english, spanish, thorough
from recipes.bundled.work import Work
from whowrote.methods.by_language import ByLanguage
from whowrote.model import BUNDLED, BUNDLED_PREFIXES

VERSION = "2.0"


def with_spanish(model, spanish_model, name):
    return replace(
        model,
        name=name,
        version=VERSION,
        method=ByLanguage(model.method, {"es": spanish_model.method}),
        calibrations=model.calibrations + spanish_model.calibrations,
        training=model.training | {"es": spanish_model.training},
    )


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), default=BUNDLED)
@click.option("--seed", default=0)
@click.option(
    "--work",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/bundled",
    show_default=True,
    help="Keeps each finished part, so that a run resumes. Delete a part to fit it again.",
)
@click.option(
    "--only", type=click.Choice(["english", "spanish", "probe"]), help="Fit this part and stop."
)
def main(corpus, output, seed, folder, only):
    work = Work(corpus, folder, seed)
    if only:
        {"english": english.model, "spanish": spanish.model, "probe": thorough.probe}[only](work)
        return
    default, spanish_model = english.model(work), spanish.model(work)
    for name, model in {"default": default, "thorough": thorough.model(work, default)}.items():
        with_spanish(model, spanish_model, name).save(output, BUNDLED_PREFIXES[name])
    for file in output.rglob("*.safetensors"):
        file.chmod(0o644)
    click.echo(f"Saved version {VERSION} of both models to {output}.")


if __name__ == "__main__":
    main()

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blockray import files
from blockray.cli import output
from blockray.cli.chain_options import StartOptions
from blockray.cli.charges import RuleOptions
from blockray.cli.execution import ExecutionOptions, finish
from blockray.cli.options import Json
from blockray.cli.pictures import PictureOptions
from blockray.cli.scenes import SceneOptions
from blockray.cli.viewing import present, title_of
from blockray.errors import InputError

if TYPE_CHECKING:
    from blockray.blast.chain.result import Chain
    from blockray.blast.chain.run import Setup


def command(
    source: SceneOptions,
    starts: StartOptions,
    rules: RuleOptions,
    execution: ExecutionOptions,
    pictures: PictureOptions,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same timeline.")
    ] = None,
    trials: Annotated[
        int | None,
        typer.Option(metavar="N", help="Run it this often, for each block's chance."),
    ] = None,
    pushes: Annotated[
        bool, typer.Option("--pushes", help="Also give each entity's exposure and push.")
    ] = False,
    paths: Annotated[
        bool, typer.Option("--paths", help="Also give each entity's path, in --json or --csv.")
    ] = False,
    csv: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.csv",
            help="Write the explosions; or the --pushes, --paths or chances of --trials.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the final world as a schematic."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Follow TNT, falling blocks and ender pearls through time: chain reactions and cannons."""
    if csv and pushes and paths:
        raise InputError("--csv holds one table; leave out --pushes or --paths, or use --json")
    if paths and not (csv or json):
        raise InputError("paths are too long to print; add --json or --csv FILE.csv")
    if trials is not None and (pushes or paths or out):
        raise InputError(
            "--pushes, --paths and -o are for one run; use --seed in place of --trials"
        )
    if trials is None and execution != ExecutionOptions():
        raise InputError("one chain runs on one thread; --jobs and --scheduler are for --trials")

    from blockray.cli import chain_report
    from blockray.formats.saving import SUFFIXES

    force = pictures.force
    pictures.check_paths()
    for file, suffixes in ((csv, (".csv",)), (out, SUFFIXES)):
        if file is not None:
            files.check_writable(file, force=force, suffixes=suffixes)
    setup = starts.setup(rules.set_on(source.open(starts.positions())))
    if trials is not None:
        _run_trials(setup, trials, seed or 0, execution, pictures, csv, json=json)
        return
    is_drawn = pictures.png is not None or pictures.wanted
    with output.progress("Following the chain") as progress:
        run = setup.run(seed, paths=paths or is_drawn, pushes=pushes, progress=progress)
    chain_report.warn_of_gaps(run)
    if csv:
        rows = run.pushes if pushes else run.paths if paths else run.explosions
        chain_report.write_rows(csv, rows, force=force)
    if out:
        chain_report.write_world(run, out, force=force)
    if json:
        output.print_json(chain_report.document(run, paths=paths, pushes=pushes))
    else:
        output.print_parts(chain_report.text(run, pushes=pushes))
    for file in filter(None, (csv, out)):
        output.note(f"Wrote {file}")
    _show(run, title_of(source.title), pictures)


def _show(run: "Chain", name: str, pictures: PictureOptions) -> None:
    if pictures.png is not None:
        from blockray.cli.chain_report import headline
        from blockray.view.chain_paths import chain_picture

        title, subtitle = headline(run)
        pictures.write(chain_picture(run, title=title, subtitle=subtitle))
    if pictures.wanted:
        from blockray.view.browser.workbench import show_chain

        present(pictures, lambda stage: show_chain(stage, run, name), force=pictures.force)


def _run_trials(
    setup: "Setup",
    count: int,
    seed: int,
    execution: ExecutionOptions,
    pictures: PictureOptions,
    csv: Path | None,
    *,
    json: bool,
) -> None:
    from blockray.cli import trials_report
    from blockray.studies.trials import run_trials

    result = execution.run("Running trials", partial(run_trials, setup, count, seed))
    document = trials_report.document(setup.world, seed, result)
    output.print_result(document, trials_report.text, json=json)
    if csv:
        trials_report.write_csv(document, csv, force=pictures.force)
        output.note(f"Wrote {csv}")
    pictures.show(lambda: trials_report.scene(setup.world, document, result))
    finish(partial=result.partial)

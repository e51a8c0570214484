from pathlib import Path
from typing import Annotated

import typer

from blockray import files
from blockray.cli import output
from blockray.cli.chain_options import StartOptions
from blockray.cli.charges import RuleOptions
from blockray.cli.options import (
    Blocks,
    Dimension,
    Force,
    Json,
    Mc,
    Origin,
    Png,
    Surround,
    WorldPath,
    load_world,
)
from blockray.errors import InputError


def command(
    path: WorldPath,
    starts: StartOptions,
    rules: RuleOptions,
    mc: Mc = None,
    dimension: Dimension = None,
    origin: Origin = None,
    blocks: Blocks = None,
    surround: Surround = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same timeline.")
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
            help="Write the explosions; or with --pushes or --paths, those.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the final world as a schematic."
        ),
    ] = None,
    png: Png = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Follow TNT, falling blocks and ender pearls through time: chain reactions and cannons."""
    if csv and pushes and paths:
        raise InputError("--csv holds one table; leave out --pushes or --paths, or use --json")
    if paths and not (csv or json):
        raise InputError("paths are too long to print; add --json or --csv FILE.csv")

    from blockray.cli import chain_report
    from blockray.formats.saving import SUFFIXES

    for file, suffixes in ((csv, (".csv",)), (out, SUFFIXES), (png, (".png",))):
        if file is not None:
            if file.suffix.lower() not in suffixes:
                raise InputError(f"{file}: the name must end in {' or '.join(suffixes)}")
            files.check_writable(file, force=force)
    setup = starts.setup(rules.set_on(load_world(path, mc, dimension, origin, blocks, surround)))
    with output.progress("Following the chain") as progress:
        run = setup.run(seed, paths=paths or png is not None, pushes=pushes, progress=progress)
    chain_report.warn_of_gaps(run)
    if csv:
        rows = run.pushes if pushes else run.paths if paths else run.explosions
        chain_report.write_rows(csv, rows, force=force)
    if out:
        chain_report.write_world(run, out, force=force)
    if png:
        from blockray.view.chain_paths import chain_picture
        from blockray.view.picture import save_png

        title, subtitle = chain_report.headline(run)
        save_png(chain_picture(run, title=title, subtitle=subtitle), png, force=force)
    if json:
        output.print_json(chain_report.document(run, paths=paths, pushes=pushes))
    else:
        output.print_parts(chain_report.text(run, pushes=pushes))
    for file in filter(None, (csv, out, png)):
        output.note(f"Wrote {file}")

"""`coupsur tables`."""

import click

from coupsur.commands.shared import json_option, print_json, print_rows, tables_option


@click.command("tables")
@click.option("--remove", metavar="NAME", help="Remove a table, every table of a game, or `all`.")
@json_option
@tables_option
def tables_command(remove: str | None, as_json: bool, tables: str | None) -> None:
    """List the stored tables with their sizes, or remove some."""
    from coupsur.analysis.stored_tables import remove_tables, table_rows
    from coupsur.solvers.runtime.progress import size_text
    from coupsur.solvers.storage.store import Store

    folder = Store(tables).folder
    if remove is not None:
        removed = remove_tables(remove, tables)
        if as_json:
            print_json({"folder": str(folder), "removed": removed})
        else:
            click.echo(
                "\n".join(f"Removed {table}" for table in removed) or f"No table is stored in {folder}."
            )
        return
    rows = table_rows(tables)
    if as_json:
        print_json({"folder": str(folder), "tables": rows})
        return
    print_rows(
        [
            {
                "table": row["table"],
                "size": size_text(row["bytes"]),
                "parts": row["parts"],
                "rules": row["problem"] or " ".join(f"{key}={value}" for key, value in row["rules"].items()),
            }
            for row in rows
        ]
    )
    total = size_text(sum(row["bytes"] for row in rows))
    click.echo(f"\n{total} in {folder}." if rows else f"No table is stored in {folder}.")

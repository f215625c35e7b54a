"""One module a table format, each with `read(source, columns) -> Iterator[Row]`."""

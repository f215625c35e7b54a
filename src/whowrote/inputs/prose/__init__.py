"""One module a document format, each with `read(source) -> Document`."""

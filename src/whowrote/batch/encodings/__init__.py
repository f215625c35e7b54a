"""Results with their kept columns as bytes, in pieces that can be written one after another."""

from whowrote.batch.encodings.base import Encoding
from whowrote.batch.job import Job


def encoding_for(job: Job) -> Encoding:
    if job.format == "parquet":
        from whowrote.batch.encodings.parquet import Parquet

        return Parquet(job)
    from whowrote.batch.encodings import lines

    if job.format == "csv":
        return lines.WideCsv(job) if job.reader.kept else lines.Csv(job)
    return lines.JsonLines(job) if job.format == "jsonl" else lines.Terminal(job)

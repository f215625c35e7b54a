"""Shards behind a URL, through fsspec."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

from whowrote.batch.shards import FetchError, Shard
from whowrote.errors import WhowroteError, needs_extra
from whowrote.inputs.sources import is_litter, natural_key

# What the different stores call the things that change with a file.
_VERSIONS = frozenset(
    {"etag", "mtime", "last-modified", "lastmodified", "last_modified", "generation", "blob_id"}
)
_COPY_BYTES = 1 << 22


def list_url(url: str) -> list[Shard]:
    """The file at the URL, or the files under it, in the order of a folder's."""
    with _fetching(url):
        files, root = _file_system(url)
        # A web server cannot be asked what is a folder, and a page's links must not be followed.
        if not (url.endswith("/") if _is_web(url) else files.isdir(root)):
            return [_shard(url, files.info(root))]
        found = files.find(root, detail=True)
        below = {path: path.removeprefix(root).strip("/") for path in found}
        shards = [
            _shard(f"{url.rstrip('/')}/{name}", files.info(path) if _is_web(url) else found[path])
            for path, name in sorted(below.items(), key=_folder_order)
            if name and not any(is_litter(part) or part[:1] in "?#" for part in name.split("/"))
        ]
    return shards or [Shard.failed(_shown(url), WhowroteError("the folder holds no files"))]


@contextmanager
def downloaded(shard: Shard) -> Iterator[BinaryIO]:
    """A nameless temporary copy: the readers seek, and not every server lets them."""
    with ExitStack() as stack:
        with _fetching(shard.location):
            copy = stack.enter_context(tempfile.TemporaryFile())
            files, path = _file_system(shard.location)
            streamed = {"block_size": 0} if _is_web(shard.location) else {}
            with files.open(path, "rb", **streamed) as original:
                shutil.copyfileobj(original, copy, _COPY_BYTES)
            if shard.size not in (None, copy.tell()):
                raise OSError("it changed after the scan began, or was cut short")
            copy.seek(0)
        yield copy


def _file_system(url: str) -> tuple[Any, str]:
    with needs_extra("ray"):
        from fsspec.core import url_to_fs

        if not _is_web(url):
            files, path = url_to_fs(url)
            return files, path
        from aiohttp import ClientTimeout

    # By default a download is given up after five minutes, however well it goes.
    patience = ClientTimeout(total=None, sock_connect=30, sock_read=300)
    return url_to_fs(url, client_kwargs={"timeout": patience, "trust_env": True})[0], url


@contextmanager
def _fetching(url: str) -> Iterator[None]:
    try:
        yield
    except WhowroteError:
        raise
    except Exception as error:  # Each store's library has its own.
        cause = error.__cause__ if isinstance(error, FileNotFoundError) else None
        cause = cause or error
        detail = " ".join(str(getattr(cause, "message", None) or cause).split())
        if isinstance(cause, FileNotFoundError):
            detail = "there is no such file"
        raise FetchError(f"cannot fetch {_shown(url)}: {detail or type(cause).__name__}") from error


def _shard(url: str, info: dict[str, Any]) -> Shard:
    versions = sorted(f"{key} {value}" for key, value in info.items() if key.lower() in _VERSIONS)
    size = info.get("size")
    return Shard(_shown(url), url, size, f"{size} {versions}" if versions else None)


def _shown(url: str) -> str:
    """Without a password or a signature, since ids are written to the output."""
    scheme, _, rest = url.partition("://")
    host, slash, path = (rest.partition("?")[0] if _is_web(url) else rest).partition("/")
    if _is_web(url) or ":" in host.rpartition("@")[0]:
        host = host.rpartition("@")[2]
    return f"{scheme}://{host}{slash}{path}"


def _is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _folder_order(file: tuple[str, str]) -> list[Any]:
    return [natural_key(part) for part in file[1].split("/")]

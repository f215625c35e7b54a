"""Hugging Face models by name or folder: none of their code runs, and nothing is reported home."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from whowrote.errors import WhowroteError, needs_extra

with needs_extra("transformers"):
    import huggingface_hub
    import torch
    import transformers

# Without it, loading a model that has no safetensors asks a web service to convert it.
_NO_CONVERSION = "DISABLE_SAFETENSORS_CONVERSION"
_NO_BAR = {"disable": True}
_ALIGNMENT = 64
_SAMPLES_A_FILE = 256
_SAMPLE_BYTES = 1024


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16() -> bool:
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)


@contextmanager
def quietly() -> Iterator[None]:
    """Inside the block the libraries keep their notices and their telemetry to themselves."""
    logging: Any = transformers.logging
    hub: Any = huggingface_hub.constants
    verbosity, telemetry = logging.get_verbosity(), hub.HF_HUB_DISABLE_TELEMETRY
    conversion = os.environ.get(_NO_CONVERSION)
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | _NO_BAR))
    hub.HF_HUB_DISABLE_TELEMETRY = True
    os.environ[_NO_CONVERSION] = "1"
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
        hub.HF_HUB_DISABLE_TELEMETRY = telemetry
        if conversion is None:
            os.environ.pop(_NO_CONVERSION, None)
        else:
            os.environ[_NO_CONVERSION] = conversion


@dataclass(frozen=True)
class Pretrained:
    """One version of a model."""

    name: str
    """The name on the hub, or the folder's absolute path."""
    revision: str | None = None
    """The commit on the hub, or a digest of the folder's weights."""

    @classmethod
    def find(cls, name: str | Path) -> Self:
        """The folder of that name if there is one, else the hub's current version."""
        path = Path(name).expanduser()
        if str(name) and path.is_dir():
            return cls(str(path.resolve()), _digest(path))
        if path.is_absolute() or str(name).startswith(".") or path.exists():
            raise WhowroteError(f"cannot load the model '{name}': there is no such folder")
        with _loading(str(name)):
            config = transformers.utils.hub.cached_file(str(name), "config.json")
            return cls(str(name), Path(str(config)).parent.name)

    def tokenizer(self) -> Any:
        return self._load(transformers.AutoTokenizer)

    def config(self) -> Any:
        return self._load(transformers.AutoConfig)

    def model(self, kind: Any, *, to_fine_tune: bool = False, **options: Any) -> Any:
        """The model as `kind`, an Auto class, in float32 unless told otherwise.

        Only a model `to_fine_tune` may lack its head, or come as a `pytorch_model.bin`, from
        which torch's restricted reader takes tensors and nothing else.
        """
        self._announce_download()
        model, report = self._load(
            kind,
            use_safetensors=None if to_fine_tune else True,
            weights_only=True,
            attn_implementation=None,  # A configuration can name a kernel to download and run.
            ignore_mismatched_sizes=True,
            output_loading_info=True,
            **{"dtype": torch.float32} | options,
        )
        absent = {*report["missing_keys"], *(entry[0] for entry in report["mismatched_keys"])}
        if to_fine_tune:
            body = "" if model.base_model is model else f"{model.base_model_prefix}."
            absent = {key for key in absent if key.startswith(body) and "pooler" not in key}
        if absent:
            raise WhowroteError(
                f"cannot load the model '{self.name}' as {type(model).__name__}: "
                f"its weights have no fitting {min(absent)}"
            )
        # Weights that stay mapped from the file lie unaligned, which changes a result's last bit.
        for weights in model.parameters():
            if weights.data_ptr() % _ALIGNMENT:
                weights.data = weights.data.clone()
        return model

    def _announce_download(self) -> None:
        if Path(self.name).is_absolute():
            return
        files = ["model.safetensors", "model.safetensors.index.json", "pytorch_model.bin"]
        look_up = partial(huggingface_hub.try_to_load_from_cache, self.name, revision=self.revision)
        if not any(isinstance(look_up(file), str) for file in files):
            print(
                f"whowrote: downloading {self.name} from Hugging Face, this once; no text is sent",
                file=sys.stderr,
            )

    def _load(self, kind: Any, **options: Any) -> Any:
        if not Path(self.name).is_absolute():
            options["revision"] = self.revision
        elif not Path(self.name).is_dir():
            raise WhowroteError(f"cannot load the model '{self.name}': there is no such folder")
        elif self.revision not in (None, _digest(Path(self.name))):
            raise WhowroteError(f"the weights in {self.name} have changed: train the model again")
        with _loading(self.name):
            return kind.from_pretrained(self.name, trust_remote_code=False, **options)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with quietly():
            yield
    except Exception as error:  # The loaders raise many types, and a bare Exception too.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise WhowroteError(f"cannot load the model '{name}': {cause}") from error


def _digest(folder: Path) -> str:
    """Tells one model's weights from another's by samples: a large file is not read whole."""
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        size = path.stat().st_size
        with path.open("rb") as stream:
            for offset in range(0, size, max(size // _SAMPLES_A_FILE, _SAMPLE_BYTES)):
                stream.seek(offset)
                digest.update(stream.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:16]


def longest_input(model: Any) -> int | None:
    """How many tokens a model takes at once; None if it has no limit."""
    positions = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    if not positions or positions < 0:
        return None
    for name, module in model.named_modules():
        # RoBERTa and its kin count positions from the one after the padding's.
        padding = getattr(module, "padding_idx", None)
        if name.endswith("position_embeddings") and padding is not None:
            return int(positions - padding - 1)
    return int(positions)

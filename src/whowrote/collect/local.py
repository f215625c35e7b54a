"""A chat model that runs on this machine, through transformers."""

from functools import cached_property
from pathlib import Path
from typing import Any

from whowrote.collect.models import CUT_OFF, EMPTY, TOO_LONG, Dropped, Messages, model_settings
from whowrote.collect.output import fingerprint
from whowrote.errors import WhowroteError, needs_extra

_DEFAULT_MAX_TOKENS = 1024


class LocalModel:
    """An instruction-tuned model, by hub name or folder. It is loaded when first asked."""

    jobs = 1

    def __init__(
        self, name: str | Path, *, temperature: float | None = None, max_tokens: int | None = None
    ) -> None:
        self._location = str(name)
        # A folder's path says where its owner keeps things, which is no part of a data set.
        self.name = Path(name).resolve().name if name and Path(name).is_dir() else str(name)
        self.settings = model_settings(self.name, temperature, max_tokens)
        self._max_tokens = max_tokens or _DEFAULT_MAX_TOKENS
        self._sampling: dict[str, Any] = {}
        if temperature is not None:
            self._sampling = {"do_sample": temperature > 0, "temperature": temperature or 1.0}

    def reply(self, messages: Messages) -> str | Dropped:
        tokenizer, model = self._loaded
        import jinja2
        import torch

        from whowrote.pretrained import longest_input

        try:
            prompt = tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
            )
        except jinja2.TemplateError as error:
            cause = str(error).strip().partition("\n")[0]
            raise WhowroteError(
                f"the chat template of {self.name} failed ({cause}): "
                "if it takes no system message, pass --system ''"
            ) from error
        prompt_length = prompt["input_ids"].shape[1]
        room = self._max_tokens
        if window := longest_input(model):
            room = min(room, window - prompt_length)
        if room < 1:
            return TOO_LONG

        declared = model.generation_config.eos_token_id
        candidates = [
            *(declared if isinstance(declared, list) else [declared]),
            tokenizer.eos_token_id,
        ]
        endings = [token for token in candidates if token is not None]
        if not endings:
            raise WhowroteError(f"{self.name} has no end-of-text token, so no reply would end")
        # Seeded by the prompt, a resumed run writes what an unbroken one would have.
        with torch.random.fork_rng():
            torch.manual_seed(int(fingerprint(messages), 16))
            tokens = model.generate(
                input_ids=prompt["input_ids"].to(model.device),
                attention_mask=prompt["attention_mask"].to(model.device),
                max_new_tokens=room,
                eos_token_id=endings,
                pad_token_id=endings[0],
                **self._sampling,
            )[0, prompt_length:].tolist()
        if tokens[-1] not in endings:
            return CUT_OFF
        text: str = tokenizer.decode(tokens[:-1], skip_special_tokens=True)
        return text.strip() or EMPTY

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        with needs_extra("transformers"):
            import jinja2  # noqa: F401  (chat templates need it)
            from transformers import AutoModelForCausalLM

            from whowrote.pretrained import Pretrained, device

        pretrained, where = Pretrained.find(self._location), device()
        tokenizer = pretrained.tokenizer()
        if not tokenizer.chat_template:
            raise WhowroteError(
                f"{self.name} has no chat template: choose an instruction-tuned model"
            )
        precision = {"dtype": "auto"} if where.type == "cuda" else {}
        return tokenizer, pretrained.model(
            AutoModelForCausalLM, to_fine_tune=False, **precision
        ).to(where)

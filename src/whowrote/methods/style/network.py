"""Train the convolutional network. `Weights` runs the same network in numpy."""

import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import TrainerCallback, TrainingArguments

from whowrote.methods.base import Integers
from whowrote.methods.plain_trainer import PLAIN_ARGUMENTS, PlainTrainer
from whowrote.methods.stored import Arrays
from whowrote.methods.style.settings import StyleSettings
from whowrote.methods.style.windows import Windows
from whowrote.pretrained import quietly
from whowrote.progress import with_progress

_CHANNEL_DROPOUT = 0.1
_LABEL_SMOOTHING = 0.1
_RUN_TOKENS = 8


class _Network(nn.Module):
    def __init__(self, embedding_rows: int, classes: int, settings: StyleSettings) -> None:
        super().__init__()
        width = settings.width
        self.dilations = settings.dilations
        self.embeddings = nn.EmbeddingBag(embedding_rows, width, mode="sum")
        nn.init.normal_(self.embeddings.weight, std=0.05)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in self.dilations)
        self.output = nn.Linear(width, classes - 1)

    def forward(self, rows: Tensor, present: Tensor, labels: Tensor) -> dict[str, Tensor]:
        logits = (self.token_logits(rows, present) * present[..., None]).transpose(1, 2)
        whole = 0.4 * logits.sum(dim=2) / present.sum(dim=1, keepdim=True).sqrt()
        # Each short run must tell the class too, so that no few words carry a window.
        runs = 0.2 * _RUN_TOKENS * functional.avg_pool1d(logits, _RUN_TOKENS, ceil_mode=True)
        run_losses = _losses(runs, labels[:, None].expand(-1, runs.shape[2]))
        filled = functional.avg_pool1d(present, _RUN_TOKENS, ceil_mode=True)
        return {"loss": _losses(whole, labels).mean() + 0.6 * (run_losses * filled).mean()}

    def token_logits(self, rows: Tensor, present: Tensor) -> Tensor:
        states = self.embeddings(rows.flatten(0, 1)).view(*present.shape, -1)
        kept = functional.dropout(torch.ones_like(states[:, :1]), _CHANNEL_DROPOUT, self.training)
        present = present[..., None]
        states = states * (kept * present)
        for layer, step in zip(self.layers, self.dilations, strict=True):
            padded = functional.pad(states, (0, 0, step, step))
            around = torch.cat([padded[:, : -2 * step], states, padded[:, 2 * step :]], dim=2)
            states = states + functional.relu(layer(around)) * present
        logits: Tensor = self.output(states)
        return logits

    def arrays(self) -> Arrays:
        state = {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
        layers = [f"layers.{index}" for index in range(len(self.layers))]
        return {
            "embeddings": state["embeddings.weight"],
            "kernels": np.array([np.split(state[f"{layer}.weight"].T, 3) for layer in layers]),
            "biases": np.array([state[f"{layer}.bias"] for layer in layers]),
            "dilations": np.array(self.dilations, np.int64),
            "output": state["output.weight"].T.copy(),
            "output_bias": state["output.bias"],
        }


def _losses(logits: Tensor, labels: Tensor) -> Tensor:
    """The logits' second axis holds every class but the first, whose logit is zero."""
    every_class = torch.cat([torch.zeros_like(logits[:, :1]), logits], dim=1)
    return functional.cross_entropy(
        every_class, labels, reduction="none", label_smoothing=_LABEL_SMOOTHING
    )


class _Progress(TrainerCallback):
    def __init__(self, steps: int) -> None:
        self._steps = with_progress(range(steps), "steps")

    def on_step_end(self, *_: Any, **__: Any) -> None:
        next(self._steps, None)


def train_network(
    batch_of_step: Callable[[int], tuple[Windows, Integers]],
    *,
    steps: int,
    embedding_rows: int,
    classes: int,
    settings: StyleSettings,
    seed: int,
) -> Arrays:
    """`batch_of_step` gives some windows and the embedding rows of their tokens."""
    with quietly(), tempfile.TemporaryDirectory(prefix="whowrote-") as scratch:
        torch.manual_seed(seed)
        network = _Network(embedding_rows, classes, settings)
        arguments = TrainingArguments(
            output_dir=scratch,
            num_train_epochs=1,
            per_device_train_batch_size=1,
            learning_rate=settings.learning_rate,
            warmup_steps=steps // 10,
            weight_decay=0.05,
            max_grad_norm=0,
            seed=seed,
            use_cpu=True,  # The network is too small to keep a GPU busy.
            save_strategy="no",
            **PLAIN_ARGUMENTS,
        )
        trainer = PlainTrainer(
            model=network,
            args=arguments,
            train_dataset=list(range(steps)),
            data_collator=lambda chosen: _padded(*batch_of_step(chosen[0])),
            callbacks=[_Progress(steps)],
        )
        trainer.train()
    return network.arrays()


def _padded(windows: Windows, rows: Integers) -> dict[str, Tensor]:
    lengths = windows.tokens.lengths
    present = np.arange(lengths.max()) < lengths[:, None]
    padded = np.zeros((*present.shape, len(rows)), np.int64)
    padded[present] = rows.T
    return {
        "rows": torch.from_numpy(padded),
        "present": torch.from_numpy(present).float(),
        "labels": torch.from_numpy(windows.labels),
    }

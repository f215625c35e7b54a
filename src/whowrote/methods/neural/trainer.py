"""Trains any torch module that returns logits, with the transformers Trainer."""

import hashlib
import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch
from accelerate.utils import broadcast_object_list
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import TrainerCallback, TrainingArguments

from whowrote.errors import WhowroteError
from whowrote.methods.base import Examples, Integers, Training
from whowrote.methods.neural.checkpoints import WEIGHTS, Checkpoints, History
from whowrote.methods.neural.settings import Schedule
from whowrote.methods.plain_trainer import PLAIN_ARGUMENTS, PlainTrainer
from whowrote.pretrained import device, has_bfloat16, quietly
from whowrote.progress import with_progress

Encode: TypeAlias = Callable[[str], Integers]
Collate: TypeAlias = Callable[[Sequence[Integers]], dict[str, Tensor]]


class _Row(NamedTuple):
    encoded: Integers
    label: int
    weight: float


def train_network(
    network: nn.Module, encode: Encode, collate: Collate, training: Training, schedule: Schedule
) -> None:
    """Leave `network` at its best epoch, and the table of all epochs in `training.epochs`.

    `encode` makes an array of a text, and `collate` the network's arguments of several arrays.
    """
    train = _rows(training.train, encode)
    validation = _rows(training.validation, encode) if training.validation else []
    model = _WithLoss(network)
    with quietly(), tempfile.TemporaryDirectory(prefix="whowrote-") as scratch:
        arguments = _arguments(schedule, training.seed, scratch, validates=bool(validation))
        run = _name_of_run(model, train, validation, schedule, training.seed, arguments.world_size)
        checkpoints = Checkpoints((training.checkpoints or Path(scratch)).absolute() / run)
        # All processes follow the first one's folder and findings.
        checkpoints, resume, history = broadcast_object_list([checkpoints, *checkpoints.latest()])
        arguments.output_dir = str(checkpoints.folder)
        trainer = _Trainer(
            model=model,
            args=arguments,
            data_collator=partial(_batch, collate),
            train_dataset=train,
            eval_dataset=validation or None,
            compute_metrics=_accuracy,
            callbacks=[_Recorder(model, history, checkpoints, schedule)],
        )
        try:
            if not history.is_finished(schedule.epochs, schedule.patience):
                trainer.train(resume_from_checkpoint=resume and str(resume))
        except torch.OutOfMemoryError as error:
            raise WhowroteError("out of GPU memory: lower batch_size or max_tokens") from error
        except (OSError, SafetensorError) as error:
            raise WhowroteError(
                f"cannot keep checkpoints in {checkpoints.folder}: {error}"
            ) from error
        model.load_state_dict(load_file(checkpoints.at(history.steps[history.best]) / WEIGHTS))
        trainer.accelerator.wait_for_everyone()
    network.eval()
    training.epochs.extend(history.rows)
    training.findings["best_epoch"] = history.best + 1


def _rows(examples: Examples, encode: Encode) -> list[_Row]:
    if not len(examples.texts):
        return []
    weights = np.ones(len(examples.texts)) if examples.weights is None else examples.weights
    columns = (examples.labels.tolist(), (weights / weights.mean()).tolist())
    encoded = map(encode, with_progress(examples.texts, "texts"))
    return [_Row(*row) for row in zip(encoded, *columns, strict=True)]


def _batch(collate: Collate, rows: Sequence[_Row]) -> dict[str, Any]:
    return {
        "inputs": collate([row.encoded for row in rows]),
        "labels": torch.tensor([row.label for row in rows]),
        "weights": torch.tensor([row.weight for row in rows]),
    }


def _accuracy(predicted: Any) -> dict[str, float]:
    return {"accuracy": float(np.mean(predicted.predictions.argmax(1) == predicted.label_ids))}


def _name_of_run(model: nn.Module, train: list[_Row], validation: list[_Row], *rest: Any) -> str:
    """A digest of all that decides the result, so that a run resumes no other run's work."""
    digest = hashlib.sha256(repr((model, len(train), *rest)).encode())
    for weights in model.parameters():
        digest.update(weights.detach().cpu().contiguous().numpy().data)
    for row in (*train, *validation):
        digest.update(row.encoded.tobytes() + repr((row.label, row.weight)).encode())
    return digest.hexdigest()[:16]


class _Arguments(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """One GPU a process: the Trainer would else multiply the batch by the GPUs it sees."""
        return min(int(super().n_gpu), 1)


def _arguments(schedule: Schedule, seed: int, folder: str, *, validates: bool) -> TrainingArguments:
    on_gpu = device().type == "cuda"
    return _Arguments(
        output_dir=folder,
        num_train_epochs=schedule.epochs,
        per_device_train_batch_size=schedule.batch_size,
        per_device_eval_batch_size=schedule.batch_size,
        learning_rate=schedule.learning_rate,
        lr_scheduler_type="constant",
        weight_decay=schedule.weight_decay,
        seed=seed,
        data_seed=seed,
        eval_strategy="epoch" if validates else "no",
        save_strategy="epoch",
        use_cpu=not on_gpu,
        bf16=has_bfloat16(),
        fp16=on_gpu and not has_bfloat16(),
        ddp_find_unused_parameters=True,
        **PLAIN_ARGUMENTS,
    )


class _WithLoss(nn.Module):
    tally: Tensor
    """The epoch's summed loss, right answers and rows. As a buffer it is in each checkpoint."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network
        self.register_buffer("tally", torch.zeros(3, dtype=torch.float64))

    def forward(self, inputs: dict[str, Tensor], labels: Tensor, weights: Tensor) -> Any:
        logits = self.network(**inputs).float()
        losses = nn.functional.cross_entropy(logits, labels, reduction="none") * weights
        return {"loss": losses.mean(), "logits": logits}


class _Trainer(PlainTrainer):
    model: _WithLoss

    def compute_loss(  # type: ignore[override]
        self, model: Any, inputs: Any, return_outputs: bool = False, **options: Any
    ) -> Any:
        loss, outputs = super().compute_loss(model, inputs, return_outputs=True, **options)
        if model.training:
            right = (outputs["logits"].argmax(1) == inputs["labels"]).float()
            counts = torch.stack(
                [loss.detach() * len(right), right.sum(), right.new_tensor(len(right))]
            )
            # In float16 a step may overflow; the Trainer skips it, and so does the table.
            counts = torch.where(loss.isfinite(), counts, 0)
            self.model.tally.add_(self.accelerator.reduce(counts, "sum"))
        return (loss, outputs) if return_outputs else loss

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        """Copies, since safetensors refuses tied weights."""
        if self.args.should_save and output_dir:
            state = self.model.state_dict()
            Path(output_dir).mkdir(parents=True, exist_ok=True)
            copies = {name: each.to("cpu", copy=True).contiguous() for name, each in state.items()}
            save_file(copies, Path(output_dir) / WEIGHTS)


class _Recorder(TrainerCallback):
    """Fills the history, stops early by it, and seals the checkpoints."""

    def __init__(
        self, model: _WithLoss, history: History, checkpoints: Checkpoints, schedule: Schedule
    ) -> None:
        self._model = model
        self._history = history
        self._checkpoints = checkpoints
        self._schedule = schedule
        self._progress: Iterator[int] = iter(())

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            self._progress = with_progress(range(state.global_step, state.max_steps), "steps")
            next(self._progress, None)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        next(self._progress, None)
        # An epoch's last checkpoint has to wait for its validation.
        due = state.global_step % self._schedule.checkpoint_steps == 0
        control.should_save = due and not float(state.epoch).is_integer()

    def on_epoch_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        loss, right, rows = self._model.tally.tolist()
        self._model.tally.zero_()
        _check_finite(rows > 0 and all(each.isfinite().all() for each in self._model.parameters()))
        row = {
            "epoch": round(state.epoch),
            "train_loss": loss / rows,
            "train_accuracy": right / rows,
        }
        self._history.rows.append(row)
        self._history.steps.append(state.global_step)

    def on_evaluate(self, args: Any, state: Any, control: Any, **facts: Any) -> None:
        loss, accuracy = facts["metrics"]["eval_loss"], facts["metrics"]["eval_accuracy"]
        _check_finite(math.isfinite(loss))
        self._history.rows[-1] |= {"validation_loss": loss, "validation_accuracy": accuracy}
        if self._history.is_finished(self._schedule.epochs, self._schedule.patience):
            control.should_training_stop = True

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        args.distributed_state.wait_for_everyone()
        if state.is_world_process_zero:
            self._checkpoints.seal(state.global_step, self._history)
        args.distributed_state.wait_for_everyone()

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._progress = iter(())  # Takes the bar away after an early stop.


def _check_finite(is_finite: bool) -> None:
    if not is_finite:
        raise WhowroteError("training diverged (the loss is not finite): lower learning_rate")

"""The trainer, on a network that is no transformer."""

from dataclasses import replace

import numpy as np
import pytest
from toy_data import toy_training

from whowrote.errors import WhowroteError

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")
from tiny_models import quick_collections  # noqa: E402, F401

from whowrote.methods.neural.settings import Schedule  # noqa: E402
from whowrote.methods.neural.trainer import train_network  # noqa: E402

STEPS_AN_EPOCH = 5
SCHEDULE = Schedule(epochs=4, batch_size=4, learning_rate=0.02, checkpoint_steps=2)


class Letters(torch.nn.Module):
    def __init__(self, stop_at=None):
        super().__init__()
        torch.manual_seed(0)
        self.dropout = torch.nn.Dropout(0.2)
        self.linear = self.tied = torch.nn.Linear(128, 2)
        self.steps, self.stop_at = 0, stop_at

    def forward(self, counts):
        self.steps += self.training
        if self.steps == self.stop_at:
            raise KeyboardInterrupt
        return self.linear(self.dropout(counts / 10))


def encode(text):
    return np.bincount(list(text.encode()), minlength=128)


def collate(rows):
    return {"counts": torch.tensor(np.array(rows), dtype=torch.float32)}


def run(training, schedule=SCHEDULE, stop_at=None):
    network, training = Letters(stop_at), replace(training, epochs=[], findings={})
    train_network(network, encode, collate, training, schedule)
    return network, training


def interrupt(training, step):
    with pytest.raises(KeyboardInterrupt):
        run(training, stop_at=step)


def assert_same(one, other):
    assert one[1].epochs == other[1].epochs
    assert torch.equal(one[0].linear.weight, other[0].linear.weight)


def misleading(**options):
    """Validation labels that contradict training, so that the first epoch is the best."""
    training = toy_training(10, **options)
    return replace(training, validation=replace(training.train, labels=1 - training.train.labels))


def test_training_stops_early_and_keeps_the_best_epoch():
    network, training = run(misleading(), replace(SCHEDULE, epochs=20, patience=3))
    losses = [row["validation_loss"] for row in training.epochs]
    best = training.findings["best_epoch"]
    assert best == np.argmin(losses) + 1 and len(losses) == best + 3
    logits = network(**collate([encode(text) for text in training.validation.texts]))
    labels = torch.tensor(training.validation.labels)
    assert torch.nn.functional.cross_entropy(logits, labels).item() == pytest.approx(min(losses))
    accuracy = (logits.argmax(1) == labels).float().mean().item()
    assert accuracy == pytest.approx(training.epochs[best - 1]["validation_accuracy"])


@pytest.mark.parametrize("make", [misleading, lambda **options: toy_training(10, **options)])
@pytest.mark.parametrize(("step", "kept"), [(1, 0), (4, 2), (6, 5), (11, 10), (14, 12)])
def test_a_resumed_run_equals_an_unbroken_one(make, step, kept, tmp_path):
    interrupt(make(checkpoints=tmp_path / "first"), step)
    resumed = run(make(checkpoints=(tmp_path / "first").rename(tmp_path / "moved")))
    assert_same(resumed, run(make()))
    assert resumed[0].steps == len(resumed[1].epochs) * STEPS_AN_EPOCH - kept
    assert len(list(tmp_path.glob("moved/*/checkpoint-*"))) <= 2


@pytest.mark.parametrize("file", ["complete.json", "model.safetensors", "optimizer.pt"])
@pytest.mark.parametrize("checkpoint", [5, 12])
def test_a_half_written_checkpoint_is_passed_over(file, checkpoint, tmp_path):
    training = misleading(checkpoints=tmp_path)
    interrupt(training, 14)
    [path] = tmp_path.glob(f"*/checkpoint-{checkpoint}/{file}")
    path.write_bytes(path.read_bytes()[:40])
    assert_same(run(training), run(misleading()))


def test_a_run_that_stopped_early_is_not_taken_further(tmp_path):
    schedule = replace(SCHEDULE, epochs=20, patience=1)
    first, again = (run(misleading(checkpoints=tmp_path), schedule) for _ in range(2))
    assert_same(first, again)
    assert again[0].steps == 0


def test_checkpoints_of_other_rows_or_settings_are_not_resumed(tmp_path):
    interrupt(toy_training(10, checkpoints=tmp_path), 14)
    assert run(toy_training(10, seed=5, checkpoints=tmp_path))[0].steps == 20
    slower = replace(SCHEDULE, learning_rate=0.01)
    assert run(toy_training(10, checkpoints=tmp_path), slower)[0].steps == 20


def test_without_validation_every_epoch_runs():
    _, training = run(replace(toy_training(10), validation=None))
    assert training.findings["best_epoch"] == len(training.epochs) == 4
    assert set(training.epochs[0]) == {"epoch", "train_loss", "train_accuracy"}


def test_weights_count():
    training = replace(toy_training(10), validation=None)
    only_second = replace(training.train, weights=training.train.labels.astype(float))
    network, _ = run(replace(training, train=only_second))
    assert network(**collate([encode(text) for text in only_second.texts])).argmax(1).all()


def test_divergence_is_an_error():
    with pytest.raises(WhowroteError, match="diverged"):
        run(toy_training(10), replace(SCHEDULE, learning_rate=1e30))


def test_the_rows_come_in_the_trainers_own_order(monkeypatch):
    """Its loaders shuffle by seed and epoch. Ours replace them for another reason."""
    ours = run(toy_training(10))
    monkeypatch.delattr("whowrote.methods.plain_trainer.PlainTrainer.get_train_dataloader")
    monkeypatch.setattr("transformers.trainer.is_datasets_available", lambda: False)
    monkeypatch.setattr("transformers.TrainingArguments.dataloader_pin_memory", False)
    assert_same(ours, run(toy_training(10)))

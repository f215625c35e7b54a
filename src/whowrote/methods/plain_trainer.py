"""The transformers Trainer for plain torch modules and lists of rows, with nothing printed."""

from typing import Any

from torch.utils.data import DataLoader
from transformers import PrinterCallback, Trainer

PLAIN_ARGUMENTS: dict[str, Any] = {
    "label_names": ["labels"],
    "remove_unused_columns": False,
    "report_to": "none",
    "logging_strategy": "no",
    "log_level": "error",
    "log_level_replica": "error",
    "disable_tqdm": True,
}


class PlainTrainer(Trainer):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.remove_callback(PrinterCallback)

    # The Trainer's own loaders take any folder named `datasets` beside a script for that library.
    def get_train_dataloader(self) -> Any:
        return self._loader(self.train_dataset, shuffle=True)

    def get_eval_dataloader(self, eval_dataset: Any = None) -> Any:
        return self._loader(self.eval_dataset, shuffle=False)

    def _loader(self, rows: Any, *, shuffle: bool) -> Any:
        size = self.args.per_device_train_batch_size
        loader = DataLoader(rows, size, shuffle, collate_fn=self.data_collator)
        return self.accelerator.prepare(loader)

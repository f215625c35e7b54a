import shutil
from pathlib import Path

import pytest
from command import whowrote

from whowrote import WhowroteError
from whowrote.datasets import read_dataset
from whowrote.methods.characters import CharNb
from whowrote.model import Model
from whowrote.training import train


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def interrupt(*arguments):
    raise KeyboardInterrupt


@pytest.fixture
def dataset(data):
    return read_dataset(data)


@pytest.fixture
def model(dataset, tmp_path):
    train(dataset, "ngram-lr", output=tmp_path / "model", settings={"features": 50})
    (tmp_path / "model/runs").mkdir()
    (tmp_path / "model/runs/notes.txt").write_text("mine")
    return tmp_path / "model"


def test_a_new_model_replaces_the_old_ones_files_and_keeps_the_users(dataset, model):
    train(dataset, "char-nb", output=model)
    assert Model.load(model).method_name == "char-nb"
    assert "vocabulary.json" not in contents(model) and contents(model)["runs/notes.txt"] == b"mine"
    assert sorted(path.name for path in model.parent.iterdir()) == ["data.csv", "model"]


def test_a_users_file_with_the_name_of_a_new_one_is_kept_too(dataset, tmp_path):
    train(dataset, "char-nb", output=tmp_path / "model")
    (tmp_path / "model/vocabulary.json").write_text("mine")
    train(dataset, "ngram-lr", output=tmp_path / "model", settings={"features": 50})
    assert (tmp_path / "model/vocabulary.json.kept").read_text() == "mine"
    assert Model.load(tmp_path / "model").method_name == "ngram-lr"


@pytest.mark.parametrize("step", ["fit", "save", "load"])
def test_a_failed_run_changes_nothing(step, dataset, model, monkeypatch):
    before = contents(model.parent)
    monkeypatch.setattr(CharNb, step, interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(dataset, "char-nb", output=model)
    assert contents(model.parent) == before and len(list(model.parent.iterdir())) == 2


@pytest.mark.parametrize("renames_done", [0, 1, 2])
def test_after_a_kill_in_the_swap_the_next_run_finds_everything(
    renames_done, dataset, model, tmp_path_factory, monkeypatch
):
    """A copy of the disk as it stands before each rename is what a kill would leave."""
    snapshots, rename = [], Path.rename

    def copy_then_rename(source, target):
        snapshots.append(shutil.copytree(model.parent, tmp_path_factory.mktemp("killed") / "disk"))
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copy_then_rename)
        train(dataset, "char-nb", output=model)
    left = snapshots[renames_done] / "model"
    with pytest.raises(WhowroteError, match="too few rows"):
        train(dataset.subset(range(4)), "char-nb", output=left)
    assert Model.load(left).method_name == ("char-nb" if renames_done == 2 else "ngram-lr")
    assert contents(left)["runs/notes.txt"] == b"mine"


@pytest.mark.parametrize(
    "files", [{"essay.txt": "mine"}, {"model.json": '{"layers": []}'}, {"model.json": "["}]
)
def test_a_folder_that_is_not_a_model_is_refused(files, data, tmp_path):
    (output := tmp_path / "work").mkdir()
    for name, content in files.items():
        (output / name).write_text(content)
    run = whowrote("train", data, "--method", "char-nb", "-o", output)
    assert run.exit_code == 2 and "not a whowrote model" in run.stderr
    assert contents(output) == {name: content.encode() for name, content in files.items()}


def test_an_output_that_is_or_holds_the_data_is_refused(data, model):
    inside = shutil.copy(data, model / "runs")
    (link := model.parent / "link.csv").symlink_to(inside)
    before = contents(model.parent)
    for source, output, cause in [
        (inside, model, "input"),
        (link, model, "input"),
        (data, data, "file"),
    ]:
        run = whowrote("train", source, "--method", "char-nb", "-o", output)
        assert run.exit_code == 2 and cause in run.stderr
    assert contents(model.parent) == before


def test_the_working_folder_is_not_pulled_from_under_the_user(dataset, model, monkeypatch):
    monkeypatch.chdir(model)
    with pytest.raises(WhowroteError, match="working folder"):
        train(dataset, "char-nb", output=".")


def test_an_empty_folder_and_a_link_to_a_model_are_good_outputs(dataset, model, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "link").symlink_to(model)
    for output, written in [("empty", "empty"), ("link", "model")]:
        train(dataset, "char-nb", output=tmp_path / output)
        assert Model.load(tmp_path / written).method_name == "char-nb"
    assert (tmp_path / "link").is_symlink()


def test_only_the_same_run_finds_its_checkpoints_and_success_removes_them(
    dataset, tmp_path, monkeypatch
):
    found = []

    def fit(training, settings):
        found.append((training.checkpoints / "step").exists())
        (training.checkpoints / "step").touch()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(CharNb, "fit", fit)
        for rows, options in [
            (dataset, {}),
            (dataset, {"settings": {"alpha": 2}}),
            (dataset, {"seed": 1}),
            (dataset.subset(range(38)), {}),
            (dataset, {}),
        ]:
            with pytest.raises(KeyboardInterrupt):
                train(rows, "char-nb", output=tmp_path / "model", **options)
    assert found == [False, False, False, False, True]
    train(dataset, "char-nb", output=tmp_path / "model")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.csv", "model"]

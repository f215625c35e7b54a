import pytest
from toy_data import toy_rows, write_csv


@pytest.fixture
def data(tmp_path):
    return write_csv(tmp_path / "data.csv", toy_rows(20))

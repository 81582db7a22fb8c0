import pytest

from gaapp import InputError, load_dataset


@pytest.fixture
def write(tmp_path):
    def write(contents, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode(encoding))
        return path

    return write


@pytest.fixture
def load(write):
    return lambda contents, name="data.csv", **reading: load_dataset(write(contents, name), **reading)


@pytest.fixture
def refusal(load):
    """The message with which a file is refused."""

    def refusal(*arguments, **reading):
        with pytest.raises(InputError) as caught:
            load(*arguments, **reading)
        return str(caught.value)

    return refusal

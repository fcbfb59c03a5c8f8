from pathlib import Path

import pytest

from playalike import storage


@pytest.mark.parametrize(("refusals", "content"), [(3, "new"), (99, "old")])
def test_a_file_that_windows_holds_open_is_waited_for(tmp_path, monkeypatch, refusals, content):
    (path := tmp_path / "persona.onnx").write_text("old")
    replace, waits = Path.replace, []

    def replace_unless_held(source, target):
        if len(waits) < refusals:
            raise PermissionError(13, "The file is being used by another process")
        replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_held)
    monkeypatch.setattr(storage, "sleep", waits.append)
    if content == "new":
        storage.write_whole(path, "new")
    else:
        with pytest.raises(PermissionError):
            storage.write_whole(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == [content]

import io

import numpy as np
import pandas as pd
import pytest

from playalike import InputError, read_recordings

CLEAN = """\
episode,time,x,crouched,weapon
7,0,1.5,False,bow
7,1,2.25,True,bow
7,2,-3.5,True,sword
3,0,4.5,False,sword
3,1,5.5,False,bow
"""
HEADER, *ROWS = CLEAN.splitlines()
VALUES = [
    [[0, 1, 0, 1.5], [1, 1, 0, 2.25], [1, 0, 1, -3.5]],
    [[0, 0, 1, 4.5], [0, 1, 0, 5.5]],
]


def read(folder, content):
    path = folder / "log.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_recordings(path)


def values(episodes):
    return [np.hstack(episode.observations).tolist() for episode in episodes]


def test_columns_become_sensors_and_words_become_flags(tmp_path):
    episodes = read(tmp_path, CLEAN)
    names = [sensor.name for sensor in episodes[0].spec.sensors]
    assert names == ["crouched", "weapon = bow", "weapon = sword", "x"]
    assert values(episodes) == VALUES
    assert [(episode.index, len(episode)) for episode in episodes] == [(0, 2), (1, 1)]


EXPORTS = {
    "Excel": "\ufeff" + CLEAN.replace("\n", "\r\n").replace("False", "FALSE") + ",,,,\r\n",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "a title": "Playtest 4,,,,\n,,,,\n" + CLEAN,
    "a bare title": "Playtest 4\n\n" + CLEAN.replace(",", ";"),
    "a row of units": "\n".join([HEADER, "no.,s,m,flag,name", *ROWS]),
    "padded words": CLEAN.replace("False,bow", "False,bow\0\0"),
    "spaces": CLEAN.replace(",", ", "),
    "other names": CLEAN.replace("episode,time", "Episode ID,Time (s)"),
    "a row counter": "\n".join([f",{HEADER}", *(f"{i},{row}" for i, row in enumerate(ROWS))]),
    "sorted rows": "\n".join([HEADER, *(ROWS[row] for row in (2, 4, 1, 0, 3))]),
    "joined logs": "\n".join([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_ordinary_export_reads_as_the_clean_file(tmp_path, kind):
    assert values(read(tmp_path, EXPORTS[kind])) == VALUES


@pytest.mark.parametrize("index", [None, ["episode", "time"]])
def test_parquet_reads_as_the_csv(tmp_path, index):
    table = pd.read_csv(io.StringIO(CLEAN))
    (table.set_index(index) if index else table).to_parquet(tmp_path / "log.parquet")
    assert values(read_recordings(tmp_path)) == VALUES


def test_a_blank_repeats_the_value_before_it_in_its_own_episode(tmp_path, caplog):
    episodes = read(tmp_path, CLEAN.replace("2.25", "").replace("4.5", "NaN"))
    assert [[row[-1] for row in rows] for rows in values(episodes)] == [[1.5, 1.5, -3.5], [5.5] * 2]
    assert "'x' has blank or infinite values, the first in row 3" in caplog.text


def test_a_version_is_a_label_and_not_a_faulty_number(tmp_path):
    (episode,) = read(tmp_path, "episode,build,x\n1,0.3.1,5\n1,0.3.1,6\n")
    assert [sensor.name for sensor in episode.spec.sensors] == ["build = 0.3.1", "x"]


FAULTS = {
    "no episode column; its columns are 'game'": CLEAN.replace("episode", "game"),
    "row 3: the column 'x' holds '#DIV/0!'": CLEAN.replace("2.25", "#DIV/0!"),
    "row 7: the column 'episode' is empty": CLEAN + ",,10.25,,\n",
    "row 3: the column 'gold' holds '1,000'": 'episode,gold\n1,5\n1,"1,000"\n',
    "decimal mark is unclear": "episode;x;gold\n1;0,5;900\n1;0,7;1.000\n",
    "two columns named 'x'": CLEAN.replace("weapon", "x"),
    "Expected 5 fields in line 3": CLEAN.replace("2.25", "2,25"),
    "not UTF-8": CLEAN.replace("sword", "épée").encode("cp1252"),
    "one row for each episode": "episode,x\n1,2\n2,3\n",
    "row 7: its episode has already had this time": CLEAN + "\n".join(ROWS),
    "no rows": HEADER,
    "is empty": "",
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_named(tmp_path, cause):
    with pytest.raises(InputError, match=f"log.csv.*{cause}"):
        read(tmp_path, FAULTS[cause])

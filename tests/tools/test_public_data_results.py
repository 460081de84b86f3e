from tests.support import read_json
from tools import public_data, results


def test_the_saved_results_on_public_data_are_current(shared):
    saved = read_json(results.FOLDER / "public_data.json")
    assert saved == saved | public_data.figures(), "run tools.public_data with --save"

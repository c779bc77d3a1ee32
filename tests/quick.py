"""`--quick`: a sample of every test file, for the edit loop.

A file opens with its main behaviour, so the sample is its first few light tests, each with its
first case. The time taken grows with the number of files, and not with what is added to them.
"""

from collections import defaultdict

TESTS_PER_FILE = 3
# A browser, the command line in a process, a database that commits, a corpus, a passphrase.
HEAVY_FIXTURES = {"browser", "lacre", "transactional_db", "shared_data", "generated", "locked"}
HEAVY_MARKERS = {"slow", "hypothesis"}


def is_light(test):
    markers = {marker.name for marker in test.iter_markers()}
    return HEAVY_FIXTURES.isdisjoint(test.fixturenames) and HEAVY_MARKERS.isdisjoint(markers)


def sample(tests):
    files = defaultdict(dict)
    for test in filter(is_light, tests):
        files[test.path].setdefault(test.originalname, test)
    return {test for file in files.values() for test in list(file.values())[:TESTS_PER_FILE]}

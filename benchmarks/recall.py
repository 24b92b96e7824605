"""How often three words of an archived fact find it among the first three hits, on mercury."""

import random
import re

from benchmarks.common import require_corpus, scratch_folder
from hygiene.commands.recall import recall
from hygiene.project import Project
from tests.helpers.support import CORPUS, Repo

QUERIES_A_FACT = 5


def main():
    require_corpus()
    with scratch_folder() as folder:
        project = Project.open(Repo.clone(CORPUS / "ledger/mercury.bundle", folder / "mercury").root)
        chance = random.Random(1)
        for name, length in (("anywhere in the fact", None), ("its first 200 characters", 200)):
            found = []
            for fact in project.memory.archived:
                words = sorted(set(re.findall(r"\b[A-Za-z]{4,}\b", fact.text[:length])))
                queries = (" ".join(chance.sample(words, 3)) for _ in range(QUERIES_A_FACT))
                found += (fact.id in [hit.id for hit in recall(project, query, 3)] for query in queries)
            print(f"Three random words of four letters or more, from {name}: {sum(found)} of {len(found)}")


if __name__ == "__main__":
    main()

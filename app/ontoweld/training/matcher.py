"""`ontoweld train matcher`: the lexicon, the CNN, the judge and the classifier, in that order."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from ontoweld.errors import InputError
from ontoweld.inference import weights
from ontoweld.inference.worker import Worker
from ontoweld.matching.encoder import Encoder, WordTable
from ontoweld.matching.lexicon import Background, Lexicon
from ontoweld.matching.names import key, normalise
from ontoweld.matching.networks import CharacterCNN, NameJudge
from ontoweld.training.bridges import bridged_tasks, is_equivalence
from ontoweld.training.classifier import Lesson, lessons, train_classifier
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.encoder import Examples, train_cnn
from ontoweld.training.holdout import later_stage_pairs, reporting_pairs
from ontoweld.training.judge import train_judge
from ontoweld.training.packages import read_packages
from ontoweld.training.teacher import common_words, teacher_vectors
from ontoweld.training.thesaurus import Thesaurus
from ontoweld.training.written import written_tasks

log = logging.getLogger(__name__)

TECHNICAL_LEXICON = ("UBERON", "MONDO", "CL", "EFO", "MeSH")
GENERAL_LEXICON = ("WordNet",)


@dataclass
class Training:
    """Each stage writes its file into `output`, so a later run can start from there."""

    corpus: Corpus
    output: Path
    worker: Worker
    packages: Path | None = None
    teacher: str | None = None
    epochs: int = 10
    seed: int = 0

    @cached_property
    def packaged(self) -> list[Thesaurus]:
        return list(read_packages(self.packages)) if self.packages else []

    @cached_property
    def tasks(self) -> list[Task]:
        tracks = list(self.corpus.tracks("train"))
        sources = {task.name.partition("-")[0]: task.source for task in tracks}
        return [*tracks, *bridged_tasks(self.corpus, sources)]

    def lexicon(self) -> None:
        def compiled(titles: Sequence[str]) -> Lexicon:
            chosen = [thesaurus for thesaurus in self.packaged if thesaurus.title in titles]
            return Lexicon.from_concepts([n for t in chosen for n in t.concepts if n])

        titles = [t.title for t in self.packaged if t.title in TECHNICAL_LEXICON + GENERAL_LEXICON]
        background = Background(compiled(TECHNICAL_LEXICON), compiled(GENERAL_LEXICON))
        background.save(self.output, {"sources": titles})

    def synonyms(self) -> tuple[list[Thesaurus], list[tuple[str, str]]]:
        """The encoder's synonym sets and the curators' rejections, without held-out pairs."""
        labelled = [r for r in self.corpus.mappings if is_equivalence(r) and r.label1 and r.label2]
        newer = {thesaurus.title.lower() for thesaurus in self.packaged}
        thesauri = [
            *self.packaged,
            *(
                Thesaurus.from_ontology(title, ontology)
                for title, ontology in self.corpus.ontologies.items()
                if title not in newer
            ),
            Thesaurus.from_pairs(
                "mappings", ((r.label1, r.label2) for r in labelled if not r.rejected)
            ),
        ]
        holdout = later_stage_pairs(self.corpus, self.tasks)
        kept = []
        for thesaurus in thesauri:
            stripped = holdout.strip(thesaurus)
            sets = sum(len(names) > 1 for names in stripped.concepts)
            dropped = sum(map(len, thesaurus.concepts)) - sum(map(len, stripped.concepts))
            log.info("%s: %d synonym sets, %d names held out", thesaurus.title, sets, dropped)
            if sets:
                kept.append(stripped)
        rejected = {(normalise(r.label1), normalise(r.label2)) for r in labelled if r.rejected}
        return kept, sorted(
            (a, b)
            for a, b in rejected
            if a and b and key(a) != key(b) and not holdout.holds([a], [b])
        )

    def encoder(self) -> None:
        random, device = np.random.default_rng(self.seed), self.worker.device
        torch.manual_seed(self.seed)
        thesauri, rejections = self.synonyms()
        lone = [[name] for pair in rejections for name in pair]
        examples = Examples([*thesauri, Thesaurus("rejected", lone, [()] * len(lone))], random)
        taught = {}
        if self.teacher:
            words = common_words()
            cache = self.output / f"teacher-{Path(self.teacher).name}.npz"
            vectors = teacher_vectors(list(words.values()), self.teacher, cache, device)
            taught = dict(zip(words, vectors, strict=True))
        config = {"seed": self.seed, "teacher": self.teacher, "epochs": self.epochs}
        config |= {"synonym_sets": int((examples.sizes > 1).sum())}

        def checkpoint(cnn: CharacterCNN, table: WordTable) -> None:
            Encoder(self.worker, cnn, table, NameJudge()).save(self.output / "checkpoint", config)

        cnn, table, cnn_loss = train_cnn(examples, taught, self.epochs, device, random, checkpoint)
        encoder = Encoder(self.worker, cnn, table, NameJudge().to(device))
        judge_loss = train_judge(examples, rejections, encoder, min(self.epochs, 4), random)
        encoder.save(self.output, config | {"validation_loss": cnn_loss, "judge_loss": judge_loss})

    def lessons(self) -> list[Lesson]:
        """The classifier's examples, from the encoder and lexicon in `output`."""
        encoder, background = Encoder.load(self.worker, self.output), Background.load(self.output)
        holdout, random = reporting_pairs(self.corpus), np.random.default_rng(self.seed)
        if not any(task.pairs for task in self.tasks):
            raise InputError(
                "there are no cases to learn from under train/", str(self.corpus.folder)
            )
        return [
            lesson
            for task in [*self.tasks, *written_tasks()]
            for lesson in lessons(task, encoder, background, holdout, random)
        ]

    def classifier(self) -> None:
        taught = self.lessons()
        trained = train_classifier(taught, Encoder.load(self.worker, self.output), self.seed)
        config = {"seed": self.seed, "tracks": sorted({lesson.task.track for lesson in taught})}
        trained.save(
            self.output, config | {"encoder": weights.header("encoder", self.output)["id"]}
        )

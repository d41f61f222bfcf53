"""`ontoweld train matcher`: the lexicon, the CNN, the judge, the glossaries and the classifiers."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np
import torch

from ontoweld.errors import InputError
from ontoweld.inference import weights
from ontoweld.inference.worker import Worker
from ontoweld.matching import GLOSS_CLASSIFIER, model_names
from ontoweld.matching.differences.substitutions import Seen
from ontoweld.matching.models.differences import Differences
from ontoweld.matching.models.encoder import Encoder, WordTable
from ontoweld.matching.models.glossaries import Glossaries
from ontoweld.matching.models.lexicon import Background, Lexicon
from ontoweld.matching.models.matcher import FeatureModels
from ontoweld.matching.models.networks import CharacterCNN, NameJudge
from ontoweld.matching.names.normalise import key, normalise
from ontoweld.ontology.arrays import Floats
from ontoweld.training.answers import answered_tasks, with_answers
from ontoweld.training.bridges import BRIDGED, bridged_tasks, is_equivalence
from ontoweld.training.classifier import train_classifier
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.differences import WITHOUT_LEXICON, train_differences, without
from ontoweld.training.encoder import Examples, train_cnn
from ontoweld.training.generated_pairs import EDITS, generate
from ontoweld.training.holdout import Holdout, later_stage_pairs, reporting_pairs, translated_names
from ontoweld.training.judge import train_judge
from ontoweld.training.languages.classifier import gloss_samples
from ontoweld.training.languages.estimation import Taught
from ontoweld.training.languages.glossaries import train_glossaries
from ontoweld.training.languages.parallel import Filter
from ontoweld.training.languages.words import english_terms
from ontoweld.training.look_alikes import among_names, look_alikes
from ontoweld.training.name_pairs import NamePair, labelled_pairs
from ontoweld.training.near_misses import near_miss_tasks
from ontoweld.training.packages import DERIVATIONS, DERIVED, OPPOSITE, read_packages, wordnet_pairs
from ontoweld.training.samples import Sample, Sampler
from ontoweld.training.substitutions import Sightings, in_pairs, in_vocabularies
from ontoweld.training.teacher import common_words, teacher_vectors
from ontoweld.training.thesaurus import Thesaurus
from ontoweld.training.translations import translation_tasks
from ontoweld.training.variants import PLAIN, VARIANTS, WHOLE
from ontoweld.training.written import written_tasks

log = logging.getLogger(__name__)

TECHNICAL_LEXICON = ("UBERON", "MONDO", "CL", "EFO", "MeSH")
GENERAL_LEXICON = ("WordNet", "everyday")
GENERAL_ONTOLOGIES = ("dbpedia", "schemaorg")  # whose names of two words a gloss may be
EVERYDAY = Path(__file__).with_name("everyday.txt")


@dataclass
class Training:
    """Each stage writes its file into `output`, so a later run can start from there."""

    corpus: Corpus
    output: Path
    worker: Worker
    packages: Path | None = None
    teacher: str | None = None
    epochs: int = 8
    seed: int = 0
    glossary_teacher: str = ""

    @cached_property
    def packaged(self) -> list[Thesaurus]:
        return list(read_packages(self.packages)) if self.packages else []

    @cached_property
    def tasks(self) -> list[Task]:
        tracks = list(self.corpus.tracks("train"))
        sources = {task.name.partition("-")[0]: task.source for task in tracks}
        return [*tracks, *bridged_tasks(self.corpus, sources)]

    @cached_property
    def holdout(self) -> Holdout:
        return later_stage_pairs(self.corpus, self.tasks)

    @property
    def _trained(self) -> Path | None:
        """Where the earlier stages' files are; the bundled ones stand in for any that it lacks."""
        return self.output if any(self.output.glob("*.safetensors")) else None

    def lexicon(self) -> None:
        if not self.packaged:
            raise InputError("the lexicon needs the packaged vocabularies", "--packages")

        thesauri = [*self.packaged, self.everyday]

        def compiled(titles: Sequence[str]) -> Lexicon:
            chosen = [thesaurus for thesaurus in thesauri if thesaurus.title in titles]
            return Lexicon.from_concepts([n for t in chosen for n in t.concepts if n])

        titles = [t.title for t in thesauri if t.title in TECHNICAL_LEXICON + GENERAL_LEXICON]
        background = Background(compiled(TECHNICAL_LEXICON), compiled(GENERAL_LEXICON))
        background.save(self.output, {"sources": titles})

    @cached_property
    def synonyms(self) -> tuple[list[Thesaurus], list[tuple[str, str]]]:
        """The encoder's synonym sets and the curators' rejections, without held-out pairs."""
        labelled = [r for r in self.corpus.mappings if is_equivalence(r) and r.label1 and r.label2]
        newer = {thesaurus.title.lower() for thesaurus in self.packaged}
        thesauri = [
            *self.packaged,
            self.everyday,
            *(
                Thesaurus.from_ontology(title, ontology)
                for title, ontology in self.corpus.ontologies.items()
                if title not in newer
            ),
            Thesaurus.from_pairs(
                "mappings", ((r.label1, r.label2) for r in labelled if not r.rejected)
            ),
        ]
        holdout, kept = self.holdout, []
        for thesaurus in thesauri:
            stripped = holdout.strip(thesaurus)
            sets = sum(len(names) > 1 for names in stripped.concepts)
            dropped = sum(map(len, thesaurus.concepts)) - sum(map(len, stripped.concepts))
            log.info("%s: %d synonym sets, %d names held out", thesaurus.title, sets, dropped)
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
        examples = self._examples([t for t in self.synonyms[0] if t.has_synonyms], random)
        taught = {}
        if self.teacher:
            words = common_words()
            cache = self.output / f"teacher-{Path(self.teacher).name}.npz"
            vectors = teacher_vectors(list(words.values()), self.teacher, cache, device)
            taught = dict(zip(words, vectors, strict=True))
        config: dict[str, object] = {
            "seed": self.seed,
            "teacher": self.teacher,
            "epochs": self.epochs,
        }
        config |= {"synonym_sets": int((examples.sizes > 1).sum())}

        def checkpoint(cnn: CharacterCNN, table: WordTable) -> None:
            Encoder(self.worker, cnn, table, NameJudge()).save(self.output / "checkpoint", config)

        cnn, table, cnn_loss = train_cnn(examples, taught, self.epochs, device, random, checkpoint)
        config |= {"validation_loss": cnn_loss}
        checkpoint(cnn, table)

    def judge(self) -> None:
        """Completes the encoder's file from the CNN's checkpoint."""
        random, folder = np.random.default_rng(self.seed), self.output / "checkpoint"
        torch.manual_seed(self.seed)
        encoder = replace(
            Encoder.load(self.worker, folder), judge=NameJudge().to(self.worker.device)
        )
        thesauri, rejections = self.synonyms
        examples = self._examples(thesauri, random)
        loss = train_judge(examples, rejections, self.holdout, encoder, min(self.epochs, 3), random)
        encoder.save(self.output, weights.header("encoder", folder) | {"judge_loss": loss})

    def _examples(self, thesauri: Sequence[Thesaurus], random: np.random.Generator) -> Examples:
        if not any(thesaurus.has_synonyms for thesaurus in thesauri):
            raise InputError("the corpus has no synonyms to learn from", str(self.corpus.folder))
        lone = [[name] for pair in self.synonyms[1] for name in pair]
        return Examples([*thesauri, Thesaurus("rejected", lone, [()] * len(lone))], random)

    @cached_property
    def reported(self) -> Holdout:
        return reporting_pairs(self.corpus)

    @cached_property
    def everyday(self) -> Thesaurus:
        return self.reported.strip(Thesaurus.from_lines("everyday", EVERYDAY))

    @cached_property
    def public_substitutions(self) -> list[Sightings]:
        thesauri = [t for t in self.synonyms[0] if t.title != DERIVATIONS]
        linked = {
            place: in_pairs(wordnet_pairs(self.packages, pointers), self.holdout)
            for place, pointers in ((Seen.DERIVATIONS, DERIVED), (Seen.OPPOSITES, OPPOSITE))
            if self.packages
        }
        return [in_vocabularies(thesauri, self.holdout), linked]

    def _look_alikes(self, encoder: Encoder) -> dict[str, list[NamePair]]:
        """From the vocabularies that neither the encoder nor the counts of substitutions know."""
        tracks = {task.name: task.target for task in self.tasks if task.track not in BRIDGED}
        unseen = self.corpus.vocabularies | tracks
        random = Random(self.seed)
        found = {k: look_alikes(v, encoder, self.reported, random) for k, v in unseen.items()}
        for domain, pairs in labelled_pairs(self.reported).items():
            found[domain] = among_names(pairs, encoder, self.reported, random)
        return found

    def differences(self) -> None:
        encoder = Encoder.load(self.worker, self._trained)
        model, accuracy = train_differences(
            labelled_pairs(self.reported),
            [pair for pairs in self._look_alikes(encoder).values() for pair in pairs],
            self.public_substitutions,
            encoder,
            Background.load(self._trained),
            self.seed,
        )
        model.save(self.output, {"seed": self.seed, "accuracy": accuracy})

    @cached_property
    def translatable(self) -> Filter:
        return Filter(self.reported, translated_names(self.corpus))

    def glossaries(self) -> None:
        name = self.glossary_teacher

        def teacher(language: str, texts: Sequence[str]) -> Floats:
            cache = self.output / f"teacher-{Path(name).name}-{language}.npz"
            return teacher_vectors(texts, name, cache, self.worker.device, pooler=True)

        general = [
            Thesaurus.from_ontology(t, o)
            for t, o in self.corpus.ontologies.items()
            if t in GENERAL_ONTOLOGIES
        ]
        terms = english_terms(
            n for t in (self.everyday, *general) for names in t.concepts for n in names
        )
        english, vocabularies = (
            Taught(terms, teacher("en", terms)),
            self.corpus.vocabularies.values(),
        )
        trained = train_glossaries(english, teacher, vocabularies, self.packages, self.translatable)
        Glossaries.save(trained, terms, self.output, {"teacher": name})

    def gloss_samples(self) -> list[Sample]:
        glossaries, models = Glossaries.load(self._trained), self._feature_models()
        sampler = Sampler(models, self.reported, np.random.default_rng(self.seed), glossaries)
        sources = written_tasks(), glossaries.languages, labelled_pairs(self.reported)
        return list(gloss_samples(*sources, self.translatable, sampler, Random(self.seed)))

    def glosses(self) -> None:
        """The classifier for pairs of which a name is a gloss."""
        self._fit_classifier(self.gloss_samples(), GLOSS_CLASSIFIER)

    def _feature_models(self) -> FeatureModels:
        folder = self._trained
        encoder, differences = (
            Encoder.load(self.worker, folder),
            Differences.load(self.worker, folder),
        )
        return FeatureModels(encoder, Background.load(folder), differences, first_release=False)

    def samples(self) -> list[Sample]:
        """The classifier's examples, from the earlier stages' files in `output`."""
        if not any(task.pairs for task in self.tasks):
            raise InputError(
                "there are no cases to learn from under train/", str(self.corpus.folder)
            )
        models = self._feature_models()
        differences = Differences.load(self.worker, self._trained)
        random, draws = np.random.default_rng(self.seed), Random(self.seed)
        sampler = Sampler(models, self.reported, random)
        made = [*written_tasks(), *translation_tasks(self.corpus, random)]
        found = [
            s for task in [*map(with_answers, self.tasks), *made] for s in sampler(task, VARIANTS)
        ]
        for task in answered_tasks(self.corpus):
            found += sampler(task, [WHOLE, PLAIN])
        for domain, pairs in labelled_pairs(self.reported).items():
            unseen = replace(models, differences=without(differences, pairs))
            sampler = Sampler(unseen, self.reported, random)
            for task in near_miss_tasks(domain, [*pairs, *generate(pairs, EDITS, draws)], draws):
                found += sampler(task, [PLAIN if draws.random() < WITHOUT_LEXICON else WHOLE])
        sampler = Sampler(models, self.reported, random)
        for title, pairs in self._look_alikes(models.encoder).items():
            for task in near_miss_tasks(title, pairs[::2], draws):
                found += sampler(task, [WHOLE])
        return found

    def classifier(self) -> None:
        if "differences" not in model_names(self._trained):
            self.differences()  # the bundled network does not fit this folder's own encoder
        self._fit_classifier(self.samples(), "classifier")

    def _fit_classifier(self, labelled: Sequence[Sample], name: str) -> None:
        trained = train_classifier(labelled, Encoder.load(self.worker, self._trained), self.seed)
        config = {"seed": self.seed, "tracks": sorted({sample.task.track for sample in labelled})}
        config |= {
            model: weights.header(model, self._trained)["id"]
            for model in ("encoder", "differences")
        }
        trained.save(self.output, config, name)

"""From labelled sets to models, with the cross-validation that both calibrates and measures them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from zlib import crc32

from threadpoolctl import threadpool_limits

from logsense.errors import LogsenseError
from logsense.extract.masking import mask
from logsense.knowledge.database import Database
from logsense.predict.confidence import Rates
from logsense.predict.models import Models
from logsense.reason.conclusion import conclude
from logsense.training import calibration, examples
from logsense.training.cases import NO_FAILURE, NO_KNOWN_CAUSE, Case
from logsense.training.fit_classifier import fit_classifier
from logsense.training.fit_ranker import RankedLog, fit_ranker
from logsense.training.judging import Outcome, causes_newer_than_labels, judge
from logsense.training.samples import Sample, read_sample

FOLDS = 5
LEAST_GROUPS = 20

Track = Callable[[Sequence[object], str], Iterator[int]]  # a progress bar over a sequence's indexes


def no_progress(items: Sequence[object], _description: str) -> Iterator[int]:
    return iter(range(len(items)))


@dataclass
class Material:
    samples: list[Sample]
    lessons: list[examples.Lesson]
    database: Database
    seed: int

    def fit(self, held_back: Sequence[Sample] = ()) -> Models:
        """A signature's example that repeats a held-back key line is held back with it."""
        groups = {sample.case.group for sample in held_back}
        texts = {mask(sample.log.lines[sample.key_line]) for sample in held_back if sample.key_line}
        logs = [
            RankedLog(
                sample.case.group,
                sample.rows,
                frozenset() if sample.case.is_healthy else sample.case.right_lines,
            )
            for sample in self.samples
            if sample.case.group not in groups and (sample.case.is_healthy or sample.case.right_lines)
        ]
        lessons = [x for x in self.lessons if (x.group not in groups if x.group else x.key_text not in texts)]
        with threadpool_limits(1):  # the same weights on any number of cores
            ranker = fit_ranker(logs, self.seed).export()
            classifier = fit_classifier([lesson.example for lesson in lessons], self.seed).export()
        return Models(Rates({}), ranker, classifier)

    def folds(self, count: int) -> list[list[Sample]]:
        """Groups are dealt out within each set, so that every fold has its share of each."""
        sets = {sample.case.group: sample.case.set_name for sample in self.samples}
        order = sorted(
            sets, key=lambda group: (sets[group], crc32(group.encode("utf-8", "replace"), self.seed))
        )
        fold_of = {group: index % count for index, group in enumerate(order)}
        return [[s for s in self.samples if fold_of[s.case.group] == fold] for fold in range(count)]


def gather(
    cases: Sequence[Case],
    database: Database,
    unlabelled: Sequence[Path],
    seed: int,
    track: Track = no_progress,
) -> Material:
    groups = {case.group for case in cases if case.right_lines and not case.is_healthy}
    if len(groups) < LEAST_GROUPS:
        raise LogsenseError(
            f"too little data: {len(groups)} projects or threads have a labelled failure, and training "
            f"needs {LEAST_GROUPS}"
        )
    for case in cases:
        if case.cause not in (None, NO_FAILURE, NO_KNOWN_CAUSE, *database.causes, *database.aliases):
            raise LogsenseError(
                f"case {case.id}: no signature is named {case.cause}; pass its folder with --signatures, "
                f"or label the case {NO_KNOWN_CAUSE}"
            )
    samples = [read_sample(cases[index], database) for index in track(cases, "Reading logs")]
    lessons = [*examples.from_samples(samples), *examples.from_signatures(database)]
    for index in track(unlabelled, "Mining issues") if unlabelled else ():
        lessons += examples.from_unlabelled(unlabelled[index], database, {case.id for case in cases})
    return Material(samples, lessons, database, seed)


@dataclass
class Validation:
    pairs: list[tuple[Sample, Models]]  # each sample with models that never saw its group
    rates: Rates  # from all the folds


def cross_validate(material: Material, track: Track = no_progress) -> Validation:
    parts = material.folds(FOLDS)
    fitted, results = [], []
    for index in track(parts, "Cross-validating"):
        fitted.append(material.fit(parts[index]))
        results.append([result for sample in parts[index] for result in _model_results(sample, fitted[-1])])
    first_results = calibration.first_results()  # every fold's rates hold all of these, even its own
    pairs = []
    for index, (part, models) in enumerate(zip(parts, fitted, strict=True)):
        others = [result for other, found in enumerate(results) if other != index for result in found]
        calibrated = models._replace(rates=calibration.fit_rates([*first_results, *others]))
        pairs += [(sample, calibrated) for sample in part]
    return Validation(pairs, calibration.fit_rates(chain(first_results, *results)))


def outcome(sample: Sample, models: Models) -> Outcome:
    database = sample.log.database
    return judge(
        sample.case,
        conclude(sample.triage, sample.rows, models),
        database,
        causes_newer_than_labels(database),
    )


def _model_results(sample: Sample, models: Models) -> list[tuple[str, bool]]:
    """The line's, and the classifier's too: without rates it does not abstain, so every band is measured."""
    outcomes = outcome(sample, models._replace(classifier=None)), outcome(sample, models)
    return list(dict.fromkeys(calibration.model_results(outcomes)))

"""From labelled sets to models, with the cross-validation that both calibrates and measures them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar
from zlib import crc32

from threadpoolctl import threadpool_limits

from logsense.errors import LogsenseError
from logsense.extract.masking import mask
from logsense.knowledge.database import Database
from logsense.predict.confidence import Rates
from logsense.predict.models import Models
from logsense.predict.run_features_v2 import ending_features, failure_features
from logsense.predict.runs import Logistic, RunModels
from logsense.reason.conclusion import conclude
from logsense.reason.judgement import judge_run
from logsense.training import calibration, examples
from logsense.training.cases import NO_FAILURE, NO_KNOWN_CAUSE, Case
from logsense.training.fit_classifier import fit_classifier
from logsense.training.fit_ranker import RankedLog, fit_ranker
from logsense.training.fit_runs import fit_logistic, fit_run_ranker
from logsense.training.judging import Outcome, causes_newer_than_labels, judge
from logsense.training.samples import Sample, read_sample
from logsense.training.variants import survivable_errors, variants_of

FOLDS = 5
LEAST_GROUPS = 20
CORPUS_SET = "cases"

Item = TypeVar("Item")
Track = Callable[[Sequence[object], str], Iterator[int]]  # a progress bar over a sequence's indexes


def no_progress(items: Sequence[object], _description: str) -> Iterator[int]:
    return iter(range(len(items)))


@dataclass
class Material:
    samples: list[Sample]
    lessons: list[examples.Lesson]
    database: Database
    seed: int
    runs: Sequence[Sample] = ()  # the whole runs to learn from, with their variants
    base: Models | None = None  # whose models of a whole run are built on; None starts from scratch

    def fit(self, held_back: Sequence[Sample] = ()) -> Models:
        """A held-back key line takes its copies with it, and the patterns that match it, with their lines."""
        groups = {sample.case.group for sample in held_back}
        texts = {mask(sample.log.lines[sample.key_line]) for sample in held_back if sample.key_line}
        excerpts = [s for s in self.samples if s.case.group not in groups and not s.triage.run.is_whole]
        lessons = [x for x in self.lessons if (x.group not in groups if x.group else x.key_text not in texts)]
        patterns = {pattern for x in self.lessons if x.group in groups for pattern in x.patterns}
        lessons = [x for x in lessons if patterns.isdisjoint(x.patterns)]
        with threadpool_limits(1):  # the same weights on any number of cores
            ranker = fit_ranker(_ranked_logs(excerpts), self.seed)
            classifier = fit_classifier([lesson.example for lesson in lessons], self.seed)
            run = self._fit_run([sample for sample in self.runs if sample.case.group not in groups])
        return Models(Rates({}), ranker, classifier, run)

    def _fit_run(self, runs: Sequence[Sample]) -> RunModels | None:
        """From scratch, the model of failure is left to `cross_validate`: it needs scores of unseen logs."""
        logs, base = _ranked_logs(runs), self.base and self.base.run
        if not any(log.right_lines for log in logs):
            return base
        if base:
            return base._replace(rankers=(*base.rankers, fit_run_ranker(logs, self.seed, base.rankers)))
        endings = [
            (ending_features(s.log), s.case.is_cut_off)
            for s in runs
            if s.case.is_healthy and not s.triage.run.stated
        ]
        return RunModels((fit_run_ranker(logs, self.seed),), Logistic({}, 0.0), fit_logistic(endings, 10.0))

    def folds(self, count: int) -> list[list[Sample]]:
        """Groups are dealt out within each set, so that every fold has its share of each."""
        sets = {sample.case.group: sample.case.set_name for sample in self.samples}
        order = sorted(
            sets, key=lambda group: (sets[group], crc32(group.encode("utf-8", "replace"), self.seed))
        )
        fold_of = {group: index % count for index, group in enumerate(order)}
        return [[s for s in self.samples if fold_of[s.case.group] == fold] for fold in range(count)]


def _ranked_logs(samples: Sequence[Sample]) -> list[RankedLog]:
    labelled = (
        sample for sample in samples if sample.rows and (sample.case.is_healthy or sample.telling_lines)
    )
    return [
        RankedLog(s.case.group, s.rows, set() if s.case.is_healthy else s.telling_lines) for s in labelled
    ]


def gather(
    cases: Sequence[Case],
    database: Database,
    unlabelled: Sequence[Path],
    seed: int,
    track: Track = no_progress,
    base: Models | None = None,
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
    # The base has learned from the corpus already.
    runs = [s for s in samples if s.triage.run.is_whole and not (base and s.case.set_name == CORPUS_SET)]
    errors = survivable_errors(samples)
    variants = [case for sample in runs for case in variants_of(sample, errors, seed)]
    runs += [read_sample(variants[index], database) for index in track(variants, "Varying runs")]
    return Material(samples, lessons, database, seed, [s for s in runs if s.triage.run.is_whole], base)


@dataclass
class Validation:
    pairs: list[tuple[Sample, Models]]  # each sample with models that never saw its group
    rates: Rates  # from all the folds
    outcomes: list[tuple[dict[str, float], bool]]  # what the model of failure learns from

    def calibrated(self, models: Models) -> Models:
        return _with_outcomes(models, self.outcomes)._replace(rates=self.rates)


def cross_validate(material: Material, track: Track = no_progress) -> Validation:
    parts = material.folds(FOLDS)
    fitted = [material.fit(parts[index]) for index in track(parts, "Cross-validating")]
    outcomes = [_unseen_outcomes(material, part, models) for part, models in zip(parts, fitted, strict=True)]
    fitted = [_with_outcomes(models, _but(index, outcomes)) for index, models in enumerate(fitted)]
    results = [_model_results(parts[index], fitted[index]) for index in track(parts, "Calibrating")]
    # Every fold's rates hold all of these, even its own.
    earlier = [*calibration.first_results(), *calibration.run_results(material.base)]
    pairs = []
    for index, (part, models) in enumerate(zip(parts, fitted, strict=True)):
        calibrated = models._replace(rates=calibration.fit_rates([*earlier, *_but(index, results)]))
        pairs += [(sample, calibrated) for sample in part]
    return Validation(pairs, calibration.fit_rates(chain(earlier, *results)), list(chain(*outcomes)))


def _but(index: int, folds: Sequence[Sequence[Item]]) -> list[Item]:
    return list(chain(*folds[:index], *folds[index + 1 :]))


def _unseen_outcomes(
    material: Material, part: Sequence[Sample], models: Models
) -> list[tuple[dict[str, float], bool]]:
    if material.base or not models.run:
        return []
    groups = {sample.case.group for sample in part}
    runs = (s for s in material.runs if s.case.group in groups and s.rows and not s.triage.run.stated)
    return [(failure_features(s.rows, models.run.odds(s.rows)), not s.case.is_healthy) for s in runs]


def _with_outcomes(models: Models, outcomes: Sequence[tuple[dict[str, float], bool]]) -> Models:
    if not (outcomes and models.run):
        return models
    return models._replace(run=models.run._replace(failed=fit_logistic(outcomes, 0.3)))


def outcome(sample: Sample, models: Models) -> Outcome:
    database, triage = sample.log.database, sample.triage
    rows = sample.rows if models.run or not triage.run.is_whole else None
    report = conclude(triage, judge_run(triage, models, rows=rows), models)
    return judge(sample.case, report, database, causes_newer_than_labels(database))


def _model_results(samples: Sequence[Sample], models: Models) -> list[tuple[str, bool]]:
    """The line's, and the classifier's too: without rates it does not abstain, so every band is measured.

    A project counts once for each result, or ten logs of one failure would pass for ten failures.
    """
    results = {
        (sample.case.group, result)
        for sample in samples
        for each in (models._replace(classifier=None), models)
        if (result := calibration.model_result(sample, outcome(sample, each)))
    }
    results |= {(s.case.group, each) for s in samples for each in calibration.reworded_results(s, models)}
    return [result for _, result in results]

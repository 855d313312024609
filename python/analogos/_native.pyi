from collections import abc
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import (
    Any,
    ClassVar,
    Literal,
    Self,
    SupportsFloat,
    TypeAlias,
    TypedDict,
    TypeVar,
    Unpack,
    final,
    overload,
)

import pandas
from typing_extensions import disjoint_base

from .results.analogy import Candidate, Differences, Inference, Reminding
from .results.deduction import (
    Change,
    Description,
    Edit,
    LoadReport,
    Proof,
    RuleProfile,
    Vocabulary,
    WhyNot,
)
from .results.learning import Evaluation, Learned, Method, Prediction
from .results.modeling import AbstractionContext, AbstractionEvaluation, Solution
from .results.tutor import Belief, Completion, Complexities, Curve, Exchange, Observed, Suggestion
from .rows import Row
from .terms import Value

__all__ = [
    "Answers",
    "Cancel",
    "Domain",
    "Knowledge",
    "KnowledgeBase",
    "Learner",
    "LiveMatch",
    "Mapping",
    "Match",
    "Picture",
    "Teacher",
    "Transaction",
    "Watch",
    "WordList",
    "__version__",
    "append_answer_log",
    "complete",
    "complexities",
    "parse",
    "read_answer_log",
    "to_krf",
    "unpack_shipped",
]
__version__: str

_F = TypeVar("_F", bound=Callable[..., object])
_Path: TypeAlias = str | PathLike[str]
_Retrieval: TypeAlias = Sequence[float] | tuple[Sequence[float], Sequence[float]]
_Term: TypeAlias = str | SupportsFloat | tuple[_Term, ...] | list[Any]
_Form: TypeAlias = str | tuple[_Term, ...]
_Forms: TypeAlias = _Form | Iterable[_Form]
_Params: TypeAlias = abc.Mapping[str, _Term] | None
_Ties: TypeAlias = Literal["ordered", "uniform"]
_Posterior: TypeAlias = Literal["joint", "exact", "particles", "marginals"]

class _Limits(TypedDict, total=False):
    max_nesting: int
    max_memory: int
    max_hypotheses: int

class _LoadOptions(TypedDict, total=False):
    encoding: str | None
    predicate: Value | None
    microtheory: Value | None
    columns: str | Iterable[str]
    header: bool | None
    separator: str | None
    decimal_comma: bool | None

class _VocabularyOptions(TypedDict, total=False):
    prefix: str
    limit: int
    within: Value | None

class _DescribeOptions(TypedDict, total=False):
    within: Value | None
    predicate: Value | None
    offset: int
    limit: int

class _MatchOptions(TypedDict, total=False):
    merge: Literal["search", "greedy"]
    mappings: int
    cutoff: float
    ascension: int
    entity_support: bool
    constraints: _Forms

class _RetrieveOptions(_MatchOptions, total=False):
    candidates: int
    remindings: int
    closeness: float
    normalized: bool
    exhaustive: bool

class _StudyOptions(TypedDict, total=False):
    threshold: float | None
    cutoff: float
    case_parts: _Forms

class _LearnOptions(_StudyOptions, total=False):
    method: Method
    into: Value
    hold_out: _Forms
    fresh: bool

class _EvaluateOptions(_StudyOptions, total=False):
    methods: Method | Iterable[Method]
    folds: int
    leave_one_out: bool
    test: Value

class _SolveOptions(TypedDict, total=False):
    units: Value | Iterable[Value]
    leave_out: bool

class _CompleteOptions(TypedDict, total=False):
    letters: int
    solutions: int
    steps: int
    normalize: bool

class _WordListOptions(_LoadOptions, _CompleteOptions, total=False):
    word_class: str | None

class _ExperimentOptions(TypedDict, total=False):
    runs: int
    seed: int
    ties: _Ties
    posterior: _Posterior

class _TeacherOptions(TypedDict, total=False):
    posterior: _Posterior
    prior: float | Iterable[float]
    retrieval_prior: Iterable[float]
    adaptation_prior: Iterable[float]
    ties: _Ties
    neighbours: int
    slip: float
    retention: tuple[float, float]
    forgetting: float
    particles: int
    seed: int

class _LearnerOptions(TypedDict, total=False):
    retrieval: int
    adaptation: int
    neighbours: int
    ties: _Ties
    slip: float
    retention_if_right: float
    retention_if_wrong: float
    forgetting: float

def complete(a: str, b: str, c: str, **options: Unpack[_CompleteOptions]) -> Completion: ...
def complexities(a: str, b: str, c: str, **options: Unpack[_CompleteOptions]) -> Complexities: ...
def read_answer_log(
    path: _Path, learner: str | None = None, **options: Unpack[_LoadOptions]
) -> list[Exchange]: ...
def append_answer_log(path: _Path, rows: Sequence[tuple[str, str, bool]]) -> None: ...
def parse(text: str) -> Value: ...
def to_krf(value: _Term) -> str: ...
def unpack_shipped(folder: _Path) -> list[Path]: ...

@disjoint_base
class Knowledge:
    def tell(
        self,
        forms: _Forms,
        params: _Params = None,
        *,
        within: Value | None = None,
        source: str | None = None,
    ) -> Edit: ...
    def tell_rows(
        self,
        predicate: Value,
        rows: Iterable[object],
        *,
        within: Value | None = None,
        source: str | None = None,
    ) -> Edit: ...
    def untell(
        self, forms: _Forms, params: _Params = None, *, within: Value | None = None
    ) -> Edit: ...
    def update(
        self,
        *,
        tell: _Forms | None = None,
        untell: _Forms | None = None,
        params: _Params = None,
        clear: Value | Iterable[Value] | None = None,
        unload: _Path | Iterable[_Path] | None = None,
        within: Value | None = None,
        source: str | None = None,
    ) -> Edit: ...
    def load(
        self, paths: _Path | Iterable[_Path], **options: Unpack[_LoadOptions]
    ) -> LoadReport: ...
    def load_text(self, name: str, text: str) -> LoadReport: ...
    def check(
        self, paths: _Path | Iterable[_Path], **options: Unpack[_LoadOptions]
    ) -> LoadReport: ...
    def export(self) -> str: ...
    def ask(
        self,
        goal: _Form,
        params: _Params = None,
        *,
        within: Value | None = None,
        limit: int | None = None,
        timeout: float | None = None,
        explain: bool = False,
        profile: bool = False,
    ) -> Answers: ...
    def count(
        self,
        goal: _Form,
        params: _Params = None,
        *,
        within: Value | None = None,
        limit: int | None = None,
        timeout: float | None = None,
    ) -> int: ...
    def execute(
        self,
        goal: _Form,
        params: _Params = None,
        *,
        within: Value | None = None,
        timeout: float | None = None,
        source: str | None = None,
    ) -> tuple[Answers, Edit]: ...
    def what_if(
        self,
        assume: _Forms | None = None,
        params: _Params = None,
        *,
        without: _Forms | None = None,
        within: Value | None = None,
    ) -> KnowledgeBase: ...
    def snapshot(self) -> KnowledgeBase: ...
    def describe(self, term: Value, **options: Unpack[_DescribeOptions]) -> Description: ...
    def vocabulary(self, **options: Unpack[_VocabularyOptions]) -> Vocabulary: ...
    def match(self, base: Value, target: Value, **options: Unpack[_MatchOptions]) -> Match: ...
    def retrieve(
        self, probe: Value, library: Value, **options: Unpack[_RetrieveOptions]
    ) -> list[Reminding]: ...
    def candidates(
        self, probe: Value, library: Value, **options: Unpack[_RetrieveOptions]
    ) -> list[Candidate]: ...
    def add_case(
        self,
        library: Value,
        case: Value,
        facts: _Forms | None = None,
        outcome: _Forms | None = None,
        *,
        params: _Params = None,
    ) -> Edit: ...
    def learn(
        self, library: Value, conclusions: Value | Iterable[Value], **options: Unpack[_LearnOptions]
    ) -> Learned: ...
    def predict(self, library: Value, case: Value, conclusion: Value) -> Prediction: ...
    def evaluate(
        self,
        library: Value,
        conclusions: Value | Iterable[Value],
        *,
        progress: Callable[[int, int], object] | None = None,
        **options: Unpack[_EvaluateOptions],
    ) -> Evaluation: ...
    def case_pool(self, library: Value, conclusion: Value) -> Domain: ...
    def solve(self, problem: Value, **options: Unpack[_SolveOptions]) -> Solution: ...
    def problems(self) -> list[tuple[Value, bool]]: ...
    def abstractions(self) -> list[AbstractionContext]: ...
    def evaluate_abstractions(
        self, libraries: Value | Iterable[Value] | None = None
    ) -> AbstractionEvaluation: ...

@final
class KnowledgeBase(Knowledge):
    def __new__(
        cls, path: _Path | None = None, *, read_only: bool = False, **limits: Unpack[_Limits]
    ) -> Self: ...
    def close(self) -> None: ...
    def transaction(self) -> Transaction: ...
    def bounded(
        self, timeout: float | None = None, *, cancel: Cancel | None = None
    ) -> KnowledgeBase: ...
    def watch(
        self,
        goal: _Form,
        params: _Params = None,
        *,
        within: Value | None = None,
        timeout: float | None = None,
    ) -> Watch: ...
    def follow_match(
        self, base: Value, target: Value, **options: Unpack[_MatchOptions]
    ) -> LiveMatch: ...
    @overload
    def define_predicate(
        self, name: str, function: _F, *, inputs: int | None = None, outputs: int = 0
    ) -> _F: ...
    @overload
    def define_predicate(
        self, name: str, function: None = None, *, inputs: int | None = None, outputs: int = 0
    ) -> Callable[[_F], _F]: ...
    @overload
    def define_function(self, name: str, function: _F) -> _F: ...
    @overload
    def define_function(self, name: str, function: None = None) -> Callable[[_F], _F]: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_exception: object) -> None: ...

@final
class Transaction(Knowledge):
    def commit(self) -> None: ...
    def rollback(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(
        self,
        kind: type[BaseException] | None,
        _value: BaseException | None,
        _traceback: TracebackType | None,
        /,
    ) -> None: ...

@final
class Cancel:
    def __new__(cls) -> Self: ...
    def cancel(self) -> None: ...
    @property
    def cancelled(self) -> bool: ...

@final
class Answers:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, key: int, /) -> Row: ...
    @overload
    def __getitem__(self, key: slice, /) -> list[Row]: ...
    def __iter__(self) -> Iterator[Row]: ...
    def __eq__(self, other: object, /) -> bool: ...
    @property
    def variables(self) -> tuple[str, ...]: ...
    @property
    def complete(self) -> bool: ...
    @property
    def stop(self) -> Literal["limit", "time", "memory", "cancelled", "undefined"] | None: ...
    @property
    def undefined(self) -> list[Row]: ...
    @property
    def warnings(self) -> list[str]: ...
    @property
    def why_not(self) -> WhyNot | None: ...
    @property
    def profile(self) -> list[RuleProfile]: ...
    def proof(self, index: int = 0) -> Proof: ...
    def column(self, variable: str) -> list[Any]: ...
    def tuples(self) -> list[tuple[Any, ...]]: ...
    def to_dict(self) -> dict[str, list[Any]]: ...
    def to_pandas(self) -> pandas.DataFrame: ...
    def to_csv(self) -> str: ...
    def to_json(self) -> str: ...
    def to_krf(self) -> str: ...
    def picture(self) -> Picture: ...
    def _repr_html_(self) -> str: ...

@final
class Watch:
    @property
    def variables(self) -> tuple[str, ...]: ...
    def wait(self, timeout: float | None = None) -> Change | None: ...
    def close(self) -> None: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> Change: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_exception: object) -> None: ...

@final
class Match:
    @property
    def mappings(self) -> list[Mapping]: ...
    @property
    def best(self) -> Mapping | None: ...
    @property
    def self_scores(self) -> tuple[float, float]: ...
    @property
    def hypotheses(self) -> int: ...
    @property
    def kernels(self) -> int: ...
    @property
    def warnings(self) -> list[str]: ...
    @property
    def seconds(self) -> float: ...
    def to_json(self) -> str: ...
    def picture(self) -> Picture: ...
    def _repr_svg_(self) -> str: ...

@final
class Mapping:
    @property
    def score(self) -> float: ...
    @property
    def normalized(self) -> float: ...
    def normalized_by(
        self,
        normalization: Literal[
            "mean", "base", "target", "greater", "harmonic-mean", "geometric-mean"
        ],
    ) -> float: ...
    @property
    def entities(self) -> list[tuple[Value, Value]]: ...
    @property
    def expressions(self) -> list[tuple[Value, Value]]: ...
    @property
    def substitutions(self) -> list[tuple[Value, Value]]: ...
    @property
    def inferences(self) -> list[Inference]: ...
    @property
    def reverse_inferences(self) -> list[Inference]: ...
    @property
    def differences(self) -> Differences: ...
    def picture(self) -> Picture: ...
    def _repr_svg_(self) -> str: ...

@final
class LiveMatch:
    def update(self) -> int: ...
    def current(self) -> Match: ...

@final
class Picture:
    def svg(self) -> str: ...
    def html(self) -> str: ...
    def save(self, path: _Path) -> None: ...
    def __add__(self, below: Picture, /) -> Picture: ...
    def __radd__(self, above: Picture, /) -> Picture: ...
    def _repr_svg_(self) -> str: ...

@disjoint_base
class Domain:
    def __new__(
        cls,
        pool: abc.Mapping[Any, Any] | Iterable[Sequence[_Term | None]],
        compare: Callable[[Any], tuple[Sequence[_Retrieval], Sequence[Sequence[_Term | None]]]],
        *,
        retrievals: str | Iterable[str],
        adaptations: str | Iterable[str],
    ) -> Self: ...
    @property
    def pool(self) -> list[tuple[Value, Value | None]]: ...
    @property
    def retrievals(self) -> list[str]: ...
    @property
    def adaptations(self) -> list[str]: ...
    def __len__(self) -> int: ...

@final
class WordList(Domain):
    def __new__(
        cls,
        words: abc.Mapping[str, str] | Iterable[Sequence[str]],
        **options: Unpack[_CompleteOptions],
    ) -> Self: ...
    @staticmethod
    def read(path: _Path, **options: Unpack[_WordListOptions]) -> WordList: ...
    @staticmethod
    def shipped(word_class: str | None = None) -> WordList: ...
    def distinct(self) -> WordList: ...
    def experiment(
        self,
        experiment: Literal[
            "fixed-cases",
            "indiscernible-states",
            "growing-cases",
            "chosen-questions",
            "chosen-lessons",
        ],
        *,
        progress: Callable[[], object] | None = None,
        **options: Unpack[_ExperimentOptions],
    ) -> list[Curve]: ...

@final
class Teacher:
    def __new__(
        cls, domain: Domain, *, paper: bool = False, **options: Unpack[_TeacherOptions]
    ) -> Self: ...
    @property
    def domain(self) -> Domain: ...
    @property
    def posterior(self) -> Literal["exact", "particles", "marginals"]: ...
    def compare(self, ahead: Iterable[Value]) -> None: ...
    def observe(
        self, problem: Value, answer: Value | None = None, *, right: bool | None = None
    ) -> Observed: ...
    def teach(
        self, problem: Value, answer: Value | None = None, *, right: bool | None = None
    ) -> Observed: ...
    def observe_with(self, problem: Value, likelihood: Callable[[Any], float]) -> Observed: ...
    def show(self, case: int, was_right: bool) -> None: ...
    def case_of(self, problem: Value) -> int | None: ...
    def belief(self) -> Belief: ...
    def predict(self, problem: Value) -> list[tuple[Value | None, float]]: ...
    def suggest(self, aim: Literal["assess", "teach"]) -> list[Suggestion]: ...
    def suggest_among(self, among: Iterable[Value]) -> list[Suggestion]: ...
    def score(self, learner: Learner, on: Iterable[Value]) -> float: ...
    def error(self, learner: Learner, *, squared: bool = False) -> float: ...

@final
class Learner:
    def __new__(
        cls, cases: Iterable[bool], *, seed: int = 0, **options: Unpack[_LearnerOptions]
    ) -> Self: ...
    @property
    def cases(self) -> list[bool]: ...
    def answer(self, domain: Domain, problem: Value) -> Value | None: ...
    def study(self, case: int, was_right: bool) -> None: ...

"""Classes by name: a built-in one, or a user's own as `module:Class`, from the project's folder or a package."""

import ast
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import ConfigDict, create_model, model_validator

from vidcause import settings, trace
from vidcause.errors import UserError, suggest
from vidcause.files import digest, file_sha256

T = TypeVar("T")
_loaded: set[str] = set()  # the top-level modules of users' classes


class Plugin:
    """What a method or a filter says about itself."""

    version: ClassVar[int] = 1  # raise it when the same input gives another result. A user's edits are noticed anyway
    Settings: ClassVar[type[settings.Settings]] = settings.Settings

    def __init__(self, settings: Any = None) -> None:
        self.settings: Any = self.Settings.model_validate(settings)


class Method(Plugin):
    about: ClassVar[str] = ""  # its line in the report
    section: ClassVar[str | None] = None  # the config key of its settings, if that is not its name
    learns: ClassVar[bool] = False  # it gets all cores, and more memory and time on a cluster
    wants_gpu: ClassVar[bool] = False
    is_baseline: ClassVar[bool] = False  # it runs wherever it can, without being asked for
    is_trivial: ClassVar[bool] = False  # it does not look at the input


class Registry(Generic[T]):
    """Each class is imported when it is first asked for. Keep their modules quick to import: no torch at the top."""

    def __init__(self, kind: str, base: type[T], package: str, built_in: dict[str, str]) -> None:
        self.kind, self.base, self.package, self.built_in = kind, base, package, built_in

    def __iter__(self) -> Iterator[str]:
        return iter(self.built_in)

    def __getitem__(self, name: str) -> type[T]:
        if name in self.built_in:
            module, class_name = self.built_in[name].split(":")
            found: type[T] = getattr(importlib.import_module(f"{self.package}.{module}"), class_name)
            return found
        if not is_own(name):
            hint = f"{suggest(name, self)} " if self.built_in else ""
            raise UserError(f"unknown {self.kind} '{name}'. {hint}Name your own as module:Class.")
        return load_class(name, self.base)


class WithMethods(settings.Settings):
    """Settings with a list of `methods`. Each method's own stand beside them, under its name."""

    model_config = ConfigDict(extra="allow")
    registry: ClassVar[Registry[Any]]

    @classmethod
    def sections(cls, names: Collection[str] = ()) -> dict[str, type[settings.Settings]]:
        """The settings of the built-in methods and of these others, by key."""
        methods = {name: cls._method(name) for name in (*cls.registry, *names)}
        return {m.section or name: m.Settings for name, m in methods.items() if m.Settings.model_fields}

    @classmethod
    def known_keys(cls, values: dict[Any, Any]) -> Collection[str]:
        return [*cls.model_fields, *cls.sections([key for key in values if is_own(str(key))])]

    @model_validator(mode="after")
    def _check_methods(self) -> Self:
        for name in getattr(self, "methods", ()):
            self._method(name)
        given = self.__pydantic_extra__ = self.model_extra or {}
        sections = self.sections(list(filter(is_own, given)))
        fields: dict[str, Any] = {key: (kind, ... if key in given else kind()) for key, kind in sections.items()}
        # As plain values, which a job can unpack before it has imported a user's class.
        given.update(create_model("Sections", **fields).model_validate(given).model_dump(mode="json"))
        return self

    def method(self, name: str) -> Any:
        """An instance, with its settings."""
        method = self.registry[name]
        return method((self.model_extra or {}).get(method.section or name))

    @classmethod
    def _method(cls, name: str) -> Any:
        try:
            return cls.registry[name]
        except UserError as error:
            raise ValueError(str(error)) from None


def is_own(name: str) -> bool:
    module, _, class_name = name.partition(":")
    return all(part.isidentifier() for part in (*module.split("."), class_name))


def load_class(name: str, base: type[T]) -> type[T]:
    module_name, class_name = name.split(":")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)  # last, so that a project's random.py hides nothing
        importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name)
    except Exception as error:  # whatever the user's file raises
        raise UserError(f"Cannot import '{module_name}' for {name}, in {folder}: {error!r}.") from None
    found = getattr(module, class_name, None)
    if not inspect.isclass(found):
        raise UserError(f"{module.__file__} has no class '{class_name}'.")
    if not issubclass(found, base):
        raise UserError(f"{module.__file__} has no class '{class_name}' that extends vidcause.{base.__name__}.")
    _loaded.add(module_name.partition(".")[0])
    note_sources()
    return found


def own_sources() -> list[Path]:
    """The users' files that are imported by now: those of their packages, and the modules beside the project."""
    if not _loaded:
        return []
    folder, files = Path.cwd(), set()
    for name, module in list(sys.modules.items()):
        top, file = name.partition(".")[0], vars(module).get("__file__") if inspect.ismodule(module) else None
        if file and (top in _loaded or file.startswith((f"{folder / top}.py", f"{folder / top}/"))):
            files.add(_short(Path(file)))
    return sorted(files)


def _short(path: Path) -> Path:
    """So that the project can be moved."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def note_sources() -> None:
    """So that editing a user's code reruns the job that used it."""
    for file in own_sources():
        trace.reads(file)


def source_digest(plugin: type) -> str:
    """For a store's recipe: of the files that define a user's class and its bases, and the user's that those import."""
    classes = [base for base in plugin.__mro__ if base.__module__.partition(".")[0] not in ("vidcause", "builtins")]
    files = {base.__module__: Path(inspect.getfile(base)) for base in classes}
    top = plugin.__module__.partition(".")[0]
    package = [Path(folder).parent for folder in getattr(sys.modules.get(top), "__path__", ())]
    for name in (waiting := list(files)):
        for other in _imported_names(name, files[name]):
            roots = [Path.cwd(), *(package if other.partition(".")[0] == top else ())]
            places = (root / (other.replace(".", "/") + end) for root in roots for end in (".py", "/__init__.py"))
            if other not in files and (file := next(filter(Path.is_file, places), None)):
                files[other] = file
                waiting.append(other)
    for file in files.values():  # an import inside a function may never run in this job
        trace.reads(_short(file))
    return digest(list(map(file_sha256, files.values())))


def _imported_names(module: str, file: Path) -> Iterator[str]:
    """Read from the source, so that they are the same whatever else a process has imported."""
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(file.read_bytes() if file.suffix == ".py" else b"")):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= (package.count(".") + 1 if package else 0):
            parent = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (parent, *(f"{parent}.{alias.name}" for alias in node.names))


def folder_name(method: str) -> str:
    """A method's name in paths."""
    return method.replace(":", ".")


def method_name(folder: str) -> str:
    return ":".join(folder.rsplit(".", 1))

"""The arrays that `torres export` writes. No script sees a board."""

import subprocess
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
TRAINING, VALIDATION, HELD_OUT = range(3)

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Data:
    """One row for each KRK position with the rook's side to move."""

    features: dict[str, NDArray[np.uint8]]  # by the name of the encoding
    labels: NDArray[np.bool_]  # whether the king, and the rook, has an optimal move
    legal: NDArray[np.bool_]  # by move slot
    waste: NDArray[np.uint8]  # by move slot: moves lost against the fastest mate
    mate: NDArray[np.uint8]
    part: NDArray[np.uint8]
    symmetry_class: NDArray[np.uint32]
    transposed_features: Rows  # the permutation that swaps files with ranks
    transposed_slots: Rows
    encoding_version: str

    @cached_property
    def optimal(self) -> NDArray[np.bool_]:
        return np.asarray(self.legal & (self.waste == 0))

    def rows(self, *parts: int) -> Rows:
        return np.flatnonzero(np.isin(self.part, parts))

    def distinct(self, rows: Rows) -> Rows:
        """One row from each symmetry class: mirror images have the same folded features."""
        return rows[np.unique(self.symmetry_class[rows], return_index=True)[1]]


def read(folder: Path) -> Data:
    moves, mate = np.load(folder / "moves.npy"), np.load(folder / "mate.npy")
    return Data(
        features={path.stem.removeprefix("features-"): np.load(path) for path in folder.glob("features-*.npy")},
        labels=np.load(folder / "labels.npy") == 1,
        legal=moves > 0,
        waste=np.where(moves > 0, moves - mate, 0),
        mate=mate[:, 0],
        part=np.load(folder / "part.npy")[:, 0],
        symmetry_class=np.load(folder / "class.npy")[:, 0],
        transposed_features=np.load(folder / "transposed-features.npy")[0].astype(np.intp),
        transposed_slots=np.load(folder / "transposed-slots.npy")[0].astype(np.intp),
        encoding_version=(folder / "encoding.txt").read_text(),
    )


def export(binary: Path | None) -> Data:
    """Runs the export, through Cargo unless a binary is named."""
    command = [str(binary.resolve())] if binary else ["cargo", "run", "--release", "--"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, "export", folder], cwd=ROOT, check=True)
        return read(Path(folder))

"""Checks inner lines and creases on real models.

    check_lines.py INKHULL SHARED

Creases are compared with a ray-cast over triangles that trimesh reads.
"""

import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import trimesh
from check_shared import FOV_DEG, HEIGHT_PX, WIDTH_PX, aim, render
from checks import INKHULL, SCRATCH, SHARED, Result, run
from PIL import Image
from scipy import ndimage

CAD_MODELS = [
    "stl/featuretype.STL",
    "obj/fandisk.obj",
    "stl/plate_holes.STL",
    "ply/cycloidal.ply",
    "3mf/cube_gears.3mf",
]
# The pictures of creases are this many times the usual size, so that small features have room for a line.
SCALE = 2
TILE_PX = 12


def project(points: np.ndarray, eye: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Each point's column and row."""
    back = (eye - target) / np.linalg.norm(eye - target)
    right = np.cross([0, 1, 0], back) / np.linalg.norm(np.cross([0, 1, 0], back))
    seen = (points - eye) @ np.array([right, -np.cross(back, right), -back]).T
    focal_px = HEIGHT_PX / 2 / math.tan(math.radians(FOV_DEG / 2))
    return (seen[..., :2] / seen[..., 2:] * focal_px + [WIDTH_PX / 2, HEIGHT_PX / 2]) * SCALE


def is_visible(points: np.ndarray, triangles: np.ndarray, eye: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Whether the ray from the eye reaches each point. Rays are taken a tile of the picture at a time."""
    tiles, corners = project(points, eye, target) // TILE_PX, project(triangles, eye, target) // TILE_PX
    low, high = corners.min(axis=1), corners.max(axis=1)
    spokes = triangles - eye
    sides = np.cross(spokes, np.roll(spokes, 1, axis=1))
    volumes = (sides[:, 1] * spokes[:, 2]).sum(axis=1)
    visible = np.zeros(len(points), bool)
    for tile in np.unique(tiles, axis=0):
        rays, near = (tiles == tile).all(axis=1), ((low <= tile) & (tile <= high)).all(axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            weights = (sides[near] @ (points[rays] - eye).T) / volumes[near, None, None]
        # The weights sum to the ray's length over the distance to the hit.
        visible[rays] = ~((weights >= 0).all(axis=1) & (weights.sum(axis=1) > 1.0001)).any(axis=0)
    return visible


def visible_pixels(mesh: trimesh.Trimesh, edges: np.ndarray, eye: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The pixels in which some point of these edges shows."""
    ends = mesh.vertices[edges]
    counts = np.ceil(np.linalg.norm(np.diff(project(ends, eye, target), axis=1)[:, 0], axis=1)).astype(int) + 1
    edge = np.repeat(np.arange(len(ends)), counts)
    share = ((np.arange(len(edge)) - np.repeat(np.cumsum(counts) - counts, counts) + 0.5) / counts[edge])[:, None]
    points = ends[edge, 0] * (1 - share) + ends[edge, 1] * share
    columns, rows = project(points[is_visible(points, mesh.triangles, eye, target)], eye, target).astype(int).T
    pixels = np.zeros((HEIGHT_PX * SCALE, WIDTH_PX * SCALE), bool)
    pixels[rows, columns] = True
    return pixels


def creases() -> Iterator[Result]:
    for name in CAD_MODELS:
        mesh = trimesh.load_mesh(SHARED / "models" / name)
        for direction in ((0.5, 0.42, 0.76), (-0.6, 0.5, -0.45)):
            eye, target, camera = aim(*mesh.bounds, direction)
            flags = f"{camera} --preset cad --shading unlit --background white"
            red, green = (render(SHARED / "models" / name, f"{flags} --color {ink}", SCALE) for ink in ("red", "lime"))
            ink = red[..., 0] - green[..., 0] > 0.4
            is_front = ((eye - mesh.triangles_center) * mesh.face_normals).sum(axis=1)[mesh.face_adjacency] > 0
            sharp = visible_pixels(
                mesh, mesh.face_adjacency_edges[mesh.face_adjacency_angles > math.radians(41)], eye, target
            )
            others = (is_front[:, 0] != is_front[:, 1]) | (abs(mesh.face_adjacency_angles - math.radians(40)) < 0.02)
            edges, face_counts = np.unique(mesh.edges_sorted, axis=0, return_counts=True)
            allowed = np.vstack([mesh.face_adjacency_edges[others], edges[face_counts != 2]])
            lines = sharp | visible_pixels(mesh, allowed, eye, target)
            inked = (sharp & ndimage.binary_dilation(ink, np.ones((3, 3)))).sum() / sharp.sum()
            stray = (ink & (ndimage.distance_transform_edt(~lines) > 4)).sum() / ink.sum()
            figures = f"{inked:.4f} of visible creases inked; {stray:.4f} of the ink is stray"
            yield f"{name} from {direction}", figures, inked >= 0.995 and stray <= 0.002


def turntable() -> Iterator[Result]:
    """Inner ink *pops* if the frame before or the one after has none near it, and *sparkles* if neither has."""
    for name in ("obj/stanford-bunny.obj", "gltf/Knight.glb"):
        folder = Path(SCRATCH.name, Path(name).stem)
        folder.mkdir()
        flags = "--turntable --frames 360 --size 256x256 --width 2 --color #f0f --shading unlit".split()
        subprocess.run(
            [INKHULL, "render", SHARED / "models" / name, "-o", folder / "f.png", *flags],
            check=True,
            capture_output=True,
        )
        frames = np.array([Image.open(path).convert("RGBA") for path in sorted(folder.iterdir())])
        ink = (frames[..., [0, 2]].min(axis=-1).astype(int) - frames[..., 1] > 128) & (frames[..., 3] > 128)
        inner = ink & (ndimage.minimum_filter(frames[..., 3], (1, 7, 7)) == 255)
        # A degree moves the rim of the picture by 2.2 px.
        near = ndimage.maximum_filter(ink, (1, 7, 7))
        new, going = inner & ~np.roll(near, 1, axis=0), inner & ~np.roll(near, -1, axis=0)
        pops, sparkles = (new | going).sum() / 2 / inner.sum(), (new & going).sum() / inner.sum()
        figures = f"in a frame {pops:.4f} of the inner ink pops, and {sparkles:.4f} sparkles"
        yield name, figures, len(frames) == 360 and pops <= 0.01 and sparkles <= 0.002


if __name__ == "__main__":
    sys.exit(run([creases, turntable]))

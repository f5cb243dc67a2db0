"""Checks the command line on the real models and reference frames in a shared folder.

    check_shared.py INKHULL SHARED [CHECK...]

Every oracle is independent of inkhull: the original demo's frames, the outline scorer, and a plain z-buffer over
triangles that trimesh reads.
"""

import importlib
import json
import math
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import trimesh
from checks import INKHULL, SCRATCH, SHARED, Result, run
from PIL import Image
from scipy import ndimage

WIDTH_PX, HEIGHT_PX, FOV_DEG = 480, 360, 35
EXACT = {4: 0.025, 16: 0.025}
INNER_LINE_MODELS = [
    "reference/teapot.obj",
    "models/obj/stanford-bunny.obj",
    "models/obj/armadillo.obj",
    "models/stl/featuretype.STL",
    "models/ply/cycloidal.ply",
]


def render(model: Path, flags: str, scale: int = 1) -> np.ndarray:
    """RGBA from 0 to 1."""
    output = Path(SCRATCH.name, f"{os.getpid()}.png")
    size = ["--size", f"{WIDTH_PX * scale}x{HEIGHT_PX * scale}"]
    subprocess.run([INKHULL, "render", model, "-o", output, *size, *flags.split()], check=True, capture_output=True)
    return np.asarray(Image.open(output).convert("RGBA"), dtype=np.float32) / 255


def aim(low: np.ndarray, high: np.ndarray, direction: tuple[float, float, float]) -> tuple[np.ndarray, np.ndarray, str]:
    """An eye and a target that take in a box, and the flags for them."""
    target = (low + high) / 2
    eye = target + np.array(direction) / np.linalg.norm(direction) * np.linalg.norm(high - low) * 1.85
    return eye, target, f"--eye {','.join(map(str, eye))} --target {','.join(map(str, target))} --fov {FOV_DEG} --up y"


def original_demo() -> Iterator[Result]:
    for method in ("hull", "halo"):
        for angle_deg in (0, 30, 60, 200):
            angle = math.radians(angle_deg)
            camera = (
                f"--size 1200x800 --eye {-50 * math.sin(angle)},0,{50 * math.cos(angle)} --target 0,0,0 --fov 36.87"
            )
            style = f"--method {method} --width 0.4u --color lime --background black"
            drawn = render(SHARED / "reference/teapot.obj", f"{camera} {style}")
            frame = np.asarray(Image.open(SHARED / f"reference/{method}-{angle_deg:03}.png").convert("RGB")) / 255
            ours, theirs = (image[..., 1] - image[..., 0] > 0.5 for image in (drawn, frame))
            overlap = (ours & theirs).sum() / (ours | theirs).sum()
            yield f"{method} at {angle_deg}", f"intersection over union {overlap:.3f}", overlap >= 0.94


def inspect(name: str) -> dict:
    command = [INKHULL, "inspect", SHARED / "models" / name, "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def score_width(name: str, flags: str = "", limits: dict[int, float] = EXACT, is_cut_out: bool = False) -> list[Result]:
    """`limits` has the most error for each width in pixels."""
    sys.path.insert(0, str(SHARED / "tools"))
    scorer = importlib.import_module("outline_error")
    model = SHARED / "models" / name
    facts = inspect(name)
    *_, camera = aim(np.array(facts["bounds"]["min"]), np.array(facts["bounds"]["max"]), (0.5, 0.42, 0.76))
    bare = flags.replace("--method flood", "")
    mask = render(model, f"{camera} {bare} --method none --shading unlit", scale=4)[..., 3]
    if is_cut_out:
        mask = (mask >= 0.5).astype(np.float32)
    results = []
    for width_px, limit in limits.items():
        figures, _ = scorer.score(render(model, f"{camera} {flags} --width {width_px}")[..., 3], mask, width_px)
        error, worst_px = figures["error"], figures["worst_px"]
        subject = f"{name} {flags}".strip() + f" at {width_px} px"
        results.append(
            (
                subject,
                f"error {error:.4f}, worst {worst_px} px",
                error <= limit and (is_cut_out or "flood" in flags or worst_px <= 1),
            )
        )
    return results


def opaque_models() -> list[str]:
    rows = [row.split("\t") for row in (SHARED / "models/MANIFEST.tsv").read_text().splitlines()[1:]]
    return [name for name, *_, count, notes in rows if count != "0" and "BLEND" not in notes and "MASK" not in notes]


def score_poses(name: str) -> list[Result]:
    """Early in the first clip, and late in the last."""
    clips = list(enumerate(inspect(name)["clips"]))
    moments = zip(clips[:1] + clips[-1:], (0.3, 0.7))
    poses = [f"--clip {index} --time {share * clip['seconds']:.3f}" for (index, clip), share in moments]
    return [result for pose in poses for result in score_width(name, pose, {4: EXACT[4]})]


def exact_width() -> Iterator[Result]:
    with ProcessPoolExecutor() as pool:
        for results in pool.map(score_width, opaque_models()):
            yield from results


def posed_width() -> Iterator[Result]:
    with ProcessPoolExecutor() as pool:
        for results in pool.map(score_poses, [name for name in opaque_models() if name.startswith("gltf/")]):
            yield from results


def flood_width() -> Iterator[Result]:
    for name in ("obj/armadillo.obj", "stl/featuretype.STL", "gltf/Knight.glb"):
        yield from score_width(name, "--method flood", {4: 0.04, 32: 0.02, 128: 0.02})


def foliage() -> Iterator[Result]:
    for name in ("gltf/Bush_Common_Flowers/Bush_Common_Flowers.gltf", "gltf/grass.glb"):
        yield from score_width(name, limits={4: 0.05}, is_cut_out=True)


def depth_image(triangles: np.ndarray, eye: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The logarithm of each pixel's distance, scaled so that a step of 1 is as deep as a pixel is wide."""
    back = (eye - target) / np.linalg.norm(eye - target)
    right = np.cross([0, 1, 0], back) / np.linalg.norm(np.cross([0, 1, 0], back))
    seen = (triangles - eye) @ np.array([right, -np.cross(back, right), -back]).T
    focal_px = HEIGHT_PX / 2 / math.tan(math.radians(FOV_DEG / 2))
    points = seen[..., :2] / seen[..., 2:] * focal_px + [WIDTH_PX / 2 - 0.5, HEIGHT_PX / 2 - 0.5]
    low = np.ceil(points.min(axis=1)).clip(0).astype(int)
    high = np.floor(points.max(axis=1)).clip(max=[WIDTH_PX - 1, HEIGHT_PX - 1]).astype(int)
    columns, rows = (high - low + 1).clip(0).T
    # One entry for each pixel in each triangle's box.
    face = np.repeat(np.arange(len(points)), columns * rows)
    within = np.arange(len(face)) - np.repeat(np.cumsum(columns * rows) - columns * rows, columns * rows)
    pixel = low[face] + np.stack([within % columns[face], within // columns[face]], axis=1)
    spokes = points[face] - pixel[:, None]
    after, before = np.roll(spokes, -1, axis=1), np.roll(spokes, 1, axis=1)
    areas = after[..., 0] * before[..., 1] - after[..., 1] * before[..., 0]
    inside = (areas > 0).all(axis=1) | (areas < 0).all(axis=1)
    nearness = np.full((HEIGHT_PX, WIDTH_PX), 1e-30)
    found = (areas[inside] / seen[face[inside], :, 2]).sum(axis=1) / areas[inside].sum(axis=1)
    np.maximum.at(nearness, (pixel[inside, 1], pixel[inside, 0]), found)
    return np.where(nearness > 1e-30, -np.log(nearness) * focal_px, np.nan)


def inner_lines() -> Iterator[Result]:
    width_px = 4
    for name in INNER_LINE_MODELS:
        # The teapot has bytes that are not UTF-8 in a comment, which trimesh cannot pass over.
        clean = Path(SCRATCH.name, Path(name).name)
        content = (SHARED / name).read_bytes()
        clean.write_bytes(content.decode(errors="ignore").encode() if name.endswith(".obj") else content)
        mesh = trimesh.load_mesh(clean, process=False)
        for direction in ((0.5, 0.42, 0.76), (-0.9, 0.2, 0.3), (0.3, 0.7, -0.6)):
            eye, target, camera = aim(*mesh.bounds, direction)
            depth = depth_image(mesh.triangles, eye, target)
            red, green = (
                render(SHARED / name, f"{camera} --width {width_px} --color {ink}") for ink in ("red", "lime")
            )
            near_ink = ndimage.binary_dilation(red[..., 0] - green[..., 0] > 0.5, np.ones((3, 3)))
            jumps = inked = 0
            for depths, near in ((depth, near_ink), (depth.T, near_ink.T)):
                steps = np.diff(depths, axis=0)
                # A flat face seen almost edge-on takes the same large step at every pixel: a slope, and no jump.
                is_slope = np.isclose(steps, np.roll(steps, 1, axis=0), 0.05) | np.isclose(
                    steps, np.roll(steps, -1, axis=0), 0.05
                )
                is_jump = (np.abs(steps) > 3 * width_px) & ~is_slope
                jumps += is_jump.sum()
                inked += (is_jump & (near[1:] | near[:-1])).sum()
            yield f"{name} from {direction}", f"{inked / jumps:.3f} of {jumps} inner jumps inked", inked >= 0.95 * jumps


if __name__ == "__main__":
    sys.exit(run([original_demo, inner_lines, exact_width, posed_width, flood_width, foliage]))

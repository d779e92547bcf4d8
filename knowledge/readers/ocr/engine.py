"""Runs rapidocr's models on a page that is first turned upright, and finds its ruled lines."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rapidocr

from knowledge.readers.blocks import UNREAD
from knowledge.readers.ocr.pages import WIDTH, picture_of
from knowledge.readers.scan_cache import Cache, Request, Scan

COARSE = 0.55  # finding the lines takes fewer pixels than reading them
GAP = 0.75  # of a line's height, which is wider than Chinese punctuation leaves
SPACE = 0.22
SURE = 0.7  # a line with a lower score is more guessed than read
_RUN_TOGETHER = re.compile(r"(?=.*(?:,\d{4}|%.*\d|\.\d+\.\d))(?!\d{4}\.\d\d?\.)[-+$\d.,% ]+")


Pixels = Any  # numpy's array, which is installed only with the extra
Box = tuple[int, int, int, int]  # left, right, top, bottom
Rule = tuple[int, int, int]  # where, from and to


def scan_page(request: Request) -> Scan:
    try:
        picture = picture_of(request.path, request.page)
    except Exception:  # the decoders raise many kinds, and each costs this page alone
        return Scan(failure=("its picture is damaged", "图片已损坏"))
    pixels = hashlib.sha256(picture.tobytes()).hexdigest()
    with closing(Cache(request.cache)) as kept:
        known = kept.same_picture(pixels)
    return known or scan_pixels(np.asarray(picture))._replace(pixels=pixels)


@cache
def _models() -> Any:
    """Given by their paths, so that rapidocr never downloads one."""
    folder = Path(rapidocr.__file__).parent / "models"
    paths = {
        f"{step}.model_path": str(max(folder.glob(f"*_{step.lower()}_*.onnx")))
        for step in ("Det", "Cls", "Rec")
    }
    cv2.setNumThreads(1)  # pages are shared among processes instead
    settings = {
        "Global.log_level": "critical",
        "Global.use_preprocess_img": False,
        "Global.use_vertical_padding": False,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "Det.limit_side_len": 64,
        "Det.max_candidates": 5000,
        "Rec.rec_batch_num": 1,  # a batch is padded to its longest line
    }
    return rapidocr.RapidOCR(params=paths | settings)


def scan_pixels(page: Pixels) -> Scan:
    page, outlines = _upright(page)
    level, upright = _rules(page)
    cells = (cell for outline in outlines for cell in _cells(_box(outline, page), upright))
    boxes = [part for cell in cells for part in _inked(page, cell, GAP)]
    words = []
    for (left, right, top, bottom), text in (it for box in boxes for it in _read(page, box)):
        margin = 0.15 * (bottom - top)  # that the detector leaves around the letters
        words.append((left, right, top + margin, bottom - margin, text))
    return Scan("", len(page), words, level, upright)


def _read(page: Pixels, box: Box, again: bool = False) -> Iterator[tuple[Box, str]]:
    left, right, top, bottom = box
    room = (bottom - top) // 5
    read = _models().recognize_txt([_crop(page, (max(0, left - room), right + room, top, bottom))])
    text = read.txts[0].strip()
    if _RUN_TOGETHER.fullmatch(text) and not again:  # the model often drops a space between figures
        for part in _inked(page, box, SPACE):
            yield from _read(page, part, again=True)
    elif text := text if read.scores[0] >= SURE else UNREAD * (len(text) > 1):
        yield box, text


def _outlines(page: Pixels) -> list[Pixels]:
    """The four corners of each line of text, clockwise from the top left."""
    found = []
    tile, overlap = 2 * WIDTH, 200  # a long screenshot is looked at in parts, to bound the memory
    for top in range(0, max(1, len(page) - overlap), tile - overlap):
        part = page[top : top + tile]
        scale = min(1, COARSE * WIDTH / min(page.shape[:2]), 4000 / part.shape[1])
        size = (max(32, round(part.shape[1] * scale)), max(32, round(len(part) * scale)))
        small = cv2.resize(part, size, interpolation=cv2.INTER_AREA)
        boxes = _models()(small, use_det=True, use_cls=False, use_rec=False).boxes
        first = overlap / 2 if top else 0
        last = tile - overlap / 2 if top + tile < len(page) else tile
        for box in () if boxes is None else boxes * (part.shape[1] / size[0], len(part) / size[1]):
            if first <= box[:, 1].mean() < last:
                found.append(np.add(box, (0, top)))
    return found


def _upright(page: Pixels) -> tuple[Pixels, list[Pixels]]:
    """The page with its lines level and the right way up, and their outlines."""
    outlines = _outlines(page)
    sides = [np.ptp(it, axis=0) for it in outlines]
    if sum(h for w, h in sides if h > 2 * w) > sum(w for w, h in sides if w > 2 * h):
        page = np.ascontiguousarray(np.rot90(page))
        outlines = _outlines(page)
    longest = sorted(outlines, key=lambda it: -np.ptp(it[:, 0]))[:15]
    if not longest:
        return page, []
    run, rise = np.sum([it[1] - it[0] + it[2] - it[3] for it in longest], axis=0)
    page, outlines = _turned(page, outlines, float(np.degrees(np.arctan2(rise, run))))
    longest = sorted(outlines, key=lambda it: -np.ptp(it[:, 0]))[:15]
    crops = [_crop(page, _box(it, page)) for it in longest]
    # The classifier is quick but often wrong, so the reader's own score has the last word.
    votes = _models().cls_and_rotate([it[:, : 5 * len(it)] for it in crops])[1].cls_res
    if 3 * sum(label == "180" for label, _ in votes) > len(votes):
        ways = (crops[:3], [np.ascontiguousarray(it[::-1, ::-1]) for it in crops[:3]])
        as_it_is, inverted = (sum(_models().recognize_txt(way).scores) for way in ways)
        if inverted > as_it_is:
            return _turned(page, outlines, 180)
    return page, outlines


def _turned(page: Pixels, outlines: list[Pixels], degrees: float) -> tuple[Pixels, list[Pixels]]:
    height, width = page.shape[:2]
    if abs(degrees) < 0.1:
        return page, outlines
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ turn[:, :2].T
    turn[:, 2] = -corners.min(axis=0)  # so that no corner is cut off
    size = [int(it) for it in np.ptp(corners, axis=0)]
    page = cv2.warpAffine(page, turn, size, borderValue=(255, 255, 255))
    return page, [it @ turn[:, :2].T + turn[:, 2] for it in outlines]


def _box(outline: Pixels, page: Pixels) -> Box:
    (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
    left, top = np.clip((left, top), 0, (page.shape[1] - 2, len(page) - 2))
    return int(left), int(max(right, left + 2)), int(top), int(max(bottom, top + 2))


def _crop(page: Pixels, box: Box) -> Pixels:
    return page[box[2] : box[3], box[0] : box[1]]


def _cells(box: Box, walls: list[Rule]) -> Iterator[Box]:
    """The detector runs over a table's lines, which would fuse two figures into one."""
    left, right, top, bottom = box
    cuts = [x for x, start, stop in walls if left < x < right and start <= top < bottom <= stop + 9]
    for start, stop in pairwise([left - 3, *sorted(cuts), right + 3]):
        if not cuts or stop - start > 0.6 * (bottom - top):
            yield start + 3, max(stop - 3, start + 4), top, bottom


def _inked(page: Pixels, box: Box, gap: float) -> Iterator[Box]:
    """The box from its first ink to its last, and parted where a gap may be between columns."""
    left, right, top, bottom = box
    height = bottom - top
    # Low enough for a Chinese comma, without which its room would pass for a gap.
    band = _crop(page, (left, right, top + height // 5, bottom - height // 10))[:, :, 1]
    if not band.size or height > right - left:
        yield box
        return
    contrast = np.abs(band.astype(int) - np.median(band))
    inked = contrast >= 0.4 * contrast.max()
    letters = inked[inked.mean(axis=1) < 0.9]  # without an underline, or a table's line
    ink = np.flatnonzero((letters if letters.any() else inked).any(axis=0))
    for run in np.split(ink, np.flatnonzero(np.diff(ink) > gap * height) + 1):
        yield left + int(run[0]), left + int(run[-1]) + 2, top, bottom


def _rules(page: Pixels) -> tuple[list[Rule], list[Rule]]:
    """The level and the upright lines: thin runs of ink that are longer than any letter."""
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    ink = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 20
    )

    def runs(ink: Pixels, shortest: int) -> list[Rule]:
        ink = cv2.dilate(ink, np.ones((2, 2), np.uint8))
        lines = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, shortest), np.uint8))
        found = cv2.connectedComponentsWithStats(lines)[2][1:].tolist()
        return [(y + h // 2, x, x + w) for x, y, w, h, area in found if area < 10 * w]

    return runs(ink, WIDTH // 17), runs(np.ascontiguousarray(ink.T), WIDTH // 28)
